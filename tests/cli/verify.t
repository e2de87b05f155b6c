# --verify lets ptxas see the result before anything is written.
# needs: ptxas jq
$ . "$ROOT/tests/cli/prelude.sh"
$ module >good.ptx; { header 8.0 sm_90; code k 'add.s32 r, r;'; } >operands.ptx

$ ptxpost apply --verify --maxnreg 32 <good.ptx | sed -n 4p
.maxnreg 32

# where ARG...: the file, line, severity and kernel of each finding.
$ where() { ptxpost apply --verify --format json "$@" 2>&1 >/dev/null | jq -r '.findings[] | "\(.file):\(.line) \(.severity) \(.kernel)"'; }

# One mistake is one error, whether ptxpost or ptxas sees it, and nothing is written.
$ echo old >out.ptx; where operands.ptx -o out.ptx
operands.ptx:6 error k
$ cat out.ptx
old
$ ptxpost apply --verify operands.ptx 2>/dev/null | grep .
#error ptxpost failed, so this module is incomplete
$ cp good.ptx a.ptx; cp operands.ptx b.ptx; where --maxnreg 32 -i a.ptx b.ptx
b.ptx:6 error k
$ grep -c maxnreg a.ptx; cmp b.ptx operands.ptx
1
$ ptxpost apply --verify --maxnreg 32 --diff operands.ptx 2>/dev/null
[1]

# A file that does not change is verified, but not replaced.
$ before=$(stat -c %i a.ptx); ptxpost apply --verify -i a.ptx; test "$before" = "$(stat -c %i a.ptx)"

# The architecture comes from .target, suffix and all, or is the nearest that ptxas has.
$ { header 8.0 sm_90a; code k 'wgmma.fence.sync.aligned;'; } | ptxpost apply --verify -o /dev/null
$ { header 3.2 sm_20; kernel k; } | ptxpost apply --verify -o /dev/null
ptxpost: <stdin>: ptxas does not support sm_20; verifying for sm_* (glob)
$ { header 7.0 sm_80; kernel k; } | ptxpost apply --verify --arch sm_86,sm_90 --ptxas "$(command -v ptxas)" -o /dev/null

# A module that is meant for linking passes, with a warning that names what is missing.
$ { header 8.0 sm_90 '.extern .func far();'; code k 'call far, ();'; } >extern.ptx
$ ptxpost apply --verify extern.ptx -o /dev/null 2>&1 | grep -c "warning: .*'far'.*\[unresolved-extern\]"
1
$ ptxpost apply --verify --strict extern.ptx -o /dev/null 2>/dev/null
[1]
$ ptxpost apply --verify --strict -p '{"lint": {"unresolved-extern": "off"}}' extern.ptx -o /dev/null
$ { header 8.0 sm_90 '.extern .global .u32 v;'; code k 'st.global.u32 [v], 1;'; } >variable.ptx
$ ptxpost apply --verify variable.ptx -o /dev/null 2>&1 | grep -c "warning: .*'v'.*\[unresolved-extern\]"
1

# ptxas decides about a form that ptxpost does not know.
$ { header 8.0 sm_90; code k 'frobnicate.b32 r, r;'; } | where -p '{"version": "7.8"}'
<stdin>:6 error k

# Line markers renumber ptxas's messages, but not ptxpost's.
$ { header 8.0 sm_90 '#line 100 "a.cu"'; kernel j; echo '# 100 "a.cu" 2'; code k 'add.s32 r, r;'; } >marked.ptx
$ grep -n add.s32 marked.ptx; where --maxnreg 32 marked.ptx
12:  add.s32 r, r;
marked.ptx:12 error k

# ptxas reports a statement of several lines at its last.
$ { header 8.0 sm_90; code k 'add.s32' 'r,' 'r' ';'; } | where | wc -l
1

# What ptxpost warns about, ptxas does not say again; nor when the rule is off.
$ { header 8.0 sm_90; kernel j '.maxnreg 300'; kernel k '.maxnreg 8' '.pragma "odd";'; kernel l '.minnctapersm 2'; } >warned.ptx
$ ptxpost apply --verify warned.ptx 2>&1 >/dev/null | grep -o '\[[a-z-]*\]$'
[ignored-directive]
[ignored-directive]
[unknown-pragma]
[ignored-directive]
$ ptxpost apply --verify -p '{"lint": {"ignored-directive": "off", "unknown-pragma": "off"}}' warned.ptx >/dev/null

# The build's options reach ptxas.
$ { header 8.0 sm_90; code k '.local .b8 a[64];' 'mov.u32 r, %tid.x;' 'st.local.u32 [a], r;' 'ld.local.u32 r, [r];' 'nanosleep.u32 r;'; } >local.ptx
$ filter 's/ ptxas: .* \[/ [/; /^  /d' ptxpost apply --verify --ptxas-option --warn-on-local-memory-usage local.ptx -o /dev/null
local.ptx:3:17: warning: kernel 'k': [ptxas-warning]
$ for option in --bogus -maxrregcount=many -arch=sm_90; do ptxpost apply --verify --ptxas-option $option good.ptx -o /dev/null; done
ptxpost: 'ptxas' refuses a --ptxas-option (Unknown option '-bogus'); each is passed on as one word
ptxpost: 'ptxas' refuses a --ptxas-option (Invalid value 'many' for option 'maxrregcount'); each is passed on as one word
ptxpost: --ptxas-option cannot be '-arch=sm_90'; name architectures with --arch
[2]
$ ptxpost apply --ptxas-option -O1 good.ptx
ptxpost: --ptxas-option is only for --verify; see 'ptxpost apply --help'
[2]

# ptxas accepts pragmas where ptxpost puts them, and refuses the output of a failed run.
$ rule '"pragma": ["nounroll"], "maxnreg": 32'
$ header 8.0 sm_90 '.entry k().maxnreg 0x40.maxntid 64{ret;}' | ptxpost apply -p p.json | ptxas -Werror -arch=sm_90 - -o /dev/null
$ { many 8000; kernel last '.maxntid 0'; } | ptxpost apply 2>/dev/null >failed.ptx
[1]
$ ptxas -arch=sm_80 failed.ptx -o /dev/null 2>/dev/null || echo refused
refused

$ ls -A "$TMPDIR"
