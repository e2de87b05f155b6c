# Input far beyond what compilers write gets a clear refusal; input that is merely large does not.
$ . "$ROOT/tests/cli/prelude.sh"

# A name, a header or a string of more than 1 MiB. These never end, so they must not be read to the end.
$ endless() { header 8.0 sm_90; printf '%s' "$1"; yes "$2" 2>/dev/null | tr -d '\n' 2>/dev/null; }
$ endless '.entry ' k | lint
3:1: error: what starts here is longer than the limit of 1 MiB [limit-exceeded]
  help: look for a missing quote or bracket, or a damaged file
[1]
$ endless '.entry k(' '.param .u32 a, ' | lint
3:1: error: what starts here is longer than the limit of 1 MiB [limit-exceeded]
  help: look for a missing quote or bracket, or a damaged file
[1]
$ endless '.entry k() ' '.maxnreg 32 ' | lint
3:1: error: what starts here is longer than the limit of 1 MiB [limit-exceeded]
  help: look for a missing quote or bracket, or a damaged file
[1]
$ endless '.file 1 "' x | lint
3:1: error: what starts here is longer than the limit of 1 MiB [limit-exceeded]
  help: look for a missing quote or bracket, or a damaged file
[1]
$ endless '.entry k() { ' x | lint
3:14: error: kernel 'k': what starts here is longer than the limit of 1 MiB [limit-exceeded]
  help: look for a missing quote or bracket, or a damaged file
[1]
$ yes 2>/dev/null | lint
1:1: error: the input is not PTX: it does not start with .version [not-ptx]
  help: pass the PTX text that llc, or nvcc -ptx, writes
[1]
$ lint </dev/zero
1:1: error: what starts here is longer than the limit of 1 MiB [limit-exceeded]
  help: look for a missing quote or bracket, or a damaged file
[1]

# Errors without end.
$ endless '' '.global x; ' | ptxpost check --format json 2>/dev/null | tail -n 2
  {"rule": "limit-exceeded", "severity": "error", "file": "<stdin>", "line": 3, "column": *, "kernel": null, "message": "too many errors; stopping here", "help": "correct the errors above, and run ptxpost again"} (glob)
]}
$ { header 9.9 sm_90 '.entry k() {'; seq 30000 | sed 's/.*/op&;/'; echo '}'; } | lint | grep -A 1 error
20002:1: error: kernel 'k': more distinct instruction forms than the limit of 20000 [limit-exceeded]
  help: real modules have a few hundred; is this file PTX?

# Warnings past the limit are counted, and stop nothing.
$ many 20000 '.maxnreg 256' >warn.ptx; ptxpost check warn.ptx 2>&1 | tail -n 2
ptxpost: warn.ptx: 1???? more warnings are not shown (glob)
ptxpost: checked 20000 kernels in 1 file: 0 errors, 20000 warnings
$ ptxpost apply warn.ptx 2>/dev/null | cmp - warn.ptx
$ { cat warn.ptx; kernel last '.maxntid 0'; } | brief check | grep -c 'invalid-value'
1

# Comments, initialisers, lines and nesting have no limit.
$ {
>   echo "// $(repeat 2000000 x)"
>   header 8.0 sm_90 '.address_size 64' "// $(repeat 2000000 x)" "/* $(repeat 2000000 '{') */"
>   printf '.global .u8 a[] = {'; yes 1, | head -n 1000000 | tr -d '\n'; echo '1};'
>   echo ".entry k() $(repeat 100000 '{') ret; $(repeat 100000 '}')"
> } 2>/dev/null >large.ptx
$ rule '"maxnreg": 32'; rewrite large.ptx; grep -c -x '.maxnreg 32' out.ptx
1

# The exception is a comment after something that might yet go on, such as a header without .address_size.
$ header 8.0 sm_90 "// $(repeat 2000000 x)" 2>/dev/null | lint
1:1: error: what starts here is longer than the limit of 1 MiB [limit-exceeded]
  help: look for a missing quote or bracket, or a damaged file
[1]

# A name that would demangle to gigabytes, or nests very deeply, is matched as it stands.
$ doubling=$(for n in 0 1 2 3 4 5 6 7 8 9 A B C D E F G H I J K L M N O P Q R S T U V; do printf 'S_IS%s_S%s_E' $n $n; done)
$ { header 8.0 sm_90; kernel "_Z1f1AIiiE$doubling"; kernel "_Z1f$(repeat 15000 P)i"; } >names.ptx
$ rules '{"match": "other", "optional": true}, {"regex": "^_Z1f", "maxnreg": 32}'
$ ptxpost apply -p p.json names.ptx | grep -c maxnreg
2
$ ptxpost list --format json names.ptx | grep -c '"name"'
2

# A policy of more than 16 MiB; and one with 10,000 rules.
$ ptxpost apply -p /dev/zero large.ptx
ptxpost: '/dev/zero' is larger than the limit of 16 MiB
[2]
$ rules "$(seq 10000 | sed 's/.*/{"match": "k&", "maxnreg": 32}/' | paste -s -d ,)"
$ many 10000 | ptxpost apply --strict -p p.json | grep -c maxnreg
10000

# Long output is held in a temporary file, and comes out whole.
$ many 10000 | ptxpost apply -p p.json --diff | grep -c '^+.maxnreg 32$'
10000
$ many 10000 | ptxpost apply -p p.json -v 2>&1 >/dev/null | grep -c 'added .maxnreg 32'
10000
$ many 10000 | ptxpost list | tail -n 1
   39999  255  k10000
