# Which files check reads, in which order, and how it ends.
$ . "$ROOT/tests/cli/prelude.sh"
$ warn() { module '.maxnreg 256'; }
$ files() { filter '/^ /d; s/:4:1: warning.*//' ptxpost check "$@"; }

# Findings go to standard output, the summary to standard error.
$ module '	.maxntid 64' '	.reqntid 64' >bad.ptx; warn >warn.ptx; module >good.ptx
$ ptxpost check bad.ptx 2>err
bad.ptx:5:2: error: kernel 'k': .maxntid and .reqntid cannot both be given [conflicting-directives]
     .reqntid 64
     ^~~~~~~~
  help: remove one, for instance with "maxntid": null in a policy rule
[1]
$ cat err
ptxpost: checked 1 kernel in 1 file: 1 error, 0 warnings
$ ptxpost check good.ptx
ptxpost: checked 1 kernel in 1 file: 0 errors, 0 warnings
$ files warn.ptx
warn.ptx
ptxpost: checked 1 kernel in 1 file: 0 errors, 1 warning
$ files --strict - good.ptx <warn.ptx
<stdin>
ptxpost: checked 2 kernels in 2 files: 0 errors, 1 warning
[1]

# Folders are searched for *.ptx, in the order of the names. Links to folders are not followed.
$ mkdir -p tree/b/deep tree/empty tree/folder.ptx
$ for file in z.ptx a.ptx b/deep/x.PTX folder.ptx/y.ptx notes.txt; do warn >tree/$file; done
$ ln -s .. tree/b/loop; ln -s a.ptx tree/link.ptx; ln -s b tree/alias.ptx; mkfifo tree/fifo.ptx
$ files tree
tree/a.ptx
tree/b/deep/x.PTX
tree/folder.ptx/y.ptx
tree/link.ptx
tree/z.ptx
ptxpost: checked 5 kernels in 5 files: 0 errors, 5 warnings
$ files tree/b/ tree/notes.txt
tree/b/deep/x.PTX
tree/notes.txt
ptxpost: checked 2 kernels in 2 files: 0 errors, 2 warnings

# A file that cannot be read does not stop the rest.
$ ln -s nowhere tree/empty/dangling.ptx
$ files missing.ptx tree/empty warn.ptx
ptxpost: cannot read 'missing.ptx': No such file or directory
ptxpost: cannot read 'tree/empty/dangling.ptx': No such file or directory
warn.ptx
ptxpost: checked 1 kernel in 1 file: 0 errors, 1 warning; 2 files not checked
[2]

# A wrong path must not pass a build.
$ mkdir none; files none
ptxpost: there is no .ptx file in 'none'
[2]
$ files none good.ptx
ptxpost: there is no .ptx file in 'none'
ptxpost: checked 1 kernel in 1 file: 0 errors, 0 warnings
$ files - - <good.ptx
ptxpost: standard input can be read only once
[2]

# The order does not depend on the number of jobs, or on which file is done first.
$ mkdir lots; { many 20000; kernel last '.maxnreg 256'; } >lots/0.ptx
$ seq 400 | while read -r n; do warn >lots/$n.ptx; done
$ ptxpost check -j 1 lots >one
ptxpost: checked 20401 kernels in 401 files: 0 errors, 401 warnings
$ for jobs in 2 3 64; do ptxpost check -j $jobs lots 2>/dev/null | cmp - one; done

# Identical findings are folded, with a count; the summary has them all.
$ many 50 '.maxnreg 256' | filter '/^ /d' ptxpost check
<stdin>:4:1: warning: kernel 'k1': ptxas takes .maxnreg 256 as 255 on sm_80 [ignored-directive]
<stdin>:9:1: warning: kernel 'k2': ptxas takes .maxnreg 256 as 255 on sm_80 [ignored-directive]
<stdin>:14:1: warning: kernel 'k3': ptxas takes .maxnreg 256 as 255 on sm_80 [ignored-directive]
<stdin>:19:1: warning: kernel 'k4': ptxas takes .maxnreg 256 as 255 on sm_80 [ignored-directive]
<stdin>:24:1: warning: kernel 'k5': ptxas takes .maxnreg 256 as 255 on sm_80 (and 45 more like it in this file) [ignored-directive]
ptxpost: checked 50 kernels in 1 file: 0 errors, 50 warnings
$ many 5 '.maxnreg 256' | brief check | tail -n 1
<stdin>:24:1: warning: kernel 'k5': ptxas takes .maxnreg 256 as 255 on sm_80 [ignored-directive]

# A long line is clipped around the caret. A line marker does not move the place.
$ header 8.0 sm_90 "/*$(repeat 300 x)*/ .entry k() .maxnreg 256 { ret; } /*$(repeat 300 y)*/" | ptxpost check
<stdin>:3:317: warning: kernel 'k': ptxas takes .maxnreg 256 as 255 on sm_90 [ignored-directive]
    ...xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx*/ .entry k() .maxnreg 256 { ret; } /*yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy...
                                                                   ^~~~~~~~
  help: use a value from 24 to 255
ptxpost: checked 1 kernel in 1 file: 0 errors, 1 warning
$ module '#line 100 "a.cu"' '.maxnreg 256' | brief check
<stdin>:5:1: warning: kernel 'k': ptxas takes .maxnreg 256 as 255 on sm_90 [ignored-directive]

# The line is right after many reads and with CRLF, and the column counts characters.
$ { many 20000; kernel last '.maxnreg 256'; } | sed 's/$/\r/' | ptxpost check
<stdin>:80004:1: warning: kernel 'last': ptxas takes .maxnreg 256 as 255 on sm_80 [ignored-directive]
    .maxnreg 256
    ^~~~~~~~
  help: use a value from 24 to 255
ptxpost: checked 20001 kernels in 1 file: 0 errors, 1 warning
$ policy '{"lint": {"non-ascii": "off"}}'
$ module "$(printf '/* \303\251\303\251 */ .maxnreg 256')" | ptxpost check -p p.json
<stdin>:4:10: warning: kernel 'k': ptxas takes .maxnreg 256 as 255 on sm_90 [ignored-directive]
    /* éé */ .maxnreg 256
             ^~~~~~~~
  help: use a value from 24 to 255
ptxpost: checked 1 kernel in 1 file: 0 errors, 1 warning

# With a policy, each difference is a finding.
$ policy '{"target": "sm_90", "debug": false, "kernels": [{"match": "k", "maxnreg": 32, "maxntid": 64, "minnctapersm": null, "pragma": ["nounroll"]}]}'
$ { header 7.0 'sm_80, debug' '.section .debug_info {}' '.section .debug_abbrev {}'; kernel k '.maxntid 128' '.minnctapersm 2'; } >drift.ptx
$ brief check -p p.json drift.ptx
drift.ptx:1:10: error: found .version 7.0, but the policy wants .version 7.8 (from "target") [policy-drift]
drift.ptx:2:9: error: found .target sm_80, but the policy wants .target sm_90 (from "target") [policy-drift]
drift.ptx:2:16: error: found debug, which the policy removes (from "debug") [policy-drift]
drift.ptx:5:17: error: kernel 'k': the policy wants .maxnreg 32, which is missing (from kernels[0]) [policy-drift]
drift.ptx:5:17: error: kernel 'k': the policy wants .pragma "nounroll", which is missing (from kernels[0]) [policy-drift]
drift.ptx:6:1: error: kernel 'k': found .maxntid 128, but the policy wants .maxntid 64 (from kernels[0]) [policy-drift]
drift.ptx:7:1: error: kernel 'k': found .minnctapersm 2, which the policy removes (from kernels[0]) [policy-drift]
[1]
$ ptxpost apply -p p.json -i drift.ptx && ptxpost check -p p.json drift.ptx
ptxpost: checked 1 kernel in 1 file: 0 errors, 0 warnings

# A policy that cannot be met fails check, even where the file would not change.
$ policy '{"max_version": "7.8"}'
$ { header 7.8 sm_90; code k 'elect.sync r|p, -1;'; } | brief check -p p.json
<stdin>:6:3: error: kernel 'k': elect.sync needs PTX 8.0, but .version is 7.8 [needs-version]
[1]

# Drift can be allowed, for a kernel or altogether.
$ rule '"maxnreg": 32, "allow": ["policy-drift"]'; brief check -p p.json good.ptx
$ policy '{"target": "sm_100", "lint": {"policy-drift": "warning"}}'; brief check -p p.json good.ptx
good.ptx:1:10: warning: found .version 8.0, but the policy wants .version 8.6 (from "target") [policy-drift]
good.ptx:2:9: warning: found .target sm_90, but the policy wants .target sm_100 (from "target") [policy-drift]

# A rule is not called unmatched when a file that might hold its kernel was not read.
$ rules '{"match": "gemm"}'
$ brief check -p p.json good.ptx good.ptx
p.json:1:14: warning: kernels[0] ("gemm") matched no kernel [unmatched-rule]
$ brief check -p p.json good.ptx missing.ptx
ptxpost: cannot read 'missing.ptx': No such file or directory
[2]

# --arch as people type it.
$ { header 7.0 sm_80; kernel k '.maxntid 256' '.minnctapersm 8'; } | brief check --arch 'SM_80, 86' --arch=compute_89
<stdin>:5:1: warning: kernel 'k': ptxas ignores .minnctapersm 8 on sm_86, where at most 6 blocks of 256 threads can fit [ignored-directive]
<stdin>:5:1: warning: kernel 'k': ptxas ignores .minnctapersm 8 on sm_89, where at most 6 blocks of 256 threads can fit [ignored-directive]

# Awkward names stay text. GitHub's encoding comes on top of that.
$ name=$(printf 'a b,c:%%41{0}\033[2J\377\n.ptx'); module "$(printf '.maxnreg 256 // \033]0;x\7')" >"$name"
$ ptxpost check "$name"
a b,c:%41{0}\x1b[2J\xff\x0a.ptx:4:1: warning: kernel 'k': ptxas takes .maxnreg 256 as 255 on sm_90 [ignored-directive]
    .maxnreg 256 // \x1b]0;x\x07
    ^~~~~~~~
  help: use a value from 24 to 255
ptxpost: checked 1 kernel in 1 file: 0 errors, 1 warning
$ ptxpost check --format github "./$name" bad.ptx
::warning file=a b%2Cc%3A%2541{0}\x1b[2J\xff%0A.ptx,line=4,col=1,endColumn=9,title=ignored-directive::./a b,c:%2541{0}\x1b[2J\xff%0A.ptx:4:1: kernel 'k': ptxas takes .maxnreg 256 as 255 on sm_90%0Ahelp: use a value from 24 to 255
::error file=bad.ptx,line=5,col=2,endColumn=10,title=conflicting-directives::bad.ptx:5:2: kernel 'k': .maxntid and .reqntid cannot both be given%0Ahelp: remove one, for instance with "maxntid": null in a policy rule
ptxpost: checked 2 kernels in 2 files: 1 error, 1 warning
[1]
$ ptxpost check "missing $name"
ptxpost: cannot read 'missing a b,c:%41{0}\x1b[2J\xff\x0a.ptx': No such file or directory
ptxpost: checked 0 kernels in 0 files: 0 errors, 0 warnings; 1 file not checked
[2]

# JSON has a line for each finding, unfolded, and is complete even when a file is missing.
$ ptxpost check --format json bad.ptx missing.ptx "$name" 2>/dev/null
{"version": 1, "findings": [
  {"rule": "conflicting-directives", "severity": "error", "file": "bad.ptx", "line": 5, "column": 2, "kernel": "k", "message": ".maxntid and .reqntid cannot both be given", "help": "remove one, for instance with \"maxntid\": null in a policy rule"},
  {"rule": "ignored-directive", "severity": "warning", "file": "a b,c:%41{0}\u001b[2J\ufffd\u000a.ptx", "line": 4, "column": 1, "kernel": "k", "message": "ptxas takes .maxnreg 256 as 255 on sm_90", "help": "use a value from 24 to 255"}
]}
[2]
$ ptxpost check --format JSON good.ptx 2>/dev/null
{"version": 1, "findings": [
]}
$ many 50 '.maxnreg 256' | ptxpost check --format json 2>/dev/null | grep -c '"rule"'
50

# Budgets need ptxas, so a policy that has nothing else is probably meant for report.
$ echo '{"kernels": [{"match": "*", "budget": {"spill_bytes": 0}}]}' >budget.json
$ ptxpost check -p budget.json "$DATA/conformance/lex-minimal.ptx"
ptxpost: check does not run ptxas, so it ignores budgets; 'ptxpost report' enforces them
ptxpost: checked 1 kernel in 1 file: 0 errors, 0 warnings
