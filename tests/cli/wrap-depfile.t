# needs: make ninja
$ . "$DATA/wrap/toolkit.sh"

# The dependency file gains the policy and the injected files.
$ mkdir 'odd #$ name' && echo '.func f() { ret; }' >'odd #$ name/f.ptx'
$ echo '{"inject": ["odd #$ name/f.ptx"]}' >p.json
$ depends() { printf "$1" >depfile && wrap -- nvcc -MD k.cu && sed 's|/.*/work/||' out.d; }
$ depends 'k.o : k.cu \\\n    k.h\n'
k.o : k.cu \
    k.h \
    p.json \
    odd\ \#$$\ name/f.ptx
$ depends 'k.o: k.cu k.h\n\nk.h:\n'
k.o: k.cu k.h \
    p.json \
    odd\ \#$$\ name/f.ptx

k.h:

p.json:

odd\ \#$$\ name/f.ptx:
$ POLICY=$(cat p.json) depends 'k.o: k.cu\n'
k.o: k.cu \
    odd\ \#$$\ name/f.ptx
$ POLICY={} depends 'k.o: k.cu\n'
k.o: k.cu

# Whatever is in the policy's name, make and ninja rebuild when it changes, and only then.
$ echo 'out.o: k.cu' >depfile && touch -t 200001010000 k.cu
$ printf 'out.o: ; false\ninclude out.d\n' >Makefile
$ printf 'rule cc\n command = ptxpost wrap -p "$$POLICY" -- nvcc -MD k.cu\n depfile = out.d\nbuild out.o: cc k.cu\n' >build.ninja
$ state() { make -q 2>&1; echo "make $? $(ninja -n 2>&1 | grep -c 'no work')"; }
$ try() (
>   export POLICY="$1"
>   echo '{}' >"$1" && touch -t 200001010000 "$1" && rm -f out.o && ninja >log || cat log
>   touch -t 200101010000 out.o
>   [ "$(state)" = 'make 0 1' ] || echo "$1: rebuilds for no reason"
>   touch -t 200201010000 "$1"
>   [ "$(state)" = 'make 1 0' ] || echo "$1: does not rebuild"
> )
$ for c in ' ' '#' '$' ';' '|' : = % '*' '?' '[x]' '(x)' '<' '>' '^' '`' '"' "'" '&' '\' '\ ' '\#' '~' '{' '}' '!' @ + , é \
>     "$(printf '\t')" "$(printf '\r')" "$(printf '\n.')"; do
>   try "p${c}q.json" && try "p.json$c"
> done
$ try '~p.json'

# A name that they cannot both read goes through a link, unless the relative path will do.
$ POLICY='p;q.json' depends 'k.o: k.cu\n'
k.o: k.cu \
    out.d.0.ptxpost
$ mkdir 'a;b' && cp k.cu depfile 'a;b' && (cd 'a;b' && echo '{}' >p.json && depends 'k.o: k.cu\n')
k.o: k.cu \
    p.json
