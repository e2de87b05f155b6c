# The main job: llc | ptxpost apply | ptxas.
# needs: llc ptxas
$ . "$ROOT/tests/cli/prelude.sh"
$ compile() { llc -mtriple=nvptx64-nvidia-cuda -o - <"$DATA/generated/src/annotated.ll"; }
$ policy '{"target": "sm_86", "kernels": [{"match": "*", "maxntid": 128, "if_absent": true}, {"match": "regs", "maxnreg": 48}]}'
$ compile | ptxpost apply --strict -p p.json | tee out.ptx | ptxas -Werror -arch=sm_86 - -o out.cubin
$ test -s out.cubin; grep -o -E '^\.(version|target|maxnreg) [^ ]*' out.ptx; grep -c -E '^\.(max|req)ntid' out.ptx
.version 7.1
.target sm_86
.maxnreg 48
6

# When llc fails, so does the rest of the pipe.
$ echo nonsense | llc -mtriple=nvptx64 -o - 2>/dev/null | ptxpost apply -p p.json | ptxas -arch=sm_86 - -o none.cubin 2>/dev/null || echo refused
<stdin>:1:1: error: the input is empty [not-ptx]
  help: if it comes from a pipe, the program before ptxpost has probably failed
refused
$ test ! -e none.cubin
