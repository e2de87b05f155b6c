# The commands and policies that 0.1.0 documented give what they gave. All that is expected here was
# recorded from that release, so a difference needs its upgrade step in CHANGELOG.md.
# needs: jq
$ cp "$DATA/released/blur.ptx" .; cp "$DATA/released/policies/readme.json" policy.json

# Only a module that ptxas refuses, for names that it never declares, is now refused here too.
$ sh "$DATA/released/record.sh" | diff "$DATA/released/apply.txt" - | sed -n 's/^> [^ ]* \(.*\) $/\1/p; /^[0-9,]*[ad]/p; s/^> //p' | uniq
gcc12_openmp 1

# apply: a diff, a pipe, a file, in place.
$ ptxpost apply -p policy.json --diff blur.ptx | grep '^[-+]'
--- blur.ptx
+++ blur.ptx
-.version 3.2
-.target sm_20
+.version 7.1
+.target sm_86
+.maxntid 256
+.maxntid 256
+.maxnreg 32
$ cat blur.ptx | ptxpost apply -p policy.json | cksum
1665328358 2358
$ ptxpost apply --strict -v -p policy.json blur.ptx -o tuned.ptx && cksum <tuned.ptx
blur.ptx:5: .version 3.2 -> .version 7.1 ("target")
blur.ptx:6: .target sm_20 -> .target sm_86 ("target")
blur.ptx:41: blur_x: added .maxntid 256 (kernels[0])
blur.ptx:73: blur_y: added .maxntid 256 (kernels[0])
blur.ptx:73: blur_y: added .maxnreg 32 (kernels[1])
1665328358 2358
$ ptxpost apply -i --kernel 'blur_?' --maxnreg null --maxntid 16,8 --minnctapersm 2 tuned.ptx && cksum <tuned.ptx
401878323 2382

# --split and its map.
$ ptxpost apply --kernel blur_y --target sm_90 blur.ptx --split pieces
$ jq -c '{version, kernels}' pieces/blur.json; cksum pieces/*.ptx
{"version":1,"kernels":{"blur_x":"blur.sm_20.ptx","blur_y":"blur.sm_90.ptx"}}
1065631297 1581 pieces/blur.sm_20.ptx
243836226 1630 pieces/blur.sm_90.ptx

# Injection, from between the markers of a source file.
$ { printf '.version 7.0\n.target sm_80\n.address_size 64\n.extern .func done();\n.entry k() { call done; ret; }\n'; } >k.ptx
$ printf '#if 0\n#pragma INJECT_PTX_BEGIN\n.func done() { ret; }\n#pragma INJECT_PTX_END\n#endif\n' >done.cu
$ echo '{"inject": "done.cu"}' >inject.json; ptxpost apply -p inject.json k.ptx
.version 7.0
.target sm_80
.address_size 64
.func done() { ret; }
.entry k() { call done; ret; }

# check: exit statuses, and a finding in each format.
$ ptxpost apply --maxntid 1024 --maxnreg 128 --kernel blur_x blur.ptx -o risky.ptx 2>/dev/null
$ ptxpost check --strict risky.ptx
risky.ptx:46:1: warning: kernel 'blur_x': a block of 1024 threads cannot launch if the kernel uses the 128 registers that .maxnreg permits [unreachable-bound]
    .maxnreg 128
    ^~~~~~~~
  help: use .maxnreg 64 or less, or a smaller thread bound
ptxpost: checked 2 kernels in 1 file: 0 errors, 1 warning
[1]
$ for arguments in risky.ptx '--arch sm_80,sm_90 pieces' '-p policy.json blur.ptx' missing.ptx --nonsense; do
>   ptxpost check $arguments >/dev/null 2>&1; echo "$arguments: $?"
> done
risky.ptx: 0
--arch sm_80,sm_90 pieces: 1
-p policy.json blur.ptx: 1
missing.ptx: 2
--nonsense: 2
$ ptxpost check --format json risky.ptx | jq -c '.version, (.findings[] | {rule, severity, file, line, column, kernel, message, help})'
ptxpost: checked 2 kernels in 1 file: 0 errors, 1 warning
1
{"rule":"unreachable-bound","severity":"warning","file":"risky.ptx","line":46,"column":1,"kernel":"blur_x","message":"a block of 1024 threads cannot launch if the kernel uses the 128 registers that .maxnreg permits","help":"use .maxnreg 64 or less, or a smaller thread bound"}
$ ptxpost check --format sarif risky.ptx | jq -c '.version, (.runs[0].results[] | {ruleId, level, locations})'
ptxpost: checked 2 kernels in 1 file: 0 errors, 1 warning
"2.1.0"
{"ruleId":"unreachable-bound","level":"warning","locations":[{"physicalLocation":{"artifactLocation":{"uri":"risky.ptx"},"region":{"startLine":46,"startColumn":1,"endLine":46,"endColumn":9}}}]}
$ ptxpost check --format github risky.ptx 2>/dev/null
::warning file=risky.ptx,line=46,col=1,endColumn=9,title=unreachable-bound::risky.ptx:46:1: kernel 'blur_x': a block of 1024 threads cannot launch if the kernel uses the 128 registers that .maxnreg permits%0Ahelp: use .maxnreg 64 or less, or a smaller thread bound

# list: the fields that scripts read.
$ ptxpost list -p policy.json --format json blur.ptx | jq -c '.version, (.modules[] |
>   {file, ptx_version, target, cuda, lowest_version, lowest_cuda}, (.kernels[] | {name, demangled, line, target,
>   register_cap, rules, maxntid, reqntid, minnctapersm, maxnreg, maxclusterrank, reqnctapercluster,
>   explicitcluster, blocksareclusters}))'
1
{"file":"blur.ptx","ptx_version":"7.1","target":"sm_86","cuda":"11.1","lowest_version":"7.1","lowest_cuda":"11.1"}
{"name":"blur_x","demangled":"blur_x","line":41,"target":"sm_86","register_cap":255,"rules":["kernels[0]"],"maxntid":[256,1,1],"reqntid":null,"minnctapersm":null,"maxnreg":null,"maxclusterrank":null,"reqnctapercluster":null,"explicitcluster":false,"blocksareclusters":false}
{"name":"blur_y","demangled":"blur_y","line":73,"target":"sm_86","register_cap":32,"rules":["kernels[0]","kernels[1]"],"maxntid":[256,1,1],"reqntid":null,"minnctapersm":null,"maxnreg":32,"maxclusterrank":null,"reqnctapercluster":null,"explicitcluster":false,"blocksareclusters":false}
$ for module in nvcc_names_sm80 nvcc_cub_lineinfo_sm90 rustc_default; do
>   ptxpost list --format json "$DATA/generated/$module.ptx" | jq -r '.modules[].kernels[].demangled' | cksum
> done
3496845807 1634
1203572670 68
4056559742 65

# Every rule that a policy could name still loads, and can be explained.
$ while read -r rule; do
>   echo "{\"lint\": {\"$rule\": \"warning\"}, \"kernels\": [{\"match\": \"*\", \"allow\": \"$rule\"}]}" >p.json
>   ptxpost list -p p.json blur.ptx >/dev/null 2>&1 && ptxpost explain "$rule" >/dev/null || echo "$rule"
> done <"$DATA/released/lint-rules.txt"
