# needs: ptxas=13.0
# A small share of `make mutants`, which fails on a false error, or if it misses over 1%.
$ mutants() {
>   "$BUILD/tests/differential/mutants" PTX="$DATA/generated" SAVE=saved CACHE=verdicts "$@" >log
> }
$ mutants CASES=1000; echo $?; tail -n 2 log
0
1000 mutants: ptxas rejects [78]??, and cannot judge ? (glob)
[78]?? caught (*%), ? missed, 0 false errors, 0 crashes (glob)

# It notices a ptxpost that finds nothing. The verdicts are known by now, so ptxas adds none.
$ cp verdicts known
$ mutants CASES=20 PTXPOST=true; echo $?; tail -n 1 log; cmp verdicts known
1
0 caught (0.00%), [1-9]* missed, 0 false errors, 0 crashes (glob)
$ head -n 3 saved/1.txt
missed * 1-*.ptx (sm_*, from *.ptx): * (glob)
  - * (glob)
  + * (glob)

# And one that refuses everything, even the modules that have not been changed yet.
$ printf '#!/bin/sh\necho "m.ptx:1:1: error: no [syntax]"; exit 1\n' >fussy && chmod +x fussy
$ mutants CASES=10 ONLY=add PTXPOST=./fussy; echo $?; tail -n 1 log; head -n 2 log
1
0 caught (100.00%), 0 missed, [1-9]* false errors, 0 crashes (glob)
rejected caught missed  false  opcode
       0      0      0     ??  add (glob)
