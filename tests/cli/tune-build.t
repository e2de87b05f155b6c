# tune on several files and architectures, and in a policy that the user keeps.
$ . "$DATA/ptxas/mock.sh"
$ chosen() { ptxpost tune "$@" | sed -n '/ on sm_/p; s/  .*<- chosen//p; /^A rule/p'; }
$ caps() { sed -n 's/, "comment": "ptxpost tune.*/}/p' "$@"; }
$ written() { ptxpost tune "$@" -o - 2>&1 | sed -n 's/, "comment": "ptxpost tune.*/}/p; /^ptxpost: /p'; }
$ mkdir -p b/x b/y
$ { start; kernel heavy 'needs 84'; kernel shared 'needs 66'; kernel light 'needs 20'; } >b/x/k.ptx
$ { start; kernel spilling 'needs 60' '.maxnreg 32'; kernel shared 'needs 66'; } >b/y/k.ptx

# A kernel that is in several files gets one rule, and each architecture gets its own.
$ written b --max-spill 16
    {"match": "heavy", "when": "sm_80", "maxnreg": 80}
    {"match": "shared", "when": "sm_80", "maxnreg": 64}
    {"match": "spilling", "when": "sm_80", "maxnreg": null}
$ written b --kernel heavy --max-spill 1000 --arch sm_86,sm_80
    {"match": "heavy", "when": "sm_80", "maxnreg": 32}
    {"match": "heavy", "when": "sm_86", "maxnreg": 40}
$ chosen b/x/k.ptx --kernel heavy --max-spill 16 --arch sm_86
heavy on sm_86
80
A rule for sm_86 reaches PTX for sm_80 only under 'ptxpost wrap', or with 'apply --target sm_86'.

# Each architecture is tuned on the newest PTX that it can run.
$ { start sm_90; kernel heavy 'needs 82'; } >new.ptx
$ chosen b/x/k.ptx new.ptx --kernel heavy --max-spill 16 --arch sm_80,sm_90
heavy in b/x/k.ptx on sm_80
80
heavy in new.ptx on sm_90
80

# Where ptxas lacks the module's target, the rule is still for that module.
$ { start sm_52; kernel k 'needs 84'; } | ptxpost tune --max-spill 16 -o - 2>/dev/null | grep -o '"when.* on sm_..'
"when": "sm_52", "maxnreg": 80, "comment": "ptxpost tune chose 80 for 256 threads on sm_75

# A rule for sm_90 reaches sm_90a, which therefore keeps its own state by a later one.
$ { start sm_90a; kernel heavy 'needs 20'; } >special.ptx; written special.ptx new.ptx --max-spill 16
    {"match": "heavy", "when": "sm_90", "maxnreg": 80}
    {"match": "heavy", "when": "sm_90a", "maxnreg": null}
$ { start sm_90a; kernel heavy 'needs 84'; } >special.ptx; ptxpost tune special.ptx --max-spill 16 --update order.json >/dev/null
$ ptxpost tune special.ptx new.ptx --max-spill 16 --update order.json >/dev/null; caps order.json
    {"match": "heavy", "when": "sm_90", "maxnreg": 80}
    {"match": "heavy", "when": "sm_90a", "maxnreg": 80}

# Kernels of one name that need different caps are told apart by their files, if that can be done.
$ { start; kernel shared 'needs 50'; } >b/other.ptx; written b --kernel shared --max-spill 16
    {"match": "shared", "files": "other.ptx", "when": "sm_80", "maxnreg": 48}
    {"match": "shared", "files": "x/k.ptx", "when": "sm_80", "maxnreg": 64}
    {"match": "shared", "files": "y/k.ptx", "when": "sm_80", "maxnreg": 64}
$ { start; kernel shared 'needs 50'; } >k.ptx; written k.ptx b/x/k.ptx --kernel shared --max-spill 16
ptxpost: 'shared' in k.ptx gets no rule for sm_80: a kernel of the same name needs another cap; give each a rule with "files"
    {"match": "shared", "files": "x/k.ptx", "when": "sm_80", "maxnreg": 64}
$ rm b/other.ptx

# The worst kernels of a build, each with all its copies.
$ chosen b --top 1
spilling in b/y/k.ptx on sm_80
none
$ chosen b --top 2 --sort registers
heavy in b/x/k.ptx on sm_80
as is
shared in b/x/k.ptx on sm_80
as is
shared in b/y/k.ptx on sm_80
as is
$ ptxpost tune b --sort size
ptxpost: --sort takes spills, registers, stack, shared, occupancy or name, not 'size'
[2]

# The policy says how kernels are launched, and what else is done to them.
$ chosen b/x --max-spill 1000 --kernel heavy -p '{"kernels": [{"match": "heavy", "launch": {"threads": 512, "shared": 60000}}]}'
heavy on sm_80
64
$ chosen b/x --max-spill 1000 --kernel heavy -p '{"target": "sm_75", "kernels": [{"match": "*", "maxntid": 1024}]}'
heavy on sm_75
64

# The build's options reach ptxas.
$ chosen b/x --kernel heavy --ptxas-option -maxrregcount=32
heavy on sm_80
128

# --update adds its rules, and leaves every other byte.
$ cat >p.json <<'EOF'
> { "lint":{ "missing-bounds" : "off" },
> 	"kernels" : [
> 		{ "comment": "a \"]\" and \u00e9", "match":"*", "budget":{"spill_bytes":1e2} } ,
> 		{"match": "light",   "maxnreg": 40}
> 	],
> "comment":"mine"}
> EOF
$ cp p.json mine.json; chmod 640 p.json
$ ptxpost tune b --max-spill 16 --update p.json | grep 'not tuned'; cut -c1-90 p.json; stat -c %a p.json
light in b/x/k.ptx on sm_80: not tuned; kernels[1] of the policy sets its cap
{ "lint":{ "missing-bounds" : "off" },
	"kernels" : [
		{ "comment": "a \"]\" and \u00e9", "match":"*", "budget":{"spill_bytes":1e2} } ,
		{"match": "light",   "maxnreg": 40},
		{"match": "heavy", "when": "sm_80", "maxnreg": 80, "comment": "ptxpost tune chose 80 for
		{"match": "shared", "when": "sm_80", "maxnreg": 64, "comment": "ptxpost tune chose 64 fo
		{"match": "spilling", "when": "sm_80", "maxnreg": null, "comment": "ptxpost tune chose n
	],
"comment":"mine"}
640

# The same again does not touch the file; nor does a build that was made with the policy.
$ before=$(stat -c %i p.json); ptxpost tune b --max-spill 16 --update p.json >/dev/null
$ cp -r b built; ptxpost apply -i -p p.json built/*/k.ptx; ptxpost tune built --max-spill 16 --update p.json >/dev/null
$ test "$before" = "$(stat -c %i p.json)"

# Only the rules for what was measured change: in their place, or by going.
$ ptxpost tune b --kernel heavy --max-spill 80 --update p.json >/dev/null; caps p.json
		{"match": "heavy", "when": "sm_80", "maxnreg": 64}
		{"match": "shared", "when": "sm_80", "maxnreg": 64}
		{"match": "spilling", "when": "sm_80", "maxnreg": null}
$ ptxpost tune b --kernel heavy --max-spill 16 --arch sm_86 --update p.json >/dev/null; caps p.json
		{"match": "heavy", "when": "sm_80", "maxnreg": 64}
		{"match": "shared", "when": "sm_80", "maxnreg": 64}
		{"match": "spilling", "when": "sm_80", "maxnreg": null}
		{"match": "heavy", "when": "sm_86", "maxnreg": 80}
$ sed -i '/^.maxnreg/s/32/64/' b/y/k.ptx; ptxpost tune b --arch sm_80,sm_86 --update p.json >/dev/null; cmp p.json mine.json

# A rule whose cap the user has changed, or has added to, is the user's.
$ rm p.json; ptxpost tune b/x --max-spill 16 --update p.json >/dev/null
$ sed -i 's/"maxnreg": 80/"maxnreg": 72/; s/"match": "shared"/&, "optional": true/' p.json; cp p.json edited.json
$ ptxpost tune b/x --update p.json | grep 'not tuned'; cmp p.json edited.json
heavy on sm_80: not tuned; kernels[0] of the policy sets its cap
shared on sm_80: not tuned; kernels[1] of the policy sets its cap

# A default for all kernels, or a rule that 0.1 wrote, stays and is overridden.
$ for rule in '"match": "*"' '"match": "heavy", "comment": "256 threads: 84 -> 32 registers, 0 -> 208 bytes of spill stores, occupancy 0.25 -> 1"'; do
>   echo "{\"kernels\": [{\"maxnreg\": 32, $rule}]}" >p.json
>   ptxpost tune b/x --kernel heavy --update p.json >/dev/null; grep -c '"maxnreg": 32' p.json; caps p.json
> done
1
    {"match": "heavy", "when": "sm_80", "maxnreg": null}
1
    {"match": "heavy", "when": "sm_80", "maxnreg": null}

# A policy without a list gets one, with its own line ends; and only if there is a rule.
$ printf '\357\273\277{\r\n  "debug": false\r\n}\r\n' >p.json; cp p.json bare.json
$ ptxpost tune b/x --update p.json >/dev/null; cmp p.json bare.json
$ ptxpost tune b/x --kernel heavy --max-spill 16 --update p.json >/dev/null; cat -v p.json | sed 's/"comment.*}/...}/'
M-oM-;M-?{^M
  "debug": false,^M
  "kernels": [^M
    {"match": "heavy", "when": "sm_80", "maxnreg": 80, ...}^M
  ]^M
}^M
$ echo '{}' >p.json; ptxpost tune b/x --max-spill 16 --update p.json >/dev/null; ptxpost apply --strict -p p.json b/x/k.ptx | grep -c maxnreg
2

# The list is found under every spelling of its key that a policy may have.
$ for key in Kernels .kernels; do for rules in '' '{"match": "heavy", "minnctapersm": null}'; do
>   echo "{\"$key\": [$rules]}" >p.json
>   ptxpost tune b/x --kernel heavy --max-spill 16 --update p.json >/dev/null
>   echo "$key: $(grep -ci '"\.*kernels"' p.json) list, $(ptxpost apply --strict -p p.json b/x/k.ptx | grep 'maxnreg 80')"
> done; done
Kernels: 1 list, .maxnreg 80
Kernels: 1 list, .maxnreg 80
.kernels: 1 list, .maxnreg 80
.kernels: 1 list, .maxnreg 80

# An edit that is made while tune runs stays. A change to the module stops it.
$ echo '{}' >p.json; MOCK_RUN='echo "{\"comment\": \"meanwhile\"}" >p.json' ptxpost tune b/x -j 1 --max-spill 16 --update p.json >/dev/null
$ grep -c 'meanwhile\|maxnreg' p.json
3
$ cp b/x/k.ptx moving.ptx; MOCK_RUN='echo >>moving.ptx' ptxpost tune moving.ptx --top 1
ptxpost: 'moving.ptx' changed while it was being read
[2]

# What cannot be done leaves the policy as it was.
$ cp mine.json p.json; ptxpost tune b missing.ptx --update p.json; cmp p.json mine.json
ptxpost: cannot read 'missing.ptx': No such file or directory
$ ptxpost tune b --update p.json -o q.json
ptxpost: --update reads and writes one policy, so it cannot go with -p or -o; see 'ptxpost tune --help'
[2]
$ ptxpost tune b --update b
ptxpost: --update needs the path of a regular file; see 'ptxpost tune --help'
[2]
$ ptxpost tune b --update b/x/k.ptx 2>&1 | grep -o 'this is PTX'
this is PTX
$ echo '.func f() { ret; }' >f.ptx; echo '{"inject": ["f.ptx"]}' >p.json; ptxpost tune b -p p.json -o b/q.json
ptxpost: 'b/q.json' would not find the injected files of 'p.json'; write it in the same folder
[2]
$ ls -A "$TMPDIR"; find . -name '.ptxpost-*'
