# ptxas's messages land where the user wrote the text. The mock says what a comment tells it to.
# needs: jq
$ . "$DATA/ptxas/mock.sh"; . "$ROOT/tests/cli/prelude.sh"
$ verify() { brief apply --verify -o /dev/null "$@"; }

# Lines that the policy adds or removes do not count. The caret is on the word that ptxas quotes.
$ { header 8.0 sm_80; kernel j '.maxntid 64' '.maxnreg 40'; code k "mov.b32 r, 1; // at error: Bad 'b32'"; } >m.ptx
$ rule '"maxntid": null, "reqntid": 64, "maxnreg": 32, "minnctapersm": 2, "allow": ["loosened-bound"]'
$ ptxpost apply --verify -p p.json m.ptx -o /dev/null 2>&1 | grep -A3 ptxas-error
m.ptx:12:7: error: kernel 'k': ptxas: Bad 'b32' [ptxas-error]
      mov.b32 r, 1; // at error: Bad 'b32'
          ^~~
  help: correct what ptxas names
$ cat m.ptx | verify --maxnreg 32
<stdin>:12:7: error: kernel 'k': ptxas: Bad 'b32' [ptxas-error]
[1]

# More errors about one statement become its note.
$ { header 8.0 sm_80; code k 'mov.b32 // at error: First' 'r, 1; // at error: Second' 'mov.b32 r, 2; // at fatal: Third'; } | verify
<stdin>:6:3: error: kernel 'k': ptxas: First [ptxas-error]
  note: ptxas: Second
<stdin>:8:3: error: kernel 'k': ptxas: Third [ptxas-error]
[1]

# A message without a line goes to the function that it names, or else to the top.
$ { header 8.0 sm_80 '.func g() { ret; }'; kernel j; kernel k; } >base.ptx
$ for text in "Entry function 'k' uses too much" 'Too much for entry j, sorry' "In function 'g'" 'Out of luck'; do
>   { cat base.ptx; echo "// says error: $text"; } | verify
> done
<stdin>:8:17: error: kernel 'k': ptxas: Entry function 'k' uses too much [ptxas-error]
<stdin>:4:17: error: kernel 'j': ptxas: Too much for entry j, sorry [ptxas-error]
<stdin>:3:7: error: ptxas: In function 'g' [ptxas-error]
<stdin>:1:1: error: ptxas: Out of luck [ptxas-error]
[1]

# Warnings pass, unless --strict; a rule may allow them for its kernels.
$ { header 8.0 sm_80; code j '// at warning: Slow'; code k '// at warning: Slow'; } >slow.ptx
$ verify slow.ptx
slow.ptx:6:3: warning: kernel 'j': ptxas: Slow [ptxas-warning]
slow.ptx:12:3: warning: kernel 'k': ptxas: Slow [ptxas-warning]
$ ptxpost apply --verify --strict slow.ptx -o strict.ptx 2>/dev/null; test ! -e strict.ptx
$ verify slow.ptx -p '{"kernels": [{"match": "j", "allow": ["ptxas-warning"]}]}'
slow.ptx:12:3: warning: kernel 'k': ptxas: Slow [ptxas-warning]

# A warning of ptxpost's that comes true becomes the error.
$ { header 8.0 sm_80 '.address_size 32'; kernel k; echo '// says fatal: 32-Bit ABI is not supported'; } | verify
<stdin>:3:15: error: 32-bit addresses, which ptxas refuses from CUDA 12.6 on [address-size-32]
  note: ptxas: 32-Bit ABI is not supported
[1]

# check gives ptxas the input, even where that differs from the policy, and prints in every format.
$ brief check --verify --format github m.ptx
::error file=m.ptx,line=12,col=7,endColumn=10,title=ptxas-error::m.ptx:12:7: kernel 'k': ptxas: Bad 'b32'%0Ahelp: correct what ptxas names
[1]
$ cat m.ptx | brief check --verify -p '{"kernels": [{"match": "j", "maxnreg": 32}]}'
<stdin>:5:1: error: kernel 'j': found .maxnreg 40, but the policy wants .maxnreg 32 (from kernels[0]) [policy-drift]
<stdin>:12:7: error: kernel 'k': ptxas: Bad 'b32' [ptxas-error]
[1]
$ ptxpost check --verify --format sarif m.ptx 2>/dev/null | jq -c '.runs[0].results[] | [.ruleId, .locations[0].physicalLocation.region.startLine]'
["ptxas-error",12]

# For several architectures, it is said once.
$ verify slow.ptx --arch sm_86,sm_90
slow.ptx:6:3: warning: kernel 'j': ptxas: Slow [ptxas-warning]
  note: assembled for sm_86
slow.ptx:12:3: warning: kernel 'k': ptxas: Slow [ptxas-warning]
  note: assembled for sm_86

# In injected code the place is in the injected file, although its .loc lines are gone by then.
$ { header 8.0 sm_80 '.extern .func g();'; code k 'call g, ();' 'mov.b32 r, 1; // at warning: After'; } | sed 's/call g, ()/call g/' >caller.ptx
$ lines '// by hand' '.file 1 "g.cu"' '.func g()' '{' '.reg .b32 r;' '.loc 1 1 1' '.loc 1 2 1' '  mov.b32 r, 1; // at warning: Here' \
>   '.loc 1 3 1' '.loc 1 4 1' '  mov.b32 r, 1; // at warning: Here' 'ret;' '}' >g.ptx
$ policy '{"inject": ["g.ptx"]}'; verify -p p.json caller.ptx
caller.ptx:8:3: warning: kernel 'k': ptxas: After [ptxas-warning]
g.ptx:8:3: warning: ptxas: Here [ptxas-warning]
g.ptx:11:3: warning: ptxas: Here [ptxas-warning]

# In a split it is in the input, whichever piece ptxas was given.
$ { header 8.0 sm_80; kernel a; code b 'mov.b32 r, 1; // at error: Late'; } >two.ptx
$ rules '{"match": "b", "target": "sm_90"}'; brief apply --verify -p p.json two.ptx --split out
two.ptx:10:3: error: kernel 'b': ptxas: Late [ptxas-error]
[1]
$ test ! -e out

# A refusal without a reason is still a finding.
$ MOCK=mute verify base.ptx
base.ptx:1:1: error: ptxas: it failed, and gave no reason [ptxas-error]
[1]

# With --format json, standard error is one document, whatever happens.
$ json() { ptxpost apply --format json "$@" 2>err.json >/dev/null; echo "exit $?"; jq -c '(.findings[] | [.rule, .line, .kernel]), .messages[]' err.json; }
$ json --verify m.ptx
exit 1
["ptxas-error",12,"k"]
$ json -v --maxnreg 32 --kernel j base.ptx
exit 0
"base.ptx:4: j: added .maxnreg 32 (the command line)"
$ json -v -p '{"kernels": [{"match": "j", "when": "sm_90+", "maxnreg": 32}]}' base.ptx
exit 0
"base.ptx: kernels[0] (\"j\") is left out: \"when\" is sm_90+, and the target is sm_80"
$ json -v -p '{"kernels": [{"match": "j", "when": "sm_90+", "maxnreg": 32}]}' base.ptx --split pieces
exit 0
"base.ptx: kernels[0] (\"j\") is left out: \"when\" is sm_90+, and the target is sm_80"
$ json missing.ptx
exit 2
"cannot read 'missing.ptx': No such file or directory"
$ json -p '{"kernels": 1}' base.ptx | cut -c1-9
exit 2
"<inline 
$ json base.ptx -o missing/out.ptx
exit 2
"cannot write 'missing/out.ptx': No such file or directory"
$ json base.ptx m.ptx | cut -c1-40
exit 2
"several modules cannot share one output
$ ptxpost apply --format json base.ptx 2>&1 >/dev/null
{"version": 1, "findings": [
], "messages": [
]}

$ ls -A "$TMPDIR"
