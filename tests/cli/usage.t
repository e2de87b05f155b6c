# Help, and what a wrong command line is told.
$ . "$ROOT/tests/cli/prelude.sh"
$ module >in.ptx; policy '{}'

$ ptxpost --version
ptxpost 0.2.0 (PTX up to 9.4)
$ ptxpost --help >help; head -n 1 help; awk '/^  [a-z]/ { print $1 }' help | paste -s -d ' '
usage: ptxpost COMMAND [ARG...]
apply check list report tune wrap explain
$ ptxpost -h | cmp - help; ptxpost help | cmp - help
$ ptxpost 2>err
[2]
$ cmp err help

# Every command has its own, with an example, in lines of at most 100 columns.
$ for command in apply check list report tune wrap explain; do
>   ptxpost $command --help >own && ptxpost help $command | cmp - own
>   grep -q "^usage: ptxpost $command" own && tail -n 1 own | grep -q "ptxpost $command" || echo "$command: incomplete"
>   awk 'length > 100' own
> done
$ ptxpost check -h
usage: ptxpost check [-p POLICY] [PATH...]

Lint PTX or binaries; with a policy, also show where they differ from it.

  -p, --policy POLICY     a JSON policy file, or the JSON itself; see ptxpost-policy(5)
      --verify            also assemble the PTX with ptxas, whose verdict stands
      --arch LIST         the GPUs, such as sm_80,sm_90 (default: the input's own)
      --driver V          the code must load under this driver: 535 or cuda-12.2
      --ptxas PATH        the ptxas to run (default: the one on PATH)
      --ptxas-option OPT  pass OPT to ptxas; may be repeated
      --stdin-name PATH   the name of standard input, for "files" and findings
      --format FORMAT     text, json, sarif or github
      --strict            fail on warnings too
  -j, --jobs N            do at most N things at once (default: one for each core)
  -h, --help              show this help

example:
  ptxpost check --strict --arch sm_80,sm_90 build/

$ ptxpost aply
ptxpost: unknown command 'aply'; did you mean apply?
[2]
$ ptxpost frobnicate
ptxpost: unknown command 'frobnicate'; see 'ptxpost --help'
[2]
$ ptxpost in.ptx
ptxpost: a command comes first, as in 'ptxpost apply in.ptx ...'; see 'ptxpost --help'
[2]
$ ptxpost -p p.json in.ptx
ptxpost: a command comes first, as in 'ptxpost apply -p ...'; see 'ptxpost --help'
[2]

# Options may be joined, and come anywhere.
$ ptxpost apply in.ptx -pp.json -oout.ptx --jobs=1; cmp in.ptx out.ptx
$ ptxpost apply -ivp p.json out.ptx --maxnreg=32
out.ptx:3: k: added .maxnreg 32 (the command line)

$ refused() { ptxpost "$@" 2>&1 >out </dev/null; [ $? = 2 ] && [ ! -s out ] || echo 'not refused'; }
$ refused apply --polcy p.json
ptxpost: unknown option '--polcy'; did you mean --policy?
$ refused apply --frobnicate
ptxpost: unknown option '--frobnicate'; see 'ptxpost apply --help'
$ refused apply -x
ptxpost: unknown option '-x'; see 'ptxpost apply --help'
$ refused check -arch=sm_80
ptxpost: unknown option '-arch'; write --arch, with two dashes
$ refused check -i
ptxpost: check does not take -i; see 'ptxpost check --help'
$ refused apply -p
ptxpost: --policy needs a value (POLICY); see 'ptxpost apply --help'
$ refused apply -o ''
ptxpost: --output needs a value (FILE); see 'ptxpost apply --help'
$ refused apply --diff=yes
ptxpost: --diff takes no value; see 'ptxpost apply --help'
$ refused apply -p p.json -p p.json
ptxpost: --policy is given twice; see 'ptxpost apply --help'
$ refused apply -i -o out.ptx in.ptx
ptxpost: -o, -i, --split and --diff cannot go together; see 'ptxpost apply --help'
$ refused apply --diff --split d in.ptx
ptxpost: -o, -i, --split and --diff cannot go together; see 'ptxpost apply --help'
$ refused apply in.ptx in.ptx
ptxpost: several modules cannot share one output, so use -i, --split or --diff; see 'ptxpost apply --help'
$ refused apply p.json in.ptx
ptxpost: several modules cannot share one output, so use -i, --split or --diff, and name the policy with -p; see 'ptxpost apply --help'
$ refused apply -i
ptxpost: -i needs the files to change; see 'ptxpost apply --help'
$ refused apply --ptxas ptxas
ptxpost: --ptxas is only for --verify; see 'ptxpost apply --help'
$ refused apply --kernel k
ptxpost: --kernel only chooses kernels; add --maxnreg, --maxntid, --reqntid, --minnctapersm or --target
$ refused apply --maxnreg 0
ptxpost: --maxnreg: 0 is out of range; use a whole number from 1 to 255
$ refused apply --maxnreg -o out.ptx
ptxpost: --maxnreg: expected a whole number from 1 to 255, found "-o"
$ refused apply --maxntid 64,64
ptxpost: --maxntid: the numbers multiply to 4096, and no GPU allows more than 1024
$ refused apply --target sm_91
ptxpost: --target: unknown target "sm_91"; did you mean "sm_90"?
$ refused check --arch sm_80,ampere
ptxpost: --arch: unknown architecture 'ampere'; write one such as sm_86
$ refused check --arch sm90b
ptxpost: --arch: unknown architecture 'sm90b'; did you mean sm_90?
$ refused check --format xml
ptxpost: --format: check writes text, json, sarif or github, not 'xml'
$ refused list --format sarif
ptxpost: --format: list writes text or json, not 'sarif'
$ refused check -j 0
ptxpost: --jobs: expected a whole number from 1 to 4096, found '0'
$ refused check -j many
ptxpost: --jobs: expected a whole number from 1 to 4096, found 'many'
$ refused check --format json -j 0
ptxpost: --jobs: expected a whole number from 1 to 4096, found '0'
$ refused list --format json -j 0
ptxpost: --jobs: expected a whole number from 1 to 4096, found '0'
$ refused apply -j 0
ptxpost: --jobs: expected a whole number from 1 to 4096, found '0'
