# A bad policy is refused with its place and the cause, with status 2 and before any output.
$ . "$ROOT/tests/cli/prelude.sh"
$ module >in.ptx
$ refusal() {
>   ptxpost apply -p p.json in.ptx 2>err >out; status=$?
>   [ $status = 2 ] && [ ! -s out ] || echo "status $status, $(wc -c <out) bytes of output"
>   sed 's/^ptxpost: p.json: *//' err
> }
$ top() { policy "$1"; refusal; }
$ key() { rule "$1"; refusal; }

# Syntax.
$ top '{
>   "target": "sm_86" // Ampere
> }'
2:21: a comment, which JSON does not have; use a "comment" key
$ top '/* old */ {}'
1:1: a comment, which JSON does not have; use a "comment" key
$ top '# old'
1:1: a comment, which JSON does not have; use a "comment" key
$ top '{"target": "sm_86",
> }'
1:19: a trailing comma; remove it
$ top '{"inject": ["a.ptx", ]}'
1:20: a trailing comma; remove it
$ key '"regex": "k\d"'
1:40: an undoubled backslash; in JSON, write \\ for each backslash
$ rules '{"regex": "\bk"}'; refusal
kernels[0].regex: an undoubled backslash makes a control character here; in JSON, write \\ for each backslash
$ top '{"inject": ["C:\users\a.ptx"]}'
1:16: an undoubled backslash; in JSON, write \\ for each backslash
$ top '{"comment": "\u0000"}'
1:14: a string cannot hold \u0000
$ top "{'target': 'sm_86'}"
1:2: a single quote; JSON strings take double quotes
$ top '{target: "sm_86"}'
1:2: 'target' needs double quotes; only numbers, true, false and null go without
$ top '{"debug": False}'
1:11: JSON spells this false
$ top '{"target": "sm_86" "debug": false}'
1:20: not valid JSON; look for a missing comma, colon or bracket just before here
$ top '{"target" = "sm_86"}'
1:11: not valid JSON; look for a missing comma, colon or bracket just before here
$ top '{"target": "sm_86}'
1:12: this string is not closed on its line
$ top '{"kernels": [{"match": "*"}'
2:1: the file ends before a closing '}' or ']'
$ top '{} {}'
1:4: not valid JSON; look for a missing comma, colon or bracket just before here
$ key '"maxnreg": 0x20'
1:41: not valid JSON; look for a missing comma, colon or bracket just before here
$ top "$(printf '{\342\200\234target\342\200\235: 86}')"
1:2: a curly quote; type a straight double quote
$ top "$(printf '{"comment": "\303\251",\302\240"target": 86}')"
1:17: a no-break space; type an ordinary space
$ printf '\377\376{\0}\0' >p.json; refusal
1:1: the file is UTF-16 or binary; save it as UTF-8
$ top ''
1:1: the file is empty; it should hold a JSON object, such as {}
$ top "$(repeat 5000 '[')$(repeat 5000 ']')"
1:1001: not valid JSON; look for a missing comma, colon or bracket just before here
$ cp in.ptx p.json; refusal
1:1: this is PTX, not JSON; are the arguments the wrong way round?

# Rules are parsed one at a time, and a mistake inside one still has its place.
$ top '{"kernels": [{"match": "a"},
>   {"match": "b" "maxnreg": 32}]}'
2:17: not valid JSON; look for a missing comma, colon or bracket just before here
$ top '{"kernels": [{"match": "a"}
>   {"match": "b"}]}'
2:3: not valid JSON; look for a missing comma, colon or bracket just before here
$ top '{"kernels": [{"match": ["a"}, {"match": "b"}]}'
1:28: not valid JSON; look for a missing comma, colon or bracket just before here
$ top '{"kernels": [{"match": "a"}, 7, {"match": "b"}]}'
kernels[1]: expected an object, found 7
$ top '{"comment": [{"a" 1}], "kernels": [{"match": "a"}]}'
1:19: not valid JSON; look for a missing comma, colon or bracket just before here

# Keys.
$ top '[{"match": "*"}]'
expected an object, found a list
$ top '{"traget": "sm_86"}'
traget: unknown key "traget"; did you mean "target"?
$ top '{"maxnreg": 32}'
maxnreg: this key belongs in a rule, as in "kernels": [{"match": "*", "maxnreg": ...}]
$ top '{"target": "sm_86", "TARGET": "sm_80"}'
TARGET: this key is repeated; keep one
$ top '{"kernels": {"k": {"maxnreg": 32}}}'
kernels: expected a list of rules, such as [{"match": "*", "maxnreg": 64}]
$ top '{"kernels": ["k"]}'
kernels[0]: expected an object, found "k"
$ rules '{"match": "a"}, {"match": "b"}, {"match": "c", "maxnregs": 32}'; refusal
kernels[2].maxnregs: unknown key "maxnregs"; did you mean "maxnreg"?
$ key '"maxrregcount": 32'
kernels[0].maxrregcount: unknown key "maxrregcount"; the keys here are match, regex, files, when, pragma, target, if_absent, optional, allow, budget, launch, comment, maxntid, reqntid, minnctapersm, maxnreg, maxclusterrank, reqnctapercluster, explicitcluster, blocksareclusters
$ key '"if-absent": true'
kernels[0].if-absent: unknown key "if-absent"; did you mean "if_absent"?
$ key '"maxnreg": 32, ".maxnreg": 64'
kernels[0].maxnreg: this key is repeated; keep one
$ rules '{"maxnreg": 32}'; refusal
kernels[0]: a rule needs "match" or "regex"; "match": "*" is every kernel
$ key '"regex": "k"'
kernels[0]: a rule takes "match" or "regex", not both

# Patterns.
$ rules '{"match": []}'; refusal
kernels[0].match: the list is empty; "*" matches every kernel
$ rules '{"match": ""}'; refusal
kernels[0].match: expected some text in quotes, found ""
$ rules '{"match": ["k", 1]}'; refusal
kernels[0].match[1]: expected some text in quotes, found 1
$ rules '{"regex": "blur_(x"}'; refusal
kernels[0].regex: missing closing parenthesis, at character 8
$ rules '{"regex": "*blur"}'; refusal
kernels[0].regex: quantifier does not follow a repeatable item, at character 1; for a glob, use "match"
$ rules '{"regex": ["k"]}'; refusal
kernels[0].regex: expected some text in quotes, found a list
$ key '"files": []'
kernels[0].files: the list is empty; leave the key out for every file

# Directives.
$ key '"maxnreg": 0'
kernels[0].maxnreg: 0 is out of range; use a whole number from 1 to 255
$ key '"maxnreg": 256'
kernels[0].maxnreg: 256 is out of range; use a whole number from 1 to 255
$ key '"maxnreg": -1'
kernels[0].maxnreg: -1 is out of range; use a whole number from 1 to 255
$ key '"maxnreg": 32.5'
kernels[0].maxnreg: 32.5 is out of range; use a whole number from 1 to 255
$ key '"maxnreg": 1e400'
kernels[0].maxnreg: inf is out of range; use a whole number from 1 to 255
$ key '"maxnreg": "many"'
kernels[0].maxnreg: expected a whole number from 1 to 255, found "many"
$ key '"maxnreg": false'
kernels[0].maxnreg: expected a whole number, found false
$ key '"maxnreg": [32, 64]'
kernels[0].maxnreg[1]: too many numbers; .maxnreg takes one
$ key '"maxntid": 1025'
kernels[0].maxntid: 1025 is out of range; use a whole number from 1 to 1024
$ key '"maxntid": [64, 32]'
kernels[0].maxntid: the numbers multiply to 2048, and no GPU allows more than 1024
$ key '"maxntid": [1, 1, 1, 1]'
kernels[0].maxntid[3]: too many numbers; .maxntid takes one to three
$ key '"maxntid": []'
kernels[0].maxntid: the list is empty; null removes the directive
$ key '"maxntid": [16, null]'
kernels[0].maxntid[1]: expected a whole number, found null
$ key '"maxntid": {"x": 16}'
kernels[0].maxntid: expected a whole number, found an object
$ key '"reqntid": [1, 1, 65]'
kernels[0].reqntid: the third number is 65; use a number from 1 to 64
$ key '"minnctapersm": 33'
kernels[0].minnctapersm: 33 is out of range; use a whole number from 1 to 32
$ key '"maxclusterrank": 0'
kernels[0].maxclusterrank: 0 is out of range; use a whole number from 1 to 16
$ key '"reqnctapercluster": [100, 100]'
kernels[0].reqnctapercluster[0]: 100 is out of range; use a whole number from 1 to 16
$ key '"explicitcluster": 1'
kernels[0].explicitcluster: expected true or false, found 1
$ key '"maxntid": 64, "reqntid": 64'
kernels[0].reqntid: a kernel cannot have both .reqntid and .maxntid; set one of them to null
$ key '"maxclusterrank": 2, "reqnctapercluster": 2'
kernels[0].reqnctapercluster: a kernel cannot have both .reqnctapercluster and .maxclusterrank; set one of them to null
$ key '"pragma": ["no_unroll"]'
kernels[0].pragma[0]: unknown pragma "no_unroll"; did you mean "nounroll"?
$ key '"pragma": ["fastest possible"]'
kernels[0].pragma[0]: unknown pragma "fastest possible"; ptxpost-policy(5) lists them
$ key '"pragma": ["frequency"]'
kernels[0].pragma[0]: this pragma takes a number, as in "frequency 4"
$ key '"pragma": ["frequency 4\"; trap; //"]'
kernels[0].pragma[0]: this pragma takes a number, as in "frequency 4"
$ key '"pragma": ["nounroll", "nounroll"]'
kernels[0].pragma: "nounroll" is repeated; keep one

# Targets and versions.
$ top '{"target": "sm_85"}'
target: unknown target "sm_85"; did you mean "sm_86"?
$ top '{"target": "sm_80a"}'
target: unknown target "sm_80a"; did you mean "sm_80"?
$ top '{"target": "hopper"}'
target: unknown target "hopper"; write one architecture, such as "sm_86"
$ top '{"target": ["sm_80", "sm_90"]}'
target: expected some text in quotes, found a list
$ top '{"target": null}'
target: expected some text in quotes, found null
$ key '"when": []'
kernels[0].when: the list is empty; leave the key out for every target
$ key '"when": ">=sm_90"'
kernels[0].when: write "sm_80", "sm_90+" or "sm_80-sm_89", or a list of those
$ key '"when": "sm_90a+"'
kernels[0].when: targets that end in a or f are not ordered; list them one by one
$ key '"when": "sm_90-sm_80"'
kernels[0].when: the range is empty; write "sm_80-sm_90"
$ key '"when": "sm_80", "target": "sm_90"'
kernels[0]: "when" looks at the final target, so it cannot go with "target"; write two rules
$ key '"if_absent": true, "target": "sm_90"'
kernels[0]: a target is never absent; for a default, use the top-level "target"
$ top '{"version": "7.9"}'
version: unknown PTX version "7.9"; write one such as "8.0", or "lowest"
$ top '{"version": 8.05}'
version: unknown PTX version "8.05"; write one such as "9.4", or "lowest"
$ top '{"version": "latest"}'
version: unknown PTX version "latest"; write one such as "9.4", or "lowest"
$ top '{"version": "12.4"}'
version: 12.4 is a CUDA release, not a PTX version; write "8.4"
$ top '{"version": "cuda-12.4"}'
version: unknown PTX version "cuda-12.4"; write one such as "9.4", or "lowest"
$ top '{"max_version": 12.6}'
max_version: 12.6 is a CUDA release, not a PTX version; write "8.5" or "cuda-12.6"
$ top '{"max_version": "cuda-12.11"}'
max_version: unknown CUDA release "cuda-12.11"; write one such as "cuda-12.4"
$ top '{"max_version": "lowest"}'
max_version: unknown PTX version "lowest"; write one such as "9.4", or a release or a driver such as "cuda-12.4" or "r550"
$ top '{"version": "8.4", "max_version": "cuda-12.0"}'
"version" 8.4 is above "max_version" 8.0; change or remove one

# The rest.
$ top '{"debug": "no"}'
debug: expected true or false, found "no"
$ top '{"inject": [true]}'
inject[0]: expected some text in quotes, found true
$ top '{"lint": ["missing-bounds"]}'
lint: expected an object, found a list
$ top '{"lint": {"missing-bound": "error"}}'
lint.missing-bound: unknown lint rule "missing-bound"; did you mean "missing-bounds"?
$ top '{"lint": {"everything": "off"}}'
lint.everything: unknown lint rule "everything"; 'ptxpost explain' lists them
$ top '{"lint": {"missing-bounds": "warn"}}'
lint.missing-bounds: unknown level "warn"; use "error", "warning" or "off"
$ top '{"lint": {"missing-bounds": true}}'
lint.missing-bounds: expected some text in quotes, found true
$ top '{"lint": {"syntax": "off"}}'
lint.syntax: syntax is always an error, and cannot be switched off
$ key '"allow": ["loosened_bounds"]'
kernels[0].allow[0]: unknown lint rule "loosened_bounds"; did you mean "loosened-bound"?
$ key '"allow": ["arch-mismatch"]'
kernels[0].allow[0]: arch-mismatch is always an error, and cannot be switched off
$ key '"budget": 64'
kernels[0].budget: expected an object, found 64
$ key '"budget": {"spills": 0}'
kernels[0].budget.spills: unknown key "spills"; the keys here are registers, spill_bytes, stack_bytes, occupancy
$ key '"budget": {"occupancy": 50}'
kernels[0].budget.occupancy: 50 is out of range; use a number from 0 to 1
$ key '"budget": {"occupancy": "50%"}'
kernels[0].budget.occupancy: expected a number, found "50%"
$ key '"budget": {"registers": 0}'
kernels[0].budget.registers: 0 is out of range; use a whole number from 1 to 255

$ rm p.json; refusal
ptxpost: cannot read 'p.json': No such file or directory
$ mkdir p.json; refusal
ptxpost: cannot read 'p.json': Is a directory
