# How directives and pragmas are written. "changes" and "result" also check that a pipe gives the
# same bytes, that a second run changes nothing, and that check -p and --diff agree.
$ . "$ROOT/tests/cli/prelude.sh"

# New directives get lines of their own, just above the brace.
$ rule '"maxnreg": 64, "maxntid": [16, 8, 2], "minnctapersm": 2, "maxclusterrank": 4'
$ module | result
.version 8.0
.target sm_90
.visible .entry k()
.maxntid 16, 8, 2
.minnctapersm 2
.maxnreg 64
.maxclusterrank 4
{
  ret;
}

$ rule '"reqntid": 128, "reqnctapercluster": [2, 1], "explicitcluster": true, "blocksareclusters": true'
$ module | changes
- .version 8.0
+ .version 9.0
+ .reqntid 128
+ .reqnctapercluster 2, 1
+ .explicitcluster
+ .blocksareclusters

# Overriding changes only the operands.
$ rule '"maxnreg": 40, "maxntid": 128, "minnctapersm": 3, "maxclusterrank": 2'
$ module '.maxnreg   32' '.maxntid 16, 16, 1' '.minnctapersm 1' '.maxclusterrank 8' | changes
- .maxnreg   32
- .maxntid 16, 16, 1
- .minnctapersm 1
- .maxclusterrank 8
+ .maxnreg   40
+ .maxntid 128
+ .minnctapersm 3
+ .maxclusterrank 2

$ rule '"reqntid": [8, 8], "reqnctapercluster": 4, "allow": ["loosened-bound"]'
$ module '.reqntid 32' '.reqnctapercluster 2, 1, 1' | changes
- .reqntid 32
- .reqnctapercluster 2, 1, 1
+ .reqntid 8, 8
+ .reqnctapercluster 4

# Removing takes the whole line.
$ rule '"maxnreg": null, "maxntid": null, "minnctapersm": null, "maxclusterrank": null'
$ module '.maxnreg 32' '	.maxntid 1024' '.minnctapersm 1  ' '.maxclusterrank 16' | result
.version 8.0
.target sm_90
.visible .entry k()
{
  ret;
}

$ rule '"reqntid": null, "reqnctapercluster": null, "explicitcluster": false, "blocksareclusters": null, "allow": "loosened-bound"'
$ { header 9.0 sm_90; kernel k '.reqntid 32' '.reqnctapercluster 2' .explicitcluster .blocksareclusters; } | changes
- .reqntid 32
- .reqnctapercluster 2
- .explicitcluster
- .blocksareclusters

# A value that is already right keeps its spelling; removing what is absent changes nothing.
$ rule '"maxnreg": 32, "maxntid": 256, "minnctapersm": null, "explicitcluster": false'
$ module '.maxnreg 0x20' '.maxntid 256, 1, 1' | changes
$ module '.maxnreg 040' '.maxntid 256U' | changes
$ module '.maxnreg WARP_SZ' '.maxntid 0b100000000' | changes

# One thread bound may take the place of the other, but they cannot stand together.
$ rule '"reqntid": [16, 16], "maxntid": null'
$ module '.maxntid 256' | changes
- .maxntid 256
+ .reqntid 16, 16
$ module '.maxntid 256' '.reqntid 16, 16' | changes
- .maxntid 256
$ rule '"reqntid": 256'
$ module '.maxntid 256' | changes
m.ptx:3:17: error: kernel 'k': .maxntid and .reqntid cannot both be given (from kernels[0]) [conflicting-directives]
  help: remove one, for instance with "maxntid": null in a policy rule
[1]

# All copies of a repeated directive give way, even one that ptxas would refuse.
$ rule '"maxnreg": 48'
$ module '.maxnreg 0' '.maxntid 64' '.maxnreg 64' '.maxnreg 32' | result
.version 8.0
.target sm_90
.visible .entry k()
.maxntid 64
.maxnreg 48
{
  ret;
}
$ module '.maxnreg 32' '.maxnreg 48' | changes
- .maxnreg 32
$ rule '"maxnreg": null'
$ module '.maxnreg 32' '.maxnreg 48 .maxnreg 64' | changes
- .maxnreg 32
- .maxnreg 48 .maxnreg 64
+ 

# Comments stay: after a directive, inside one, and around the brace.
$ rule '"maxnreg": 48, "maxntid": 64, "minnctapersm": null'
$ module '.maxnreg /* was */ 32 // tuned' '.minnctapersm 2 // two' '.maxntid 16, /* y */ 16' | changes
- .maxnreg /* was */ 32 // tuned
- .minnctapersm 2 // two
- .maxntid 16, /* y */ 16
+ .maxnreg /* was */ 48 // tuned
+ // two
+ .maxntid 64 /* y */
$ module '.minnctapersm // how many' '  2 /* after */' | changes
- .minnctapersm // how many
- 2 /* after */
+ // how many
+ /* after */
+ .maxntid 64
+ .maxnreg 48
$ header 8.0 sm_90 '.entry a() // a {' '{ ret; }' '.entry b() /* { */ { // open' 'ret; }' | result
.version 8.0
.target sm_90
.entry a() // a {
.maxntid 64
.maxnreg 48
{ ret; }
.entry b() /* { */
.maxntid 64
.maxnreg 48
{ // open
ret; }

# Glued tokens: "32.maxntid" would be a float, so a space goes in.
$ rule '"maxnreg": 32'
$ header 8.0 sm_90 '.visible.entry k().maxnreg 0x40.maxntid 64{ret;}' '.entry j{ret;}' | result
.version 8.0
.target sm_90
.visible.entry k().maxnreg 32 .maxntid 64{ret;}
.entry j
.maxnreg 32
{ret;}
$ rule '"maxnreg": null'
$ header 8.0 sm_90 '.entry k().maxntid 64 .maxnreg 0x40.minnctapersm 1{ret;}' '.entry j.maxnreg 32{ret;}' | changes
- .entry k().maxntid 64 .maxnreg 0x40.minnctapersm 1{ret;}
- .entry j.maxnreg 32{ret;}
+ .entry k().maxntid 64 .minnctapersm 1{ret;}
+ .entry j{ret;}

# A module on one line, with no line end.
$ policy '{"target": "sm_86", "kernels": [{"match": "*", "maxnreg": 32}]}'
$ printf '.version 7.0 .target sm_80 .entry a() { ret; } .entry b() .maxnreg 64 { ret; }' | result; echo '<end>'
.version 7.1 .target sm_86 .entry a()
.maxnreg 32
{ ret; } .entry b() .maxnreg 32 { ret; }<end>

# Inserted lines use the file's line ending.
$ rule '"maxnreg": 32, "minnctapersm": null, "pragma": ["nounroll", "enable_smem_spilling"]'
$ module '.minnctapersm 1' | sed 's/$/\r/' | result
.version 8.7^M
.target sm_90^M
.visible .entry k()^M
.maxnreg 32^M
.pragma "nounroll";^M
{^M
^I.pragma "enable_smem_spilling";^M
  ret;^M
}^M
$ module '.minnctapersm 1' | tr '\n' '\r' | result; echo
.version 8.7^M.target sm_90^M.visible .entry k()^M.maxnreg 32^M.pragma "nounroll";^M{^M^I.pragma "enable_smem_spilling";^M  ret;^M}^M

# A byte order mark and trailing NULs are dropped, even by an empty policy.
$ policy '{}'
$ { printf '\357\273\277'; header 8.0 sm_90; printf '\0\0\0'; } | result
.version 8.0
.target sm_90
$ ptxpost apply -v m.ptx -o /dev/null
m.ptx:1: removed byte order mark (ptxas refuses it)
m.ptx:3: removed trailing NUL (ptxas refuses it)

# A NUL in the middle is not: ptxas 12 would lose what follows.
$ { module; printf '\0'; kernel j; } | changes
m.ptx:7:1: error: a NUL byte inside the module [stray-bytes]
  help: remove it: ptxas 13 refuses it, and ptxas 12 silently ignores all that follows
[1]

# Everything else is copied.
$ printf '# 1 "a.cu"\n\f.version\t8.0 \r\n.target sm_90\032\n\n\n/* */.entry k ( ) {ret ;}// end' | changes

# Declarations, functions and lookalikes in comments and strings get nothing.
$ rule '"maxnreg": 32'
$ changes <<'END'
> .version 8.0
> .target sm_90
> .address_size 64
> .file 1 ".entry in_string() {"
> // .entry in_comment() {
> /* .entry in_block()
> { */
> .extern .entry elsewhere(.param .u32 a);
> .visible .entry later();
> .global .u32 table[2][2] = {{1, 2}, {3, 4}};
> .func helper()
> { ret; }
> .visible .entry later() { { /* } */ ret; } }
> END
- .visible .entry later() { { /* } */ ret; } }
+ .visible .entry later()
+ .maxnreg 32
+ { { /* } */ ret; } }

# Each pragma goes where ptxas requires it, once.
$ rule '"pragma": ["nounroll", "enable_smem_spilling", "frequency 4"]'
$ module | result
.version 9.0
.target sm_90
.visible .entry k()
.pragma "nounroll";
{
^I.pragma "enable_smem_spilling";
^I.pragma "frequency 4";
  ret;
}
$ header 9.0 sm_90 '.entry k()' '{ // body' '  ret;' '}' '.entry j() {ret;}' | result
.version 9.0
.target sm_90
.entry k()
.pragma "nounroll";
{ // body
^I.pragma "enable_smem_spilling";
^I.pragma "frequency 4";
  ret;
}
.entry j()
.pragma "nounroll";
{
^I.pragma "enable_smem_spilling";
^I.pragma "frequency 4";ret;}

# One that a kernel has is not added again; the next kernel still gets it.
$ rule '"pragma": ["nounroll", "enable_smem_spilling"]'
$ header 8.7 sm_90 '.entry k() .pragma "nounroll"; {' '.pragma "enable_smem_spilling"; ret; }' '.entry j()' '{' 'ret; }' | changes
+ .pragma "nounroll";
+ 	.pragma "enable_smem_spilling";

# In a body, "nounroll" is about one loop, so it does not count.
$ rule '"pragma": "nounroll"'
$ { header 8.0 sm_90; code k '.pragma "nounroll";'; } | changes
+ .pragma "nounroll";

# A later, empty list takes back an earlier rule's.
$ rules '{"match": "*", "pragma": ["nounroll"]}, {"match": "k", "pragma": []}'
$ module | changes

# A pragma that the kernel cannot have is refused.
$ rule '"pragma": ["enable_smem_spilling"]'
$ { header 8.7 sm_90 '.extern .shared .b8 dynamic[];'; code k 'ld.shared.b32 r, [dynamic];'; } | changes
m.ptx:4:17: error: kernel 'k': "enable_smem_spilling" is not allowed in a kernel that uses dynamic shared memory (from kernels[0]) [invalid-pragma]
  help: leave the pragma out for this kernel
[1]
$ { header 8.7 sm_90 '.extern .shared .b8 dynamic[];'; kernel k; } | changes
+ 	.pragma "enable_smem_spilling";
$ { header 8.7 'sm_90, debug' '.section .debug_info {}' '.section .debug_abbrev {}'; kernel k; } | changes
m.ptx:5:17: error: kernel 'k': "enable_smem_spilling" is not allowed with the debug option (from kernels[0]) [invalid-pragma]
  help: leave the pragma out of debug builds
[1]
$ { header 8.7 sm_70; kernel k; } | changes
m.ptx:3:17: error: kernel 'k': enable_smem_spilling is not available on sm_70 (from kernels[0]) [needs-target]
  help: the nearest target that has it is sm_75, from PTX 8.7; "when" limits a rule to such targets
[1]

# Target options are kept, except one that the new target forbids.
$ policy '{"target": "sm_80"}'
$ header 7.0 'sm_50 , texmode_independent // OpenCL' | changes
- .target sm_50 , texmode_independent // OpenCL
+ .target sm_80 , texmode_independent // OpenCL
$ header 2.0 'sm_12, map_f64_to_f32, texmode_independent' | changes
- .version 2.0
- .target sm_12, map_f64_to_f32, texmode_independent
+ .version 7.0
+ .target sm_80, texmode_independent
$ header 7.0 compute_75 | changes
- .target compute_75
+ .target sm_80
$ header 7.0 compute_80 | changes

# Every architecture is replaced: in a list, on a second line, and inside a body.
$ header 7.0 'sm_50, sm_60' '.target sm_75' | changes
- .target sm_50, sm_60
- .target sm_75
+ .target sm_80, sm_80
+ .target sm_80
$ { header 7.0 sm_60; code k '.target sm_75'; } | changes
- .target sm_60
+ .target sm_80
- .target sm_75
+ .target sm_80

# "debug": false removes the option, and nothing that is spelt like it.
$ policy '{"debug": false}'
$ { header 8.0 'sm_90, debug // debug' '.global .u32 debug;'; code k 'ld.global.u32 r, [debug];'; } | changes
- .target sm_90, debug // debug
+ .target sm_90 // debug
$ header 8.0 'sm_90, debug, texmode_independent' | changes
- .target sm_90, debug, texmode_independent
+ .target sm_90, texmode_independent
$ header 8.0 sm_90 '.target debug' '.address_size 64' | changes
- .target debug
$ header 8.0 sm_90 '.target debug, texmode_unified' | changes
- .target debug, texmode_unified
+ .target  texmode_unified
$ policy '{"debug": true}'
$ module | changes

# If the kernels that are given a target agree, the others follow.
$ { header 7.0 sm_80; kernel a; kernel b '.maxntid 256' '.minnctapersm 2'; } >two.ptx
$ rules '{"match": "b", "target": "sm_90a"}'
$ changes <two.ptx
- .version 7.0
- .target sm_80
+ .version 8.0
+ .target sm_90a
$ policy '{"target": "sm_86", "kernels": [{"match": "*", "target": "sm_89"}]}'
$ changes <two.ptx
- .version 7.0
- .target sm_80
+ .version 7.8
+ .target sm_89
$ policy '{"target": "sm_86", "kernels": [{"match": "b", "target": "sm_89"}]}'
$ changes <two.ptx
m.ptx:7:17: error: kernel 'b': its target is sm_89, but 'a' gets sm_86 from "target", and a module has only one (from kernels[0]) [mixed-targets]
  help: use 'ptxpost apply --split DIR' to write one module for each target
[1]

# The validator sees the result: a good module may become a bad one, and a bad one good.
$ rule '"maxclusterrank": 2'
$ changes <two.ptx
m.ptx:3:17: error: kernel 'a': .maxclusterrank is not available on sm_80 (from kernels[0]) [needs-target]
  help: the nearest target that has it is sm_90, from PTX 7.8; "when" limits a rule to such targets
[1]
$ rule '"maxnreg": 32'
$ module '.maxnreg 0' | changes
- .maxnreg 0
+ .maxnreg 32

# One-off flags act as a last rule.
$ ptxpost apply two.ptx --diff --target sm_86 --maxnreg 40 --maxntid 16,8 --minnctapersm null
--- two.ptx
+++ two.ptx
@@ -1,12 +1,14 @@
-.version 7.0
-.target sm_80
+.version 7.1
+.target sm_86
 .visible .entry a()
+.maxntid 16, 8
+.maxnreg 40
 {
   ret;
 }
 .visible .entry b()
-.maxntid 256
-.minnctapersm 2
+.maxntid 16, 8
+.maxnreg 40
 {
   ret;
 }
$ ptxpost apply -p p.json two.ptx --kernel b --maxnreg=64 | grep -E 'entry|maxnreg'
.visible .entry a()
.maxnreg 32
.visible .entry b()
.maxnreg 64
$ ptxpost apply two.ptx --kernel typo --kernel a --maxnreg 32 -o out.ptx
<command line>:1:1: warning: --kernel "typo" matched no kernel [unmatched-rule]
  help: see the names with 'ptxpost list'
$ ptxpost apply two.ptx --kernel a --kernel 'b*' --maxntid 8x4x2 | grep maxntid
.maxntid 8, 4, 2
.maxntid 8, 4, 2
$ ptxpost apply two.ptx --kernel a --target sm_89 | head -n 2
.version 7.8
.target sm_89
$ rules '{"match": "a", "target": "sm_89"}, {"match": "b", "target": "sm_90"}'
$ ptxpost apply -p p.json two.ptx --target sm_86 | head -n 2
.version 7.1
.target sm_86
$ brief apply two.ptx --kernel aa --maxnreg 32 -o /dev/null
<command line>:1:1: warning: --kernel "aa" matched no kernel [unmatched-rule]

# -v lists each change once, with the rule behind it, however often the module is read.
$ policy '{"version": "lowest", "debug": false, "kernels": [
>   {"match": "*", "maxnreg": 32, "pragma": ["nounroll"]},
>   {"match": "b", "target": "sm_90", "maxntid": 128, "minnctapersm": null}]}'
$ sed 's/sm_80/&, debug/' two.ptx | ptxpost apply -v -p p.json --kernel a --maxnreg 64 | cat >out.ptx
<stdin>:1: .version 7.0 -> .version 7.8 ("version")
<stdin>:2: .target sm_80 -> .target sm_90 (kernels[1])
<stdin>:2: removed debug ("debug")
<stdin>:3: a: added .maxnreg 64 (the command line)
<stdin>:3: a: added .pragma "nounroll" (kernels[0])
<stdin>:8: b: .maxntid 256 -> .maxntid 128 (kernels[1])
<stdin>:9: b: removed .minnctapersm 2 (kernels[1])
<stdin>:7: b: added .maxnreg 32 (kernels[0])
<stdin>:7: b: added .pragma "nounroll" (kernels[0])
$ ptxpost apply -v -p p.json --kernel a --maxnreg 64 out.ptx -o /dev/null
