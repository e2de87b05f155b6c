# needs: ccache nvcc jq
$ . "$DATA/wrap/caps.sh"
$ export CCACHE_DIR="$PWD/cache" CCACHE_BASEDIR="$PWD" CCACHE_LOGFILE=

# nvcc's host compiler goes through ccache as well.
$ mkdir host && ln -s "$(command -v ccache)" host/gcc && PATH=$PWD/host:$PATH
$ mkdir one && cd one
$ echo 'extern "C" __device__ int f(); __global__ void k(int *p) { *p = f(); }' >k.cu
$ rule() { echo "{\"inject\": [\"f.ptx\"], \"kernels\": [{\"match\": \"k\", $1}]}" >p.json; }
$ returns() { echo ".func (.param .b32 r) f() { st.param.b32 [r], $1; ret; }" >f.ptx; }
$ outcome() { ccache --print-stats | awk '$2 && /^(direct_cache_hit|preprocessed_cache_hit|cache_miss)/ { sub(/.*_/, "", $1); print $1 }'; }
$ build() {
>   rm -f k.o && ccache -z >/dev/null
>   ptxpost wrap "$@" -p p.json -- ${COMPILER:-ccache nvcc} -arch=sm_80 -MD -c "$PWD/k.cu" -o k.o && outcome && caps k.o | grep code
> }

# The second build is a hit; one with another policy or another injected file is not.
$ rule '"maxnreg": 40' && returns 1 && build && cp k.o first.o
miss
sm_80 code 40
$ build && cmp k.o first.o
hit
sm_80 code 40
$ rule '"maxnreg": 48' && build
miss
sm_80 code 48
$ rule '"maxnreg": 40' && returns 2 && build
miss
sm_80 code 40

# Another checkout shares the cache, and depends on its own files.
$ cd .. && cp -R one two && cd two && build && grep -E 'p.json|f.ptx' k.d | sed 's|/.*/work/||'
hit
sm_80 code 40
    two/p.json \
    two/f.ptx

# So does a link that is named like the compiler.
$ mkdir links && ln -s "$(command -v ccache)" links/nvcc && COMPILER=links/nvcc build
hit
sm_80 code 40

# "files" goes by the path as it was typed, which ccache has made relative by then.
$ rule '"files": "two/*.cu", "maxnreg": 56, "minnctapersm": 2' && build 2>&1 | grep -E -o 'from kernels.*|^(miss|hit|sm_).*'
from kernels[0]) [ignored-directive]
miss
sm_80 code 56

# What was stored with a warning does not pass --strict.
$ build --strict 2>/dev/null
[1]
$ test ! -e k.o

# A cache that is switched off changes nothing.
$ rule '"maxnreg": 64' && CCACHE_DISABLE=1 build
sm_80 code 64
$ find "$TMPDIR" -name 'ptxpost*'
