# shellcheck shell=sh
# Puts a mock CUDA toolkit on PATH, and writes k.cu, which for the mocks is PTX already.
cp -R "$DATA/wrap/toolkit" 'tool kit' && chmod +x 'tool kit'/*
PATH=$PWD/tool\ kit:$PATH
printf '.version 8.0\n.target sm_80\n.address_size 64\n.entry k()\n{ ret; }\n' >k.cu

wrap() { ptxpost wrap -p "${POLICY:-p.json}" "$@"; }

# images [FILE]: the images in the mocks' output, and the register and thread caps in each.
images() { grep -E '^(code|embedded|\.max)' "${1:-out.o}"; }
