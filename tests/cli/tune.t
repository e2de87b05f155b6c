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
80       60         0         0      0       0      256       4   50%  ####....  registers
64       60         0         0      0       0      256       4   50%  ####....  registers
48       48        48        96     48       0      256       5   63%  #####...  registers

heavy on sm_80
cap    regs  spill st  spill ld  stack  shared  threads  blocks  occ            limit
as is    84         0         0      0       0      256       2  25%  ##......  registers  <- chosen
80       80        16        32     16       0      256       3  38%  ###.....  registers

light on sm_80
cap    regs  spill st  spill ld  stack  shared  threads  blocks   occ            limit
as is    20         0         0      0       0     1024       2  100%  ########  threads  <- chosen

Kernels without a thread bound were taken to have 256 threads; set that with --threads, or with "launch" in a policy.
This is a static estimate: more occupancy is not always faster. Measure with --run.
1 of 3 kernels would gain from a rule.
$ cat p.json
{
  "comment": "written by ptxpost tune",
  "kernels": [
    {"match": "capped", "when": "sm_80", "maxnreg": null, "comment": "ptxpost tune chose no cap for 256 threads on sm_80: 32 -> 60 registers, 112 -> 0 bytes of spill stores, occupancy 1 -> 0.5"}
  ]
}
$ ptxpost apply --strict -v -p p.json m.ptx >/dev/null
m.ptx:5: capped: removed .maxnreg 32 (kernels[0])

# Caps that cannot win are not assembled, unless --all asks for them.
$ ptxpost tune m.ptx --kernel heavy --all | sed '/^$/,$d'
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
  "comment": "written by ptxpost tune",
  "kernels": [
    {"match": "heavy", "when": "sm_80", "maxnreg": 80, "comment": "ptxpost tune chose 80 for 256 threads on sm_80: 84 -> 80 registers, 0 -> 16 bytes of spill stores, occupancy 0.25 -> 0.375"}
  ]
}

# A block that would not launch gets a cap even though it spills.
$ chosen m.ptx --kernel heavy --threads 1024
heavy on sm_80
64

# A callee's spills count, and a cap that ptxas refuses is shown.
$ { start; kernel k 'needs 84;in a callee;refuses below 48' '.maxntid 256' '.minnctapersm 2'; } | ptxpost tune --all | sed '/^$/,$d'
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
ptxpost: 'p.json' exists; change only tune's rules in it with --update, or replace it with --force
[2]
$ cat p.json
mine
$ ptxpost tune m.ptx --kernel light -o p.json --force | tail -n 1 && cat p.json
0 of 1 kernel would gain from a rule.
{
  "comment": "written by ptxpost tune",
  "kernels": []
}

# Nor does it ever replace an input, and it finds out first that it cannot write.
$ cp m.ptx old.ptx; ln -s m.ptx link.ptx; mkdir folder; cp m.ptx folder
$ ptxpost tune m.ptx -o link.ptx --force; ptxpost tune -o m.ptx --force <m.ptx; ptxpost tune folder -o folder/m.ptx --force
ptxpost: the output would replace the input 'm.ptx'; write it somewhere else
ptxpost: the output would replace the input 'm.ptx'; write it somewhere else
ptxpost: the output would replace the input 'folder/m.ptx'; write it somewhere else
[2]
$ cmp m.ptx old.ptx; cmp folder/m.ptx old.ptx
$ ptxpost tune m.ptx -o missing/p.json
ptxpost: cannot write 'missing/p.json': No such file or directory
[2]

# Each rule has the shortest name that matches one instance of one kernel.
$ { start; for name in _Z4onlyPf _Z4overPf _Z4overPi _Z4overPPi _ZN2ns4fillIfEEvPT_ _ZN2ns4fillIPfEEvPT_ \
>     _Z4samePf same _ZL4twinPf _Z4twinPf _Z3accILi64EEvPf _ZN3cub17CUB_300001_SM_8004scanEv; do kernel $name 'needs 84'; done; } >names.ptx
$ ptxpost tune names.ptx --max-spill 16 -o names.json | grep 'not tuned' && grep -o '{"match.*80,' names.json
same on sm_80: not tuned; a rule for it would also match a C++ kernel of the same name
{"match": "only", "when": "sm_80", "maxnreg": 80,
{"match": "over(float\\*)", "when": "sm_80", "maxnreg": 80,
{"match": "over(int\\*)", "when": "sm_80", "maxnreg": 80,
{"match": "over(int\\*\\*)", "when": "sm_80", "maxnreg": 80,
{"match": "ns::fill<float>", "when": "sm_80", "maxnreg": 80,
{"match": "ns::fill<float\\*>", "when": "sm_80", "maxnreg": 80,
{"match": "same(float\\*)", "when": "sm_80", "maxnreg": 80,
{"match": "twin", "when": "sm_80", "maxnreg": 80,
{"match": "acc<64>", "when": "sm_80", "maxnreg": 80,
{"match": "cub::CUB_300001_*::scan", "when": "sm_80", "maxnreg": 80,
$ sed 's/ILi64/ILi300/; s/17CUB_300001_SM_800/21CUB_300001_SM_800_900/' names.ptx >later.ptx
$ ptxpost apply -v -p names.json later.ptx 2>&1 >/dev/null | sed -n 's/^later.ptx:[0-9]*: //p'
only: added .maxnreg 80 (kernels[0])
over: added .maxnreg 80 (kernels[1])
over: added .maxnreg 80 (kernels[2])
over: added .maxnreg 80 (kernels[3])
ns::fill<float>: added .maxnreg 80 (kernels[4])
ns::fill<float*>: added .maxnreg 80 (kernels[5])
same: added .maxnreg 80 (kernels[6])
twin: added .maxnreg 80 (kernels[7])
twin: added .maxnreg 80 (kernels[7])
cub::CUB_300001_SM_800_900::scan: added .maxnreg 80 (kernels[9])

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

Kernels without a thread bound were taken to have 256 threads; set that with --threads, or with "launch" in a policy.
Times are medians of five runs; lower is taken to be better.
1 of 1 kernel would gain from a rule.
$ grep -o '{"match.*64,' run.json && cat kernels && sort runs | uniq -c | sed 's/^ *//'
{"match": "heavy", "when": "sm_80", "maxnreg": 64,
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

# A cost has a sign. One that is not finite never wins, and a wall time is not compared with one.
$ { start; kernel k '' '.maxntid 1024'; } >one.ptx
$ costs() { ptxpost tune one.ptx --run "grep -q 'maxnreg 32' \$PTXPOST_PTX && echo $1 || echo $2" | sed -n '/^cap/d; s/  .*threads//p'; }
$ costs -10 -900
as is  -900     <- chosen
64  -900
32  -10
$ costs -900 -10
as is  -10
64  -10
32  -900     <- chosen
$ costs inf 12.5
as is  12.5     <- chosen
64  12.5
32  the run gave inf
$ costs -nan 12.5
as is  12.5     <- chosen
64  12.5
32  the run gave nan
$ costs 12.5 inf
as is  the run gave inf
64  the run gave inf
32  12.5     <- chosen
$ costs done 12.5
as is  12.5     <- chosen
64  12.5
32  the run printed no number
$ ptxpost tune m.ptx --kernel light --arch sm_80,sm_86 --run true
ptxpost: --run measures one GPU, but there is code for several; name it with --arch
[2]

# Without a number there is the wall time; without a run that succeeds there is no policy.
$ ptxpost tune m.ptx --kernel light --run true | grep -c -E 'threads +[0-9]'
3
$ chosen m.ptx --kernel capped --run 'grep -q "maxnreg 64" "$PTXPOST_PTX" && echo 1'
capped on sm_80
64
$ ptxpost tune m.ptx --kernel light --run false -o none.json
ptxpost: the --run command failed on every candidate for 'light' (the run failed); try it by hand, with PTXPOST_PTX set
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
$ ptxpost tune m.ptx --arch sm_75
ptxpost: no PTX of these kernels can be built for sm_75; 'ptxpost list' shows its targets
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
