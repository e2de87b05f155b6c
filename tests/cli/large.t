# A module of 1 MiB and more is read ahead and written by a second thread. Nothing else may differ.
$ . "$ROOT/tests/cli/prelude.sh"
$ { many 40000; kernel last; } >big.ptx; test "$(wc -c <big.ptx)" -gt 1100000
$ same() { ptxpost "$@" -j 1 big.ptx >want 2>want.log; ptxpost "$@" big.ptx 2>log | cmp - want && cmp log want.log; }
$ same apply --maxnreg 32; grep -c '^.maxnreg 32$' want
40001
$ same apply --maxnreg 32 -v; wc -l <log | tr -d ' '
40001
$ same apply --maxnreg 32 --diff; grep -c '^+.maxnreg' want
40001
$ same list; tail -n 1 want
  160003  255  last

# A pipe that has to be read twice is kept, and then read ahead.
$ same apply --target sm_100; head -n 2 want
.version 8.6
.target sm_100
$ cat big.ptx | ptxpost apply --target sm_100 | cmp - want

# A finding has its place, however many sheets came before.
$ { cat big.ptx; echo '.entry bad() { bra $L__BB9_1; }'; } >bad.ptx; wc -l <bad.ptx | tr -d ' '
160007
$ brief check bad.ptx
bad.ptx:160007:20: error: kernel 'bad': there is no label '$L__BB9_1' [undeclared-name]
[1]

# The second thread's failure is the run's.
$ (ulimit -f 1000; brief apply --maxnreg 32 big.ptx -o out.ptx); ls out.ptx* 2>/dev/null | wc -l | tr -d ' '
ptxpost: cannot write 'out.ptx': File too large
0

# Kernels that follow one another's precedent are still each told of a fault, or let off.
$ { module; for name in a b; do kernel $name '.maxntid 256'; done; for name in c d e; do kernel $name '.maxntid 512'; done; } >alike.ptx
$ rules '{"match": "*", "maxnreg": 200}, {"match": "c", "allow": ["unreachable-bound"]}'
$ brief apply -p p.json alike.ptx -o out.ptx; grep -c '^.maxnreg 200$' out.ptx
alike.ptx:22:17: warning: kernel 'd': a block of 512 threads cannot launch if the kernel uses the 200 registers that .maxnreg permits (from kernels[0]) [unreachable-bound]
alike.ptx:27:17: warning: kernel 'e': a block of 512 threads cannot launch if the kernel uses the 200 registers that .maxnreg permits (from kernels[0]) [unreachable-bound]
6

# A label that .loc wants is missed only at the end, long after its use has left the window.
$ { many 1; printf '.file 1 "a.cu"\n.entry first() {\n.loc 1 1 1\n.loc 1 2 3, function_name $L__name, inlined_at 1 1 1\nret; }\n'; sed 1,6d big.ptx; } >loc.ptx
$ brief check loc.ptx
loc.ptx:10:27: error: no section defines the label '$L__name' [undeclared-name]
[1]

# Statements that differ only in a long name are each judged by what that name is.
$ { printf '.version 8.0\n.target sm_80\n.address_size 64\n.global .b32 a_global_word, a_global_array[4];\n'
>   printf '.shared .b32 a_shared_word;\n.entry k() {\n.reg .b32 %%r<2>;\n'
>   for name in global_word global_array global_word global_array shared_word global_word shared_word; do
>       for i in 1 2 3; do echo "ld.global.b32 %r1, [a_$name];"; done
>   done; echo '}'; } | ptxpost check 2>&1 | grep error
<stdin>:20:21: error: kernel 'k': operand 2 of 'ld.global.b32' is in the wrong state space: 'a_shared_word' is in .shared [invalid-operand]
<stdin>:21:21: error: kernel 'k': operand 2 of 'ld.global.b32' is in the wrong state space: 'a_shared_word' is in .shared [invalid-operand]
<stdin>:22:21: error: kernel 'k': operand 2 of 'ld.global.b32' is in the wrong state space: 'a_shared_word' is in .shared [invalid-operand]
<stdin>:26:21: error: kernel 'k': operand 2 of 'ld.global.b32' is in the wrong state space: 'a_shared_word' is in .shared [invalid-operand]
<stdin>:27:21: error: kernel 'k': operand 2 of 'ld.global.b32' is in the wrong state space: 'a_shared_word' is in .shared (and 1 more like it in this file) [invalid-operand]
ptxpost: checked 1 kernel in 1 file: 6 errors, 0 warnings
