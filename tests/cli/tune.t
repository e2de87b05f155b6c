# tune, with a mock of ptxas.
$ . "$DATA/ptxas/mock.sh"
$ { start; kernel capped 'needs 60' '.maxnreg 32'; kernel heavy 'needs 84'; kernel light 'needs 20' '.maxntid 1024'; } >m.ptx
$ chosen() { ptxpost tune "$@" | sed -n '/ on sm_/p; s/  .*<- chosen//p'; }

# By default, the highest occupancy without spills; no rule where the compiler does as well.
$ ptxpost tune m.ptx -o p.json
capped on sm_80
cap    regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
as is    32       112       224    112       0      256       8  100%  ########  threads
none     60         0         0      0       0      256       4   50%  ####....  registers  <- chosen
255      60         0         0      0       0      256       4   50%  ####....  registers
128      60         0         0      0       0      256       4   50%  ####....  registers
80       60         0         0      0       0      256       4   50%  ####....  registers
64       60         0         0      0       0      256       4   50%  ####....  registers
48       48        48        96     48       0      256       5   63%  #####...  registers
40       40        80       160     80       0      256       6   75%  ######..  registers
32       32       112       224    112       0      256       8  100%  ########  threads

heavy on sm_80
cap    regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
as is    84         0         0      0       0      256       2   25%  ##......  registers  <- chosen
255      84         0         0      0       0      256       2   25%  ##......  registers
128      84         0         0      0       0      256       2   25%  ##......  registers
80       80        16        32     16       0      256       3   38%  ###.....  registers
64       64        80       160     80       0      256       4   50%  ####....  registers
48       48       144       288    144       0      256       5   63%  #####...  registers
40       40       176       352    176       0      256       6   75%  ######..  registers
32       32       208       416    208       0      256       8  100%  ########  threads

light on sm_80
cap    regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
as is    20         0         0      0       0     1024       2  100%  ########  threads  <- chosen
64       20         0         0      0       0     1024       2  100%  ########  threads
32       20         0         0      0       0     1024       2  100%  ########  threads

Kernels without a thread bound were taken to have 256 threads; set that with --threads.
This is a static estimate: more occupancy is not always faster. Measure with --run.
1 of 3 kernels would gain from a rule.
$ cat p.json
{
  "comment": "written by ptxpost tune for sm_80",
  "kernels": [
    {"match": "capped", "maxnreg": null,
     "comment": "256 threads: 32 -> 60 registers, 112 -> 0 bytes of spill stores, occupancy 1 -> 0.5"}
  ]
}
$ ptxpost apply --strict -v -p p.json m.ptx >/dev/null
m.ptx:5: capped: removed .maxnreg 32 (kernels[0])

$ for bytes in 15 16 80 208; do chosen m.ptx --kernel 'h*' --max-spill $bytes; done
heavy on sm_80
as is
heavy on sm_80
80
heavy on sm_80
64
heavy on sm_80
32
$ chosen m.ptx --kernel heavy --max-spill 1000 --threads 1024 --arch sm_86
heavy on sm_86
64
$ chosen m.ptx --kernel heavy --max-spill 1000 --shared 50000
heavy on sm_80
80
$ cat m.ptx | ptxpost tune --kernel heavy --max-spill 16 -o - 2>/dev/null
{
  "comment": "written by ptxpost tune for sm_80",
  "kernels": [
    {"match": "heavy", "maxnreg": 80,
     "comment": "256 threads: 84 -> 80 registers, 0 -> 16 bytes of spill stores, occupancy 0.25 -> 0.375"}
  ]
}

# A block that would not launch gets a cap even though it spills.
$ chosen m.ptx --kernel heavy --threads 1024
heavy on sm_80
64

# A callee's spills count, and a cap that ptxas refuses is shown.
$ { start; kernel k 'needs 84;in a callee;refuses below 48' '.maxntid 256' '.minnctapersm 2'; } | ptxpost tune | sed '/^$/,$d'
k on sm_80
cap    regs  spill st  spill ld  stack  shared  threads  blocks  occ            limit
as is    84         0         0      0       0      256       2  25%  ##......  registers  <- chosen
128      84         0         0      0       0      256       2  25%  ##......  registers
80       80      0+16         0     16       0      256       3  38%  ###.....  registers
64       64      0+80         0     80       0      256       4  50%  ####....  registers
48       48     0+144         0    144       0      256       5  63%  #####...  registers
40                                                                                         ptxas: Too few registers
32                                                                                         ptxas: Too few registers
+ spill stores in the functions that the kernel calls

# -o never overwrites without --force.
$ echo mine >p.json && ptxpost tune m.ptx -o p.json
ptxpost: 'p.json' exists; add --force to replace it
[2]
$ cat p.json
mine
$ ptxpost tune m.ptx --kernel light -o p.json --force | tail -n 1 && cat p.json
0 of 1 kernel would gain from a rule.
{
  "comment": "written by ptxpost tune for sm_80",
  "kernels": []
}

# Each rule has the shortest name that matches one kernel of the module.
$ { start; for name in _Z4onlyPf _Z4overPf _Z4overPi _Z4overPPi _ZN2ns4fillIfEEvPT_ _ZN2ns4fillIPfEEvPT_ \
>     _Z4samePf same _ZL4twinPf _Z4twinPf; do kernel $name 'needs 84'; done; } >names.ptx
$ ptxpost tune names.ptx --max-spill 16 -o names.json | grep 'not tuned' && grep match names.json
same on sm_80: not tuned; a rule for it would also match a C++ kernel of the same name
    {"match": "only", "maxnreg": 80,
    {"match": "over(float\\*)", "maxnreg": 80,
    {"match": "over(int\\*)", "maxnreg": 80,
    {"match": "over(int\\*\\*)", "maxnreg": 80,
    {"match": "ns::fill<float>", "maxnreg": 80,
    {"match": "ns::fill<float\\*>", "maxnreg": 80,
    {"match": "same(float\\*)", "maxnreg": 80,
    {"match": "_ZL4twinPf", "maxnreg": 80,
    {"match": "_Z4twinPf", "maxnreg": 80,
$ ptxpost list -p names.json --format json names.ptx | grep -o '"rules.*'
"rules": ["kernels[0]"]},
"rules": ["kernels[1]"]},
"rules": ["kernels[2]"]},
"rules": ["kernels[3]"]},
"rules": ["kernels[4]"]},
"rules": ["kernels[5]"]},
"rules": ["kernels[6]"]},
"rules": []},
"rules": ["kernels[7]"]},
"rules": ["kernels[8]"]}]}

# --run: the last number that the benchmark prints, given the whole module and the kernel's name.
$ cat >bench <<'EOF'
> cap=$(awk "/entry $PTXPOST_KERNEL/,/{/" "$PTXPOST_PTX" | sed -n 's/^.maxnreg //p')
> echo "${cap:-none}" >>runs && grep -c entry "$PTXPOST_PTX" >kernels
> [ "$cap" != 32 ] || exit 1
> eval "time=\${TIME_$cap:-10}"
> echo "4096 items in ${time}ms on sm_80 with v12.4"
> EOF
$ TIME_64=8.5 TIME_48=9e0 ptxpost tune m.ptx --kernel heavy --run 'sh bench' -o run.json
heavy on sm_80
cap    regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
as is    84         0         0      0       0      256       2   25%  ##......  registers  10
255      84         0         0      0       0      256       2   25%  ##......  registers  10
128      84         0         0      0       0      256       2   25%  ##......  registers  10
80       80        16        32     16       0      256       3   38%  ###.....  registers  10
64       64        80       160     80       0      256       4   50%  ####....  registers  8.5      <- chosen
48       48       144       288    144       0      256       5   63%  #####...  registers  9
40       40       176       352    176       0      256       6   75%  ######..  registers  10
32       32       208       416    208       0      256       8  100%  ########  threads    the run failed

Kernels without a thread bound were taken to have 256 threads; set that with --threads.
Times are medians of five runs; lower is taken to be better.
1 of 1 kernel would gain from a rule.
$ grep match run.json && cat kernels && sort runs | uniq -c | sed 's/^ *//'
    {"match": "heavy", "maxnreg": 64,
3
5 128
5 255
1 32
5 40
5 48
5 64
5 80
5 none
$ TIME_64=8 TIME_80=9 chosen m.ptx --kernel heavy --run 'sh bench' --max-spill 16
heavy on sm_80
80

$ chosen m.ptx --kernel light --run 'grep -q "maxnreg 64" "$PTXPOST_PTX" && yes 9 | head -c 70000000 && echo 1 || echo 2'
light on sm_80
64

# The default stays unless a candidate wins by more than the noise.
$ TIME_64=9.95 chosen m.ptx --kernel heavy --run 'sh bench'
heavy on sm_80
as is
$ cat >noisy <<'EOF'
> grep -q 'maxnreg 64' "$PTXPOST_PTX" || { echo 10; exit; }
> echo >>count && echo $(($(wc -l <count) * 2 + 2))
> EOF
$ chosen m.ptx --kernel heavy --run 'sh noisy'
heavy on sm_80
as is

# Without a number there is the wall time; without a run that succeeds there is no policy.
$ ptxpost tune m.ptx --kernel light --run true | grep -c -E 'threads +[0-9]'
3
$ chosen m.ptx --kernel capped --run 'grep -q "maxnreg 64" "$PTXPOST_PTX" && echo 1'
capped on sm_80
64
$ ptxpost tune m.ptx --kernel light --run false -o none.json
ptxpost: the --run command failed on every candidate for 'light'; try it by hand, with PTXPOST_PTX set
[2]

# What cannot be tuned.
$ ptxpost tune m.ptx --kernel haevy
ptxpost: --kernel 'haevy' matches no kernel in 'm.ptx'; did you mean 'heavy'?
[2]
$ ptxpost tune m.ptx --kernel 'zzz*'
ptxpost: --kernel 'zzz*' matches no kernel in 'm.ptx'; 'ptxpost list' shows their names
[2]
$ start | ptxpost tune
ptxpost: there are no kernels in '<stdin>'
[2]
$ ptxpost tune m.ptx m.ptx
ptxpost: tune takes one module; see 'ptxpost tune --help'
[2]
$ { start; kernel k '' '.maxnreg 0'; } | brief tune
<stdin>:5:1: error: kernel 'k': .maxnreg cannot be 0 [invalid-value]
[1]
$ { start; kernel k 'refuses below 300'; } | brief tune -o none.json
<stdin>:4:17: error: kernel 'k': ptxas: Too few registers [ptxas-error]
[1]
$ MOCK=crashes ptxpost tune m.ptx -o none.json
ptxpost: 'ptxas' crashed (Killed); try another release with --ptxas
[2]
$ MOCK=terse ptxpost tune m.ptx -o none.json
ptxpost: m.ptx: ptxas -v gave no figures for the kernel 'capped'; try another release with --ptxas
[2]
$ test ! -e none.json && ls -A "$TMPDIR"
