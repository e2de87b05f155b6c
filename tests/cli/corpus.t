# Real compiler output, against what MANIFEST.tsv says ptxas made of it.
$ . "$ROOT/tests/cli/prelude.sh"
$ mkdir c; cp "$DATA"/generated/*.ptx c; sed 1d "$DATA/generated/MANIFEST.tsv" | cut -f 1,5,8 >manifest
$ accepted=$(awk '$3 != "error" { print $1 }' manifest); echo $accepted | wc -w
40

# What ptxas accepts has no error, and an empty policy copies it.
$ for file in $accepted; do
>   ptxpost apply c/$file -o out.ptx 2>err && cmp c/$file out.ptx || cat err
> done
$ while read -r file kernels verdict; do
>   [ "$(ptxpost list --format json c/$file 2>/dev/null | grep -c '"name":')" = "$kernels" ] || echo "$file: wrong count"
> done <manifest

# All that check has to say. GCC's OpenMP module uses names that it never declares.
$ filter '/^ /d; s/: \(error\|warning\): .* \[/: \1 [/; /^c.gcc12_openmp.ptx:[0-9]\{3\}:/d' ptxpost check c
c/clang22_cuda_debug_sm90.ptx:6:16: warning [debug-target]
c/gcc12_openmp.ptx:45:21: error [undeclared-name]
c/gcc12_openmp.ptx:50:21: error [undeclared-name]
c/llc14_debug_sm75.ptx:6:16: warning [debug-target]
c/llc14_debug_sm75.ptx:17:66: warning [non-ascii]
c/llc14_debug_sm75.ptx:19:66: warning [non-ascii]
c/llc14_debug_sm75.ptx:25:66: warning [non-ascii]
c/llc14_debug_sm75.ptx:27:66: warning [non-ascii]
c/llc14_debug_sm75.ptx:33:16: error [syntax]
c/llc14_legacy_warp_sm30.ptx:22:2: warning [deprecated-feature]
c/llc22_32bit_sm35.ptx:7:15: warning [address-size-32]
c/llc22_conflict_sm80.ptx:13:1: error [conflicting-directives]
c/llc22_debug_sm75.ptx:6:16: warning [debug-target]
c/llc22_debug_sm75.ptx:16:66: warning [non-ascii]
c/llc22_debug_sm75.ptx:18:66: warning [non-ascii]
c/llc22_debug_sm75.ptx:23:66: warning [non-ascii]
c/llc22_debug_sm75.ptx:25:66: warning [non-ascii]
c/llc22_legacy_warp_ptx64_sm30.ptx:22:2: warning [deprecated-feature]
c/nvcc_oversubscribed_sm86.ptx:19:1: warning [ignored-directive]
c/nvcc_oversubscribed_sm86.ptx:40:1: warning [ignored-directive]
c/nvcc_oversubscribed_sm86.ptx:60:1: warning [ignored-directive]
c/nvrtc_basic_default.ptx:210:1: error [stray-bytes]
c/nvrtc_bounds_lineinfo_sm90.ptx:393:1: error [stray-bytes]
ptxpost: checked 143 kernels in 45 files: 15 errors, 17 warnings
[1]

# A rule for every kernel reaches every kernel, with LF and with CRLF.
$ rule '"maxnreg": 171, "pragma": ["nounroll"]'
$ while read -r file kernels verdict; do
>   [ $verdict != error ] || continue
>   sed 's/$/\r/' c/$file >crlf.ptx
>   for input in c/$file crlf.ptx; do
>     rewrite $input | grep -v -e ': warning: ' -e '^  help: ' -e '^  note: '
>     [ "$(grep -c '^.maxnreg 171' out.ptx)" = "$kernels" ] || echo "$file: not every kernel"
>   done
>   grep -q -v "$(printf '\r')\$" out.ptx && echo "$file: a bare LF"
> done <manifest | cat

# NVRTC's terminator is all that is wrong with its output.
$ for file in c/nvrtc_*.ptx; do ptxpost apply $file -o out.ptx; tr -d '\0' <$file | cmp - out.ptx; done

# The policy can settle a conflict between two source attributes.
$ rule '"maxntid": null'; changes <c/llc22_conflict_sm80.ptx
- .maxntid 256
