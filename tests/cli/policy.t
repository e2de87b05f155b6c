# What the keys of a policy mean.
$ . "$ROOT/tests/cli/prelude.sh"
$ { header 7.0 sm_80; kernel blur_x; kernel blur_y '.maxntid 256' '.maxnreg 64'; kernel gemm '.reqntid 128'; } >in.ptx
$ rows() { filter '/^[^ ]*ptx: sm_/d; /^ *line  *cap/d; /^$/d; s/^ *[0-9][0-9]*  *[0-9][0-9]*  //; /^    /d; s/   */  /g' ptxpost list -p p.json "$@"; }

# Every matching rule applies; the later wins, key by key.
$ rules '{"match": "*", "maxnreg": 32}, {"match": "blur_?", "maxnreg": 40, "maxntid": 128}, {"match": "blur_x", "maxnreg": null}'
$ rows in.ptx
blur_x  .maxntid 128  <- kernels[0], kernels[1], kernels[2]
blur_y  .maxntid 128  .maxnreg 40  <- kernels[0], kernels[1]
gemm  .reqntid 128  .maxnreg 32  <- kernels[0]

# That holds between exact names, globs and regexes, in either order.
$ rules '{"match": "gemm", "maxnreg": 32}, {"regex": "m$", "maxnreg": 40}, {"match": "blur*", "maxnreg": 48}, {"match": ["blur_x", "blur_x"], "maxnreg": 56}'
$ rows in.ptx
blur_x  .maxnreg 56  <- kernels[2], kernels[3]
blur_y  .maxntid 256  .maxnreg 48  <- kernels[2]
gemm  .reqntid 128  .maxnreg 40  <- kernels[0], kernels[1]

# if_absent sets only what nothing else sets or removes. Either thread bound counts as having one.
$ rules '{"match": "*", "maxntid": 512, "maxnreg": 32, "if_absent": true}'
$ rows in.ptx
blur_x  .maxntid 512  .maxnreg 32  <- kernels[0]
blur_y  .maxntid 256  .maxnreg 64  <- kernels[0]
gemm  .reqntid 128  .maxnreg 32  <- kernels[0]
$ rules '{"match": "blur*", "maxnreg": null}, {"match": "blur_x", "reqntid": 64}, {"match": "*", "maxntid": 512, "maxnreg": 32, "if_absent": true}'
$ rows in.ptx
blur_x  .reqntid 64  <- kernels[0], kernels[1], kernels[2]
blur_y  .maxntid 256  <- kernels[0], kernels[2]
gemm  .reqntid 128  .maxnreg 32  <- kernels[2]
$ rewrite in.ptx

# Of two fallbacks, the later wins.
$ rules '{"match": "*", "maxntid": 512, "maxnreg": 32, "if_absent": true}, {"match": "*", "reqntid": 64, "maxnreg": 40, "if_absent": true}'
$ rows in.ptx
blur_x  .reqntid 64  .maxnreg 40  <- kernels[0], kernels[1]
blur_y  .maxntid 256  .maxnreg 64  <- kernels[0], kernels[1]
gemm  .reqntid 128  .maxnreg 40  <- kernels[0], kernels[1]
$ rewrite in.ptx

# when: one target, an open or closed range, or a list.
$ when() {
>   rule "\"when\": $1, \"maxnreg\": 32"
>   for target in sm_75 sm_80 sm_86 sm_89 sm_90 sm_90a sm_100f sm_120; do
>     { header 8.8 $target; kernel k; } | ptxpost apply -p p.json | grep -q maxnreg && echo $target
>   done | paste -s -d ' '
> }
$ when '"sm_80"'
sm_80
$ when '"sm_90"'
sm_90 sm_90a
$ when '"sm_90a"'
sm_90a
$ when '"sm_90+"'
sm_90 sm_90a sm_100f sm_120
$ when '"sm_80-sm_89"'
sm_80 sm_86 sm_89
$ when '["sm_75", "sm_100+"]'
sm_75 sm_100f sm_120
$ when '[86, "SM_89 - SM_90"]'
sm_86 sm_89 sm_90 sm_90a

# It looks at the final target, even one that comes from a later kernel's rule.
$ policy '{"target": "sm_90", "kernels": [{"match": "blur_x", "when": "sm_90+", "maxnreg": 32}, {"match": "blur_x", "when": "sm_80", "maxntid": 32}]}'
$ changes <in.ptx
- .version 7.0
- .target sm_80
+ .version 7.8
+ .target sm_90
+ .maxnreg 32
$ rules '{"match": "blur_x", "when": "sm_90+", "maxclusterrank": 2}, {"match": "gemm", "target": "sm_90"}'
$ changes <in.ptx
- .version 7.0
- .target sm_80
+ .version 7.8
+ .target sm_90
+ .maxclusterrank 2

# files: a glob for the path, or for its last parts.
$ mkdir -p build/gpu; for file in a.ptx build/a.ptx build/gpu/a.ptx build/gpu/ba.ptx; do module >$file; done
$ files() {
>   rule "\"files\": $1, \"maxnreg\": 32"
>   ptxpost apply -p p.json --diff a.ptx ./build/a.ptx build/gpu/*.ptx | sed -n 's/^+++ //p' | paste -s -d ' '
> }
$ files '"a.ptx"'
a.ptx ./build/a.ptx build/gpu/a.ptx
$ files '"build/*"'
./build/a.ptx build/gpu/a.ptx build/gpu/ba.ptx
$ files '"*/gpu/?a.ptx"'
build/gpu/ba.ptx
$ files '"build/**/a.ptx"'
./build/a.ptx build/gpu/a.ptx
$ files '["gpu/a.ptx", "ba.*"]'
build/gpu/a.ptx build/gpu/ba.ptx

# A rule must match in the whole run, unless it is optional or out of play.
$ rules '{"match": "k", "maxnreg": 32}, {"match": "gemm", "maxnreg": 32},
>   {"match": "none", "optional": true}, {"match": "none", "when": "sm_75"}, {"match": "none", "files": "other.ptx"}'
$ ptxpost apply --strict -p p.json --diff a.ptx in.ptx >/dev/null
$ ptxpost apply -p p.json a.ptx >/dev/null
p.json:1:45: warning: kernels[1] ("gemm") matched no kernel [unmatched-rule]
    {"kernels": [{"match": "k", "maxnreg": 32}, {"match": "gemm", "maxnreg": 32},
                                                ^
  help: see the names with 'ptxpost list', or mark the rule "optional": true

# allow is for the kernels of its rule; lint is for all.
$ { header 8.0 sm_90; kernel a '.minnctapersm 2'; kernel b '.minnctapersm 2'; } >warn.ptx
$ rules '{"match": "a", "allow": ["ignored-directive"]}'
$ brief check -p p.json warn.ptx
warn.ptx:9:1: warning: kernel 'b': ptxas ignores .minnctapersm without .maxntid or .reqntid [ignored-directive]
$ policy '{"lint": {"ignored-directive": "off"}}'
$ brief check --strict -p p.json warn.ptx
$ policy '{"lint": {"ignored-directive": "error"}, "kernels": [{"match": "b", "allow": "ignored-directive"}]}'
$ brief check -p p.json warn.ptx
warn.ptx:4:1: error: kernel 'a': ptxas ignores .minnctapersm without .maxntid or .reqntid [ignored-directive]
[1]
$ brief apply -p p.json warn.ptx -o /dev/null
warn.ptx:4:1: error: kernel 'a': ptxas ignores .minnctapersm without .maxntid or .reqntid [ignored-directive]
[1]
$ ptxpost list -p p.json warn.ptx >/dev/null 2>&1
[1]
$ policy '{"lint": {"unlaunchable": "warning", "syntax": "error"}}'
$ module '.reqntid 2048' | brief check -p p.json
<stdin>:4:1: warning: kernel 'k': .reqntid is for 2048 threads, but a block holds at most 1024 [unlaunchable]

# $schema and comment are ignored, and so is a budget outside report.
$ policy '{"$schema": "x", "comment": ["any", 1], "inject": [], "kernels": [{"match": "*", "comment": "// /* # \" \\",
>   "budget": {"registers": 1, "spill_bytes": 0, "stack_bytes": 0, "occupancy": 0.5}}]}'
$ changes <in.ptx

# As people type it.
$ printf '\357\273\277{\r\n"Target": "SM_86", "VERSION": 8.0,\r\n"Kernels": [{"MATCH": "blur_x", ".MaxNReg": "64", "reqntid": ["16", 16], "If_Absent": "true"}]}\r\n' >p.json
$ changes <in.ptx
- .version 7.0
- .target sm_80
+ .version 8.0
+ .target sm_86
+ .reqntid 16, 16
+ .maxnreg 64
$ for target in '"sm86"' 86 '"8.6"' '"compute_86"' '" sm_86 "' '"sm-86"' '"SM_90A"'; do
>   policy "{\"target\": $target}"; ptxpost apply -p p.json in.ptx | grep target
> done
.target sm_86
.target sm_86
.target sm_86
.target sm_86
.target sm_86
.target sm_86
.target sm_90a
$ for size in '"16,8"' '"16, 8"' '"16x8"' '[16.0, 8e0]'; do
>   rule "\"maxntid\": $size"; module | ptxpost apply -p p.json | grep maxntid
> done
.maxntid 16, 8
.maxntid 16, 8
.maxntid 16, 8
.maxntid 16, 8
$ for version in 8 '"8"' '"LOWEST"'; do
>   policy "{\"version\": $version}"; ptxpost apply -p p.json in.ptx | grep version
> done
.version 8.0
.version 8.0
.version 7.0
$ policy '{"lint": {"Missing-Bounds": "WARNING"}, "kernels": [{"match": "b", "allow": ["IGNORED-DIRECTIVE"]}]}'
$ brief check -p p.json warn.ptx
warn.ptx:3:17: warning: kernel 'a': there is no .maxntid or .reqntid [missing-bounds]
warn.ptx:4:1: warning: kernel 'a': ptxas ignores .minnctapersm without .maxntid or .reqntid [ignored-directive]
warn.ptx:8:17: warning: kernel 'b': there is no .maxntid or .reqntid [missing-bounds]

# The policy may come from a pipe, and is only ever the file that -p names.
$ echo '{"target": "sm_86"}' | ptxpost apply -p /dev/stdin in.ptx | grep target
.target sm_86
$ for name in policy.json ptxpost.json .ptxpost.json; do echo '{"target": "sm_86"}' >$name; done
$ ptxpost apply in.ptx | cmp - in.ptx
