# What has only one meaning, and yet some ptxas refuses.
$ . "$ROOT/tests/cli/prelude.sh"

# The two names in llc 14's .file are always joined.
$ policy '{}'
$ header 8.0 sm_90 '.file 1 "/src" "a.c"' '.file 2 "/src/" "b.c"' '.file 3 "" "c.c"' '.file 4 "/src" "/usr/d.h"' \
>   '.file 5 "C:\\src" "D:\\e.h"' '.file 6 "/src"  "f.c", 1, 2' | changes | grep '^[^-]'
+ .file 1 "/src/a.c"
+ .file 2 "/src/b.c"
+ .file 3 "c.c"
+ .file 4 "/usr/d.h"
+ .file 5 "D:\\e.h"
+ .file 6 "/src/f.c", 1, 2
$ lint <m.ptx | head -n 2
3:16: error: .file takes one name, not a directory and a name [syntax]
  help: llc 14 writes this; 'ptxpost apply' joins the two

# The rest needs "repair".
$ policy '{"repair": true}'
$ { module; printf '// caf\303\251\n/* \342\202\254 and \303\251 */\n'; } | changes | grep '^[^-]'
+ // caf?
+ /* ? and ? */
$ ptxpost apply m.ptx 2>/dev/null | cmp - m.ptx

# A dot goes from a name wherever the name is, but stays in a vector's element and in a string.
$ header 8.0 sm_90 '.file 1 "table.1"' '.global .u32 table.1[4];' '.global .u64 first = generic(table.1);' '.func f.cold();' \
>   '.entry k() { .reg .v2 .b32 v; ld.global.u32 v.x, [table.1+4]; call f.cold; }' '.func f.cold() { ret; }' | changes | grep '^[^-]'
+ .global .u32 table_$_1[4];
+ .global .u64 first = generic(table_$_1);
+ .func f_$_cold();
+ .entry k() { .reg .v2 .b32 v; ld.global.u32 v.x, [table_$_1+4]; call f_$_cold; }
+ .func f_$_cold() { ret; }
$ ptxpost apply m.ptx 2>&1 >/dev/null | grep -v '^    ' | head -n 1
m.ptx:4:19: error: expected ';', found '.1' [syntax]
$ header 8.0 sm_90 '.visible .entry k(.param .u32 n.arg) { .reg .b32 r;' 'for.body: ld.param.u32 r, [n.arg]; bra for.body; }' | changes | grep '^[^-]'
+ .visible .entry k(.param .u32 n_$_arg) { .reg .b32 r;
+ for_$_body: ld.param.u32 r, [n_$_arg]; bra for_$_body; }

# A name that the host can see keeps its dot, and so does one whose new spelling is taken.
$ refused() { header 8.0 sm_90 "$@" | ptxpost apply -p p.json 2>&1 >/dev/null | head -n 1; }
$ refused '.visible .global .u32 table.1;'
<stdin>:3:28: error: expected ';', found '.1' [syntax]
$ refused '.entry k.1() { ret; }'
<stdin>:3:9: error: expected a directive or '{', found '.1' [syntax]
$ refused '.global .u32 a.b;' '.global .u32 a_$_b;'
<stdin>:3:15: error: expected ';', found '.b' [syntax]

# A label in the middle of a call moves before it.
$ header 8.0 sm_90 '.func f() { ret; }' '.entry k() {' '	call.uni' 'Ltmp1:' '	f,' '	();' '}' | result | tail -n 6
^ILtmp1:
^Icall.uni

^If,
^I();
}

# Built code cannot be edited.
$ for start in '\177ELF\2\1\1' '!<arch>\n' '\120\355\125\272'; do printf "$start" | ptxpost apply -o out.ptx; done 2>&1 | sed '2d; 4d'
<stdin>:1:1: error: the input is an ELF file, such as a cubin or an object, not PTX [not-ptx]
<stdin>:1:1: error: the input is a static library, not PTX [not-ptx]
<stdin>:1:1: error: the input is a fatbin, not PTX [not-ptx]
  help: built code cannot be edited; apply the policy while it is compiled, with 'ptxpost wrap'

# Repair changes nothing else in real compiler output.
$ for file in "$DATA"/generated/nvcc_*.ptx "$DATA"/generated/triton_*.ptx; do
>   { cat "$file"; printf '// \303\251\n'; } | ptxpost apply -p p.json 2>/dev/null >out.ptx
>   { cat "$file"; echo '// ?'; } | cmp - out.ptx
> done
