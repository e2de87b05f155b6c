# needs: patch
$ . "$DATA/inject/cases.sh"
$ changes() { ptxpost apply -p "$1.json" "${2:-m.ptx}" >result.ptx && diff "${2:-m.ptx}" result.ptx | sed 's/^</-/; s/^>/+/; s/ $//; /^---/d'; }
$ try() { offer try && ptxpost apply -p try.json "${1:-m.ptx}" -o result.ptx; }

# A definition replaces one of its name, whose linkage stays, or fills a declaration.
$ changes replace
9c9
- .func (.param .b32 r) slow(.param .b32 x)
+ .func (.param .b32 result) slow(.param .b32 value)
11c11
- 	st.param.b32 [r], 0;
+ 	st.param.b32 [result], 1; // fast
$ changes fill
5c5
- .extern .func (.param .b32 r) declared(.param .b32 x);
+ .func (.param .b32 r) declared(.param .b32 x) { st.param.b32 [r], 2; ret; }
$ echo '.weak .global .b32 limit;' | try && grep limit result.ptx
.visible .global .b32 limit;
$ changes variable
7c7
- .visible .global .align 4 .b32 limit = 1;
+ .visible .global .align 4 .b32 limit = 64;

# Types may differ where sizes do not. The prototype follows, since ptxas compares the two.
$ changes retyped
6c6
- .visible .func (.param .b32 r) later(.param .b32 x);
+ .visible .func (.param .f32 r) later(.param .u32 x);
30,34c30
- .visible .func (.param .b32 r) later(.param .b32 x)
- {
- 	st.param.b32 [r], 0;
- 	ret;
- }
+ .visible .func (.param .f32 r) later(.param .u32 x) { st.param.f32 [r], 1.0; ret; }

# What it needs comes ahead of it.
$ changes helpers
9c9,13
- .func (.param .b32 r) slow(.param .b32 x)
+ .extern .func (.param .b64 p) malloc(.param .b64 size);
+
+ .const .b32 coefficients[2] = {1, 2};
+
+ .func inner()
11c15,20
- 	st.param.b32 [r], 0;
+ 	.reg .b32 %r;
+ 	.param .b64 p;
+ 	.param .b64 size;
+ 	ld.const.b32 %r, [coefficients];
+ 	st.global.b32 [limit], %r;
+ 	call (p), malloc, (size);
13a23,26
+
+ .func outer() { call inner; ret; }
+
+ .func (.param .b32 r) slow(.param .b32 x) { call outer; ret; }
$ changes mutual
9,13c9,15
- .func (.param .b32 r) slow(.param .b32 x)
- {
- 	st.param.b32 [r], 0;
- 	ret;
- }
+ .func even();
+
+ .func odd() { .reg .pred %p; @%p call even; ret; }
+
+ .func even() { .reg .pred %p; @%p call odd; ret; }
+
+ .func (.param .b32 r) slow(.param .b32 x) { call even; ret; }
$ changes pointer
9,13c9,15
- .func (.param .b32 r) slow(.param .b32 x)
- {
- 	st.param.b32 [r], 0;
- 	ret;
- }
+ .func handler();
+
+ .global .u64 handlers[1] = {handler};
+
+ .func handler() { .reg .b64 %p; ld.global.u64 %p, [handlers]; ret; }
+
+ .func (.param .b32 r) slow(.param .b32 x) { call handler; ret; }
$ changes table
9,13c9,13
- .func (.param .b32 r) slow(.param .b32 x)
- {
- 	st.param.b32 [r], 0;
- 	ret;
- }
+ .func handler();
+
+ .global .u64 handlers[1] = {handler};
+
+ .func (.param .b32 r) slow(.param .b32 x) { .reg .b64 %p; ld.global.u64 %p, [handlers]; ret; }
34a35,36
+
+ .func handler() { .reg .b64 %p; ld.global.u64 %p, [handlers]; ret; }

# What needs something that the module declares later goes to the end.
$ changes late
5c5,7
- .extern .func (.param .b32 r) declared(.param .b32 x);
+ .func bump();
+
+ .func (.param .b32 r) declared(.param .b32 x) { call bump; ret; }
9,13c11
- .func (.param .b32 r) slow(.param .b32 x)
- {
- 	st.param.b32 [r], 0;
- 	ret;
- }
+ .func (.param .b32 r) slow(.param .b32 x);
34a33,36
+
+ .func bump() { red.global.add.u32 [late], 1; ret; }
+
+ .func (.param .b32 r) slow(.param .b32 x) { st.global.b32 [late], 0; ret; }
$ changes crossed
5c5
- .extern .func (.param .b32 r) declared(.param .b32 x);
+ .func (.param .b32 r) declared(.param .b32 x);
9,13c9
- .func (.param .b32 r) slow(.param .b32 x)
- {
- 	st.param.b32 [r], 0;
- 	ret;
- }
+ .func (.param .b32 r) slow(.param .b32 x) { .param .b32 y; call (y), declared, (y); ret; }
34a31,32
+
+ .func (.param .b32 r) declared(.param .b32 x) { .param .b32 y; call (y), slow, (y); ret; }

# Of repeated declarations, the first is filled and the others go.
$ sed 's/^.extern.*/&\n&/' m.ptx >twice.ptx && changes fill twice.ptx
5,6c5,6
- .extern .func (.param .b32 r) declared(.param .b32 x);
- .extern .func (.param .b32 r) declared(.param .b32 x);
+ .func (.param .b32 r) declared(.param .b32 x) { st.param.b32 [r], 2; ret; }
+
$ ptxpost apply -p fill.json twice.ptx --split pieces && grep -c '\.func.* declared' pieces/twice.sm_80.ptx
1

# Nothing runs together in a module without white space to spare.
$ printf '.version 7.0 .target sm_80 .extern .func a.entry k(){call b;}' >tight.ptx
$ echo '.func b() { ret; }' | try tight.ptx && cat result.ptx && echo
.version 7.0 .target sm_80 .extern .func a

.func b() { ret; }
.entry k(){call b;}

# A function that only inline asm calls is added ahead of its first use.
$ sed 's/call (r), slow, (x);/call outer;/' m.ptx >asm.ptx
$ echo '.func outer() { ret; }' | try asm.ptx && grep -E '^.(func|visible .entry)' result.ptx
.func (.param .b32 r) slow(.param .b32 x)
.func outer() { ret; }
.visible .entry k(.param .u64 out, .param .u32 n)

# A kernel keeps its linkage, and its directives unless it has its own. Rules apply afterwards.
$ header() { ptxpost apply "$@" m.ptx | sed -n '/\.entry/,/^{/p'; }
$ header -p kernel.json
.visible .entry k(.param .b64 p, .param .s32 count)
.maxntid 128
.minnctapersm 2
.pragma "nounroll";
{
$ ptxpost apply -p deferred.json m.ptx | grep -E '^.(visible .entry|max|min|global)'
.visible .entry k(.param .b64 p, .param .s32 count);
.global .align 4 .b32 late;
.visible .entry k(.param .b64 p, .param .s32 count)
.maxntid 128
.minnctapersm 2
.maxnreg 64
$ header -p tuned.json
.visible .entry k(.param .b64 p, .param .s32 count)
.maxntid 64
{
$ header -p kernel.json --minnctapersm 4 --maxnreg 64 -v
kernel.ptx:1: k: added .maxntid 128 (the kernel that it replaces)
kernel.ptx:1: k: added .minnctapersm 4 (the command line)
kernel.ptx:1: k: added .maxnreg 64 (the command line)
kernel.ptx:1: k: added .pragma "nounroll" (the kernel that it replaces)
m.ptx:15: the module's 'k' -> 'k' as in kernel.ptx ("inject")
.visible .entry k(.param .b64 p, .param .s32 count)
.maxntid 128
.minnctapersm 4
.maxnreg 64
.pragma "nounroll";
{
$ ptxpost apply -p kernel.json --maxntid 256 m.ptx -o result.ptx
kernel.ptx:1:8: error: kernel 'k': .maxntid 256 admits launches that .maxntid 128 forbade, and the compiler may have relied on that bound (from the command line) [loosened-bound]
    .entry k(.param .b64 p, .param .s32 count)
           ^
  help: change the bound in the source, or add "if_absent": true to the rule; if the code is safe for such blocks, add "allow": ["loosened-bound"]
[1]
$ echo '.entry k(.param .b64 p, .param .s32 n) .pragma "nounroll"; { ret; }' | try && grep -E '^.(maxntid|minnctapersm)' result.ptx
.maxntid 128
.minnctapersm 2

# .version rises to what the code needs, or to what a complete module asks for.
$ changes newer | grep version
- .version 7.0
+ .version 7.6
$ changes complete
1c1
- .version 7.0
+ .version 7.8
11d10
- 	st.param.b32 [r], 0;
$ echo '{"inject": ["newer.ptx"], "max_version": "7.5"}' >low.json && ptxpost apply -p low.json m.ptx -o result.ptx
newer.ptx:4:2: error: bmsk.clamp.b32 needs PTX 7.6, but .version would be 7.5 (from "max_version") [needs-version]
     bmsk.clamp.b32 %r, 1, 2;
     ^~~~~~~~~~~~~~
  help: allow PTX 7.6 (CUDA 11.6), or do without it
[1]
$ sed 's/sm_75/sm_90/' complete.ptx | try
try.ptx:5:32: error: the sm_90 module try.ptx is not available on sm_80 (from "inject") [needs-target]
    .visible .func (.param .b32 r) slow(.param .b32 x)
                                   ^~~~
  help: the nearest target that has it is sm_90, from PTX 7.8; --split can give it to one kernel alone
[1]
$ echo '{"inject": ["try.ptx"], "target": "sm_90"}' >raise.json && changes raise | grep -E 'version|target'
- .version 7.0
- .target sm_80
+ .version 7.8
+ .target sm_90

# Twice is once; --diff is the same change; check sees it until it is made; CRLF stays; pipes work.
$ sed 's/$/\r/' m.ptx >crlf.ptx
$ for name in $CASES; do
>   ptxpost apply -p $name.json m.ptx -o once.ptx
>   ptxpost apply -p $name.json once.ptx | cmp -s - once.ptx || echo "$name: changes again"
>   cp m.ptx patched.ptx && ptxpost apply -p $name.json --diff patched.ptx | patch -s patched.ptx
>   cmp -s patched.ptx once.ptx || echo "$name: the diff differs"
>   ptxpost check -p $name.json m.ptx 2>&1 | grep -q policy-drift || echo "$name: no drift"
>   ptxpost check --strict -p $name.json once.ptx 2>/dev/null || echo "$name: drift"
>   cat crlf.ptx | ptxpost apply -p $name.json | cat >piped.ptx
>   sed 's/$/\r/' once.ptx | cmp -s - piped.ptx || echo "$name: CRLF differs"
>   echo checked
> done | uniq -c | sed 's/^ *//'
16 checked
$ ptxpost check -p replace.json m.ptx
m.ptx:9:1: error: found the module's 'slow', but the policy wants 'slow' as in replace.ptx (from "inject") [policy-drift]
    .func (.param .b32 r) slow(.param .b32 x)
    ^~~~~
  help: run 'ptxpost apply -i' with the same policy
ptxpost: checked 1 kernel in 1 file: 1 error, 0 warnings
[1]
$ ptxpost apply -v -p mutual.json m.ptx -o result.ptx
m.ptx:7: added a declaration of 'even' as in mutual.ptx ("inject")
m.ptx:7: added 'odd' as in mutual.ptx ("inject")
m.ptx:7: added 'even' as in mutual.ptx ("inject")
m.ptx:9: the module's 'slow' -> 'slow' as in mutual.ptx ("inject")
$ { printf '\357\273\277'; sed 's/$/\r/' replace.ptx; } | try && ptxpost apply -p replace.json m.ptx | cmp - result.ptx

# Blocks in a source file. Paths are relative to the policy.
$ mkdir src && cat >src/k.cu <<'EOF'
> extern "C" __device__ int declared(int); /* " */
> #if 0
> #pragma INJECT_PTX_BEGIN
> .func (.param .b32 r) declared(.param .b32 x) { call second; ret; }
> #pragma INJECT_PTX_END
>   #  pragma INJECT_PTX_BEGIN // another
> .func second() { ret; }
> #pragma INJECT_PTX_END
> #endif
> EOF
$ echo '{"inject": ["k.cu"]}' >src/p.json && changes src/p
5c5,7
- .extern .func (.param .b32 r) declared(.param .b32 x);
+ .func second() { ret; }
+
+ .func (.param .b32 r) declared(.param .b32 x) { call second; ret; }
$ cp src/k.cu src/notes.txt && echo '{"inject": ["notes.txt"]}' >src/notes.json && changes src/notes | grep -c second
2
$ cp src/k.cu good.cu && edited() { sed "$1" good.cu >src/k.cu && ptxpost apply -p src/p.json m.ptx -o result.ptx; }
$ edited 's/second() { ret/second() { .reg .pred %p; elect.sync _|%p, 1; ret/'
src/k.cu:7:33: error: elect.sync is not available on sm_80 (from "inject") [needs-target]
    .func second() { .reg .pred %p; elect.sync _|%p, 1; ret; }
                                    ^~~~~~~~~~
  help: the nearest target that has it is sm_90, from PTX 8.0; --split can give it to one kernel alone
[1]
$ edited 8d
ptxpost: src/k.cu:6: this block has no #pragma INJECT_PTX_END
[2]
$ edited 5d
ptxpost: src/k.cu:5: #pragma INJECT_PTX_BEGIN inside a block; end the one before it
[2]
$ edited 3d
ptxpost: src/k.cu:4: #pragma INJECT_PTX_END without INJECT_PTX_BEGIN
[2]
$ edited /pragma/d
ptxpost: src/k.cu: there is no PTX to inject; put it between the lines #pragma INJECT_PTX_BEGIN and #pragma INJECT_PTX_END, or in a .ptx file
[2]
$ edited '4d; 7d'
ptxpost: src/k.cu: there is no function or variable to inject
[2]
$ rm src/k.cu && ptxpost apply -p src/p.json m.ptx -o result.ptx
ptxpost: cannot read 'src/k.cu': No such file or directory
[2]

# Signatures must agree in number, size and alignment, for kernels too.
$ echo '.entry k(.param .u64 out, .param .u64 n) { ret; }' | try
try.ptx:1:8: error: this is '.entry k(.param .u64, .param .u64)', but m.ptx:15 has '.entry k(.param .u64, .param .u32)' [inject-mismatch]
    .entry k(.param .u64 out, .param .u64 n) { ret; }
           ^
  help: make them agree in number, size and alignment; nvcc may change the signature of a function that the source defines
[1]
$ errors() { try "$@" 2>&1 | sed '/^  /d'; }
$ echo '.entry k(.param .u64 out) { ret; }' | errors
try.ptx:1:8: error: this is '.entry k(.param .u64)', but m.ptx:15 has '.entry k(.param .u64, .param .u32)' [inject-mismatch]
$ echo '.entry k(.param .align 4 .b8 out[8], .param .u32 n) { ret; }' | errors
try.ptx:1:8: error: this is '.entry k(.param .align 4 .b8[8], .param .u32)', but m.ptx:15 has '.entry k(.param .u64, .param .u32)' [inject-mismatch]
$ echo '.entry k(.param .align 8 .b8 out[8], .param .u32 n) { ret; }' | errors
$ echo '.func k(.param .u64 out, .param .u32 n) { ret; }' | errors
try.ptx:1:7: error: this is '.func k(.param .u64, .param .u32)', but m.ptx:15 has '.entry k(.param .u64, .param .u32)' [inject-mismatch]
$ echo '.func declared(.param .b32 x) { ret; }' | errors
try.ptx:1:7: error: this is '.func declared(.param .b32)', but m.ptx:5 has '.func (.param .b32) declared(.param .b32)' [inject-mismatch]
$ echo '.func (.reg .b32 r) slow(.reg .b32 x) { ret; }' | errors
try.ptx:1:21: error: this is '.func (.reg .b32) slow(.reg .b32)', but m.ptx:9 has '.func (.param .b32) slow(.param .b32)' [inject-mismatch]
$ echo '.global .v2 .b32 limit;' | errors
try.ptx:1:18: error: this is '.global .v2 .b32 limit', but m.ptx:7 has '.global .b32 limit' [inject-mismatch]
$ echo '.global .align 1 .b8 limit[4];' | errors
try.ptx:1:22: error: this is '.global .b8[4] limit', but m.ptx:7 has '.global .b32 limit' [inject-mismatch]
$ echo '.global .align 16 .b8 limit[4];' | errors
$ echo '.global .attribute(.managed) .b32 limit;' | errors
try.ptx:1:35: error: this is '.global .attribute(.managed) .b32 limit', but m.ptx:7 has '.global .b32 limit' [inject-mismatch]
$ echo '.func limit() { ret; }' | errors
try.ptx:1:7: error: this is '.func limit()', but m.ptx:7 has '.global .b32 limit' [inject-mismatch]
$ sed 's/limit = 1;/limit = 1, other;/' m.ptx >list.ptx && errors list.ptx <variable.ptx
list.ptx:7:32: error: 'limit' shares its declaration with other variables [inject-mismatch]
$ printf '.global .u64 p = late;\n.func (.param .b32 r) slow(.param .b32 x) { st.global.u64 [p], 0; ret; }' | errors
try.ptx:1:14: error: the initialiser of 'p' names something that the module declares only after it is needed [inject-mismatch]

# Other faults point into the injected file.
$ echo '.func (.param .b32 r) slow(.param .b32 x) { call nowhere; ret; }' | try
try.ptx:1:50: error: neither the module nor an injected file declares this function [undefined-function]
    .func (.param .b32 r) slow(.param .b32 x) { call nowhere; ret; }
                                                     ^~~~~~~
  help: define it, or declare it .extern, in the injected file
[1]
$ echo '.func (.param .b32 r) slow(.param .b32 x) .maxnreg 3 { ret; }' | errors
try.ptx:1:43: error: .maxnreg is not allowed on a .func [syntax]
$ echo '.func (.param .b32 r) slow(.param .b32 x) { ret;' | errors
try.ptx:2:1: error: expected '}' to close * \[syntax] (glob)
$ cat fill.ptx fill.ptx | errors
try.ptx:2:23: error: 'declared' is already defined on line 1 [redefinition]
$ echo '{"inject": ["fill.ptx", "crossed.ptx"]}' >two.json && ptxpost apply -p two.json m.ptx -o result.ptx 2>&1 | head -n 1
crossed.ptx:1:23: error: 'declared' is already injected by fill.ptx [redefinition]
$ echo '.global .b32 a, b;' | errors
try.ptx:1:17: error: several injected variables in one declaration [inject-mismatch]
$ echo '.pragma "nounroll";' | errors
try.ptx:1:9: error: only functions and variables can be injected [inject-mismatch]

# A clone that is still called would bypass the replacement.
$ sed 's/^.global .align 4 .b32 late;/.func slow$1() { ret; }/' m.ptx >unused-clone.ptx
$ errors unused-clone.ptx <replace.ptx
$ sed 's/slow/slow$1/' m.ptx >clone.ptx && try clone.ptx <replace.ptx
clone.ptx:9:23: error: this clone would go on being called instead of the injected 'slow' [inject-clone]
    .func (.param .b32 r) slow$1(.param .b32 x)
                          ^~~~~~
  help: only declare the function in the source (extern "C" __device__), and let the policy supply it
[1]
$ sed 's/^.func.* slow(.*/.func slow$1() { ret; }\n&/; s/st.param.b32 \[r\], 0;/call slow$1;/; /^.global/,$s/call slow$1;//' m.ptx >inner-clone.ptx
$ grep -c 'slow\$1' inner-clone.ptx
2
$ errors inner-clone.ptx <replace.ptx

# A definition that no module in the run has or uses is left out, and reported.
$ echo '.func inlined() { ret; }' | try && cmp m.ptx result.ptx
try.ptx:1:7: warning: no module has or uses 'inlined', so it was not injected [unmatched-rule]
    .func inlined() { ret; }
          ^~~~~~~
  help: the compiler may have inlined it; in the source, only declare it, as extern "C" __device__
$ ptxpost apply --strict -p try.json m.ptx -o strict.ptx 2>/dev/null
[1]
$ cp "$DATA/generated/nvcc_basic_sm75.ptx" without.ptx && cp m.ptx with.ptx
$ ptxpost apply --strict -i -p replace.json without.ptx with.ptx && cmp without.ptx "$DATA/generated/nvcc_basic_sm75.ptx"
$ grep -c fast with.ptx
1

# An inherited linkage counts toward the version.
$ printf '.version 9.0\n.target sm_90\n.weak .func f { ret; }\n' >weak.ptx
$ echo '.func f() { trap; }' >plain.ptx
$ echo '{"target": "sm_20", "version": "lowest", "inject": "plain.ptx"}' >weak.json
$ ptxpost apply -p weak.json weak.ptx
.version 3.1
.target sm_20
.weak .func f() { trap; }

# The source lacks extern "C". Another function whose name only holds the same word is no namesake.
$ echo '{"inject": "plain.ptx", "lint": {"unmatched-rule": "off"}}' >plain.json
$ printf '.version 8.0\n.target sm_90\n.extern .func _Z1fv();\n' | ptxpost apply -p plain.json -o /dev/null
plain.ptx:1:7: warning: 'f' is not injected: the module's symbol for it is _Z1fv [inject-mangled]
    .func f() { trap; }
          ^
  help: declare the function extern "C" in the source, or give the injected one the mangled name
$ printf '.version 8.0\n.target sm_90\n.extern .func _Z2ffv();\n' | ptxpost apply -p plain.json -o /dev/null

# Compilers name string literals alike in every module, and each keeps its own.
$ printf '%s\n' '.global .b8 $str[1] = {1};' '.func f() { .reg .b64 a; mov.u64 a, $str; ret; }' >text.ptx
$ echo '{"inject": "text.ptx"}' >text.json
$ printf '%s\n' '.version 8.0' '.target sm_90' '.extern .func f();' '.global .b8 $str[1] = {2};' |
>   ptxpost apply -p text.json
.version 8.0
.target sm_90

.global .b8 $str$injected1[1] = {1};
.func f() { .reg .b64 a; mov.u64 a, $str$injected1; ret; }
.global .b8 $str[1] = {2};
$ ptxpost apply -p text.json weak.ptx -o text.ptx
ptxpost: the output would replace the injected file 'text.ptx'; write it somewhere else
[2]
