# JSON and SARIF, as a program reads them.
# needs: jq
$ . "$ROOT/tests/cli/prelude.sh"
$ check() { ptxpost check "$@" 2>/dev/null; }
$ name=$(printf 'a b,"c"\\%%41{0}#?\t\033\303\251\377.ptx')
$ { header 8.0 sm_90; kernel _Z5applyIZ4hostPiPfPdEUliE_EvT_ '  .maxnreg 256'; kernel k '.reqntid 2048'; echo '}'; } >"$name"

# JSON: names come back as they were, but for invalid UTF-8.
$ check --format json "$name" | jq -a -c '.version, (.findings[] | [.rule, .severity, .line, .column, .kernel]), .findings[0].file, (.findings[0] | keys_unsorted)'
1
["ignored-directive","warning",4,3,"_Z5applyIZ4hostPiPfPdEUliE_EvT_"]
["unlaunchable","error",9,1,"k"]
["syntax","error",13,1,null]
"a b,\"c\"\\%41{0}#?\t\u001b\u00e9\ufffd.ptx"
["rule","severity","file","line","column","kernel","message","help"]
$ ptxpost list --format json "$name" 2>/dev/null | jq -a -c '.modules[] | .file, .kernels[0].demangled'
"a b,\"c\"\\%41{0}#?\t\u001b\u00e9\ufffd.ptx"
"void apply<host(int*, float*, double*)::{lambda(int)#1}>(host(int*, float*, double*)::{lambda(int)#1})"

# Both are complete without findings, without files, and for input that is not PTX.
$ module | check --format sarif | jq -c '.runs[0].results'
[]
$ check --format sarif missing.ptx | jq -c '.runs[0].results'
[]
$ check --format json </dev/null | jq -c '.findings[] | [.rule, .file]'
["not-ptx","<stdin>"]
$ mkdir none; check --format json none | jq -c .
{"version":1,"findings":[]}
$ ptxpost list --format json missing.ptx 2>/dev/null | jq -c .
{"version":1,"modules":[],"binaries":[]}

# SARIF: what GitHub code scanning asks for.
$ check --format sarif "./$name" >out.sarif
[1]
$ jq -c '.version, has("$schema"), (.runs[0] | .tool.driver.name, .columnKind)' out.sarif
"2.1.0"
true
"ptxpost"
"unicodeCodePoints"
$ ptxpost explain | cut -d ' ' -f 1 >names; jq -r '.runs[0].tool.driver.rules[].id' out.sarif | cmp - names
$ jq '[.runs[0].tool.driver.rules[] | (.shortDescription, .fullDescription, .help).text | length | . > 0 and . <= 1024] | all' out.sarif
true
$ jq -c '.runs[0] | .tool.driver.rules as $rules | .results[] | [.ruleId, .ruleId == $rules[.ruleIndex].id, .level, .locations[0].physicalLocation.region[]]' out.sarif
["ignored-directive",true,"warning",4,3,4,11]
["unlaunchable",true,"error",9,1,9,9]
["syntax",true,"error",13,1,13,2]

# Braces in messages are doubled, and paths percent-encoded.
$ jq -r '.runs[0].results | .[0].message.text, .[2].message.text, .[0].locations[0].physicalLocation.artifactLocation.uri' out.sarif
kernel 'apply<host(int*, float*, double*)::{{lambda(int)#1}}>': ptxas takes .maxnreg 256 as 255 on sm_90
help: use a value from 24 to 255
expected a directive, found '}}'
help: correct the text at the caret
a%20b%2C%22c%22%5C%2541%7B0%7D%23%3F%09%1B%C3%A9%FF.ptx
$ module '.maxnreg 256' >a.ptx; check --format sarif "$PWD/a.ptx" | jq '.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri | test("^file:///.*/a.ptx$")'
true

# A finding about the policy is placed in the policy.
$ rules '
>   {"match": "gone"}'
$ module | check -p p.json --format json | jq -c '.findings[] | [.rule, .file, .line, .column, .kernel]'
["unmatched-rule","p.json",2,3,null]
