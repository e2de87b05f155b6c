# What the messages say about broken modules, and that checking goes on after an error.
$ . "$ROOT/tests/cli/prelude.sh"
$ items() { header 8.0 sm_90 "$@" | lint; }
$ statements() { { header 8.0 sm_90; code k "$@"; } | lint; }

# Input that is not PTX gets one message that says what it is.
$ lint </dev/null
1:1: error: the input is empty [not-ptx]
  help: if it comes from a pipe, the program before ptxpost has probably failed
[1]
$ echo '// nothing' | lint
1:1: error: the input is empty but for comments [not-ptx]
  help: if it comes from a pipe, the program before ptxpost has probably failed
[1]
$ lint <"$DATA/generated/src/annotated.ll"
1:1: error: the input is LLVM IR, not PTX [not-ptx]
  help: compile it first: llc -mtriple=nvptx64
[1]
$ lint <"$DATA/generated/src/basic.cu"
1:1: error: the input is CUDA source, not PTX [not-ptx]
  help: compile it first: nvcc -ptx
[1]
$ printf '\177ELF\2\1\1\0\0' | brief apply
<stdin>:1:1: error: the input is an ELF file, such as a cubin or an object, not PTX [not-ptx]

#error ptxpost failed, so this module is incomplete
[1]
$ printf 'BC\300\336\0' | lint
1:1: error: the input is LLVM bitcode, not PTX [not-ptx]
  help: compile it first: llc -mtriple=nvptx64
[1]
$ printf '\120\355\125\272\1\0' | brief apply
<stdin>:1:1: error: the input is a fatbin, not PTX [not-ptx]

#error ptxpost failed, so this module is incomplete
[1]
$ printf '.\0v\0e\0r\0' | lint
1:1: error: the input is UTF-16 text, not PTX [not-ptx]
  help: save it as ASCII or UTF-8
[1]
$ printf '\033[32m.version\033[0m 8.0' | lint
1:1: error: the input is text with a terminal's colour codes, not PTX [not-ptx]
  help: write it to a file without colours
[1]
$ printf '\37\213\10\0' | lint
1:1: error: the input is gzip data, not PTX [not-ptx]
  help: unpack it first
[1]
$ printf '\377\376.\0v\0' | lint
1:1: error: the input is UTF-16 text, not PTX [not-ptx]
  help: save it as ASCII or UTF-8; PowerShell's > writes UTF-16
[1]
$ printf '\t.text\n\t.file\t"a.ll"\n\t.globl\tf\nf:\n\tretq\n' | lint
1:1: error: the input is host assembly, such as x86, not PTX [not-ptx]
  help: give llc -mtriple=nvptx64
[1]
$ printf '\t.file\t"a.c"\n\t.text\nf:\n\tret\n' | lint
1:1: error: the input is host assembly, such as x86, not PTX [not-ptx]
  help: give llc -mtriple=nvptx64
[1]
$ echo '{"target": "sm_86"}' | lint
1:1: error: the input is JSON, not PTX [not-ptx]
  help: name a policy with -p
[1]
$ { printf '\nFatbin ptx code:\n================\narch = sm_90\n\n'; module; } | lint
1:1: error: the input is a cuobjdump listing, which may hold several modules, not PTX [not-ptx]
  help: write one file for each with cuobjdump -xptx all
[1]
$ { module; module; } | lint
7:1: error: a second module starts here [not-ptx]
  help: keep one module in each file; cuobjdump -xptx all writes them that way
[1]

# The module header.
$ lines '.target sm_90' | lint
1:1: error: the module does not start with .version [module-header]
  help: start the module with .version, .target and .address_size, in that order
[1]
$ lines '.version 8.0' '.entry k() { ret; }' | lint
2:1: error: expected .target after .version [module-header]
  help: start the module with .version, .target and .address_size, in that order
[1]
$ header 8 sm_90 | lint
1:10: error: expected a version such as 8.0 right after .version [module-header]
  help: write the major and the minor number, on the same line: '.version 8.0'
[1]
$ header '8.0;' 'sm_90;' | lint
1:13: error: expected a directive, found ';' [syntax]
  help: remove the ';': only instructions, declarations and .pragma end in one
2:14: error: expected a directive, found ';' [syntax]
  help: remove the ';': only instructions, declarations and .pragma end in one
[1]
$ header 8.0 SM_90 | lint
2:9: error: unknown target 'SM_90' [module-header]
  help: did you mean sm_90?
[1]
$ header 8.0 'sm_90, debgu' | lint
2:16: error: unknown target 'debgu' [module-header]
  help: did you mean debug?
[1]
$ header 8.0 'debug, sm_90' '.section .debug_info {}' '.section .debug_abbrev {}' | lint
2:9: error: an option before the architecture [module-header]
  help: put the architecture first, as in '.target sm_80, debug'
[1]
$ header 8.0 'sm_90, texmode_unified, texmode_independent' | lint
2:33: error: a module has only one texturing mode [module-header]
  help: keep one of the two
[1]
$ header 8.0 'sm_90, map_f64_to_f32' | lint
2:16: error: map_f64_to_f32 is not allowed with sm_90 [module-header]
  help: remove the option; a policy that sets "target" does that
[1]
$ { header 7.0 sm_90; kernel k; } | lint
2:9: error: sm_90 needs PTX 7.8, but .version is 7.0 [needs-version]
  help: raise .version to 7.8 (CUDA 11.8); "version": "lowest" in a policy does that
[1]
$ items '.address_size 48'
3:15: error: .address_size must be 32 or 64 [module-header]
  help: write 64
[1]
$ items '.address_size 64' '.target sm_90a'
4:1: error: .target is not allowed at module scope [syntax]
  help: a module has one header, at its start; for a target per kernel, see --split
[1]

# Directives.
$ module '.maxnregs 32' | lint
4:1: error: unknown directive '.maxnregs' [syntax]
  help: did you mean .maxnreg?
[1]
$ module '.MAXNREG 32' | lint
4:1: error: unknown directive '.MAXNREG' [syntax]
  help: did you mean .maxnreg?
[1]
$ module '.maxnreg' | lint
5:1: error: expected an integer, found '{' [syntax]
  help: correct the text at the caret
[1]
$ module '.maxnreg 32u' | lint
4:10: error: expected an integer, found '32u' [syntax]
  help: correct the text at the caret
[1]
$ module '.maxnreg 4294967296' | lint
4:10: error: 4294967296 does not fit in 32 bits [invalid-value]
  help: use a value in the range
[1]
$ module '.maxnreg 32, .maxntid 64' | lint
4:12: error: .maxnreg takes at most 1 number [syntax]
  help: remove what is too much; directives need no comma between them
[1]
$ module '.maxntid 1, 1, 1, 1' | lint
4:17: error: .maxntid takes at most 3 numbers [syntax]
  help: remove what is too much; directives need no comma between them
[1]
$ module '.pragma "nounroll"' | lint
5:1: error: expected ';', found '{' [syntax]
  help: correct the text at the caret
[1]
$ module '.noreturn' | lint
4:1: error: .noreturn is not allowed in a kernel's header [syntax]
  help: it goes between the parameters and the body of a .func
[1]
$ items '.maxnreg 32'
3:1: error: .maxnreg is not allowed at module scope [syntax]
  help: it goes between the parameters and the body of a kernel's definition
[1]
$ items '.extern .entry k() .maxnreg 32;'
3:20: error: .maxnreg on a declaration [syntax]
  help: only the definition takes directives
[1]
$ items '.func f() .maxnreg 32 { ret; }'
3:11: error: .maxnreg is not allowed on a .func [syntax]
  help: it goes between the parameters and the body of a kernel's definition
[1]
$ items '.func f() .noreturn .noreturn { trap; }'
3:11: error: .noreturn may be given only once [syntax]
  help: keep one copy
[1]
$ items '.func (.param .b32 r) f() .noreturn { trap; }'
3:27: error: .noreturn on a function with a result [invalid-declaration]
  help: remove .noreturn or the result
[1]
$ statements '.maxnreg 32'
6:3: error: kernel 'k': .maxnreg is not allowed inside a function [syntax]
  help: it goes between the parameters and the body of a kernel's definition
[1]
$ { header 9.0 sm_90; code k '.pragma "frequency";'; } | lint
6:11: error: kernel 'k': "frequency" needs a number [invalid-pragma]
  help: write it as "frequency 4"
[1]
$ header 9.0 sm_90 '.func f() { .pragma "enable_smem_spilling"; ret; }' '.func g() .abi_preserve 1 { ret; }' '.func h() .abi_preserve_control 12 { ret; }' | lint
3:21: error: "enable_smem_spilling" is allowed only inside the body of a kernel [invalid-pragma]
  help: move or remove the pragma; a policy's "pragma" key puts each where it belongs
4:11: warning: .abi_preserve leaves no registers for the return address [ignored-directive]
  help: use 2 or more
5:11: error: .abi_preserve_control cannot be 12 [invalid-value]
  help: use a value from 0 to 11, or remove the directive
[1]

# Declarations.
$ items '.entry blur.x() { ret; }'
3:12: error: a name cannot hold a dot [syntax]
  help: rename the symbol, as "repair": true in a policy does; '_' and '$' are allowed
[1]
$ items '.entry k(.u32 a) { ret; }'
3:10: error: a declaration needs a state space [syntax]
  help: start it with one, such as .reg or .param
[1]
$ items '.entry k(.param a) { ret; }'
3:17: error: expected a type, found 'a' [syntax]
  help: correct the text at the caret
[1]
$ items '.entry k(.param .u32 a,) { ret; }'
3:24: error: expected a parameter, starting with .param, found ')' [syntax]
  help: correct the text at the caret
[1]
$ items '.entry k(.reg .u32 a) { ret; }'
3:20: error: a kernel's parameter must be in .param space [invalid-declaration]
  help: correct the declaration
[1]
$ items '.visible .weak .func f() { ret; }'
3:10: error: expected .entry, .func or a variable, found '.weak' [syntax]
  help: correct the text at the caret
[1]
$ items '.extern .func f() { ret; }'
3:15: error: 'f' is .extern, and yet has a body [declaration-mismatch]
  help: write .visible to define a function for other modules
[1]
$ items '.extern .global .u32 x;' '.global .u32 x;'
4:14: error: 'x' is declared .extern on line 3 [declaration-mismatch]
  help: make the definition .visible
[1]
$ items '.global .u32 x' '.global .u32 y;'
4:1: error: expected ';', found '.global' [syntax]
  help: correct the text at the caret
[1]
$ items '.global .u32 x[2] = {1, 2;'
3:26: error: expected ',' or '}', found ';' [syntax]
  help: correct the text at the caret
[1]
$ items '.global .u32 x = ;'
3:18: error: expected a value, found ';' [syntax]
  help: correct the text at the caret
[1]
$ items '.global .align 3 .u32 x;'
3:16: error: an alignment must be a power of two [invalid-declaration]
  help: correct the declaration
[1]
$ items '.global .u32 x[];'
3:14: error: an array that is not .extern needs a size or an initialiser [invalid-declaration]
  help: correct the declaration
[1]
$ items '.shared .u32 x = 1;'
3:14: error: only .global and .const variables can have an initialiser [invalid-declaration]
  help: correct the declaration
[1]
$ items '.common .const .u32 x;'
3:21: error: a .common variable must be .global [invalid-declaration]
  help: correct the declaration
[1]
$ items '.global .attribute(.cached) .u32 x;'
3:20: error: expected .managed or .unified, found '.cached' [syntax]
  help: correct the text at the caret
[1]
$ items '.global .samplerref s;'
3:21: error: .samplerref needs texmode_independent [invalid-declaration]
  help: add the option to .target
[1]
$ items '.reg .u32 x;'
3:11: error: a .local or .reg variable at module scope does not exist on sm_90 from PTX 3.0 on [removed-feature]
  help: declare it inside the function that uses it
[1]

# Debug information. llc 14 writes the first.
$ items '.file 1 "dir" "a.c"'
3:15: error: .file takes one name, not a directory and a name [syntax]
  help: llc 14 writes this; 'ptxpost apply' joins the two
[1]
$ items '.file 1 a.c'
3:9: error: expected a file name in quotes, found 'a' [syntax]
  help: correct the text at the caret
[1]
$ items '.section { }'
3:10: error: expected a section name such as .debug_info, found '{' [syntax]
  help: correct the text at the caret
[1]
$ items '.section .debug_info { .b8 1; }'
3:29: error: expected numbers and labels, found ';' [syntax]
  help: remove the ';': only instructions, declarations and .pragma end in one
[1]
$ items '.section .debug_info { .b8 1'
4:1: error: expected '}' to close what began on line 3, found the end of the input [syntax]
  help: the file ends too soon; see whether the program that wrote it failed
[1]
$ statements '.file 1 "a.c"'
6:3: error: kernel 'k': .file is not allowed inside a function [syntax]
  help: move or remove it, or look for a missing brace or ';' before it
[1]
$ statements '.loc 1 2 3, function_name 4'
6:29: error: kernel 'k': expected a label, found '4' [syntax]
  help: correct the text at the caret
[1]

# Bodies, comments and strings: a message says where the unclosed thing began.
$ items '.entry k() {' '  { ret;' '}'
6:1: error: kernel 'k': expected '}' to close what began on line 3, found the end of the input [syntax]
  help: the file ends too soon; see whether the program that wrote it failed
[1]
$ items '.entry k() {' '  ret;' '.entry j() { ret; }'
5:1: error: kernel 'k': .entry is not allowed inside a function [syntax]
  help: move or remove it, or look for a missing brace or ';' before it
[1]
$ items '.entry k() { ret }'
3:18: error: kernel 'k': expected ',' or ';', found '}' [syntax]
  help: correct the text at the caret
[1]
$ items '.entry k() { ret; } }'
3:21: error: expected a directive, found '}' [syntax]
  help: correct the text at the caret
[1]
$ items '.entry k() { ret; };'
3:20: error: expected a directive, found ';' [syntax]
  help: remove the ';': only instructions, declarations and .pragma end in one
[1]
$ statements ';'
6:3: error: kernel 'k': expected an instruction, found ';' [syntax]
  help: remove the ';': only instructions, declarations and .pragma end in one
[1]
$ statements '@ ;'
6:5: error: kernel 'k': expected a predicate, found ';' [syntax]
  help: correct the text at the caret
[1]
$ items '/* open' '.entry k() { ret; }'
3:1: error: this comment is never closed [syntax]
  help: end it with */
[1]
$ items '.file 1 "open' '.entry k() { ret; }'
3:9: error: this string is never closed [syntax]
  help: a string ends at the next double quote; PTX has no escapes
[1]
$ items '#include "a.h"'
3:1: error: PTX has no preprocessor [syntax]
  help: only line markers, #line N "file", may start with #; run cpp on the file first
[1]
$ items "$(printf '.entry k() {\v ret; }')"
3:13: error: kernel 'k': a control character (byte 0x0b) outside a comment [stray-bytes]
  help: remove these bytes
[1]

# Rarer forms, each right and then wrong.
$ statements 'L: targets: .branchtargets L;' 'proto: .callprototype (.param .b32 _) _ (.param .b32 _);' '.extern .func g();'
$ statements '.branchtargets L;'
6:3: error: kernel 'k': .branchtargets needs a label before it [syntax]
  help: correct the text at the caret
[1]
$ statements 'L: targets: .branchtargets L }'
6:32: error: kernel 'k': expected ';', found '}' [syntax]
  help: correct the text at the caret
7:3: error: expected a directive, found 'ret' [syntax]
  help: correct the text at the caret
8:1: error: expected a directive, found '}' [syntax]
  help: correct the text at the caret
[1]
$ statements '.extern .global .u32 x;'
6:11: error: kernel 'k': .global is not allowed with a linkage inside a function [syntax]
  help: move or remove it, or look for a missing brace or ';' before it
[1]
$ statements 'mov.b64 {r, r;'
6:16: error: kernel 'k': expected ',' or '}', found ';' [syntax]
  help: correct the text at the caret
[1]
$ statements 'add .s32 r, r, r;' 'mov.b32 r, 0f3F800000;'
$ items '.file 1 "a.c", 1700000000, 42'
$ items '.file 1 "a.c", now'
3:16: error: expected an integer, found 'now' [syntax]
  help: correct the text at the caret
[1]
$ items '.func f() { ret; }' '.func g();' '.alias g, f;' '.global .u32 x<4>;' '.global .u32 x;'
$ items '.extern .func f()' '.func g() { ret; }'
$ items '.func k();' '.entry k() { ret; }'
4:8: error: 'k' differs in kind from its declaration on line 3 [declaration-mismatch]
  help: make the two the same
[1]
$ items '.visible .func f();' '.weak .func f() { ret; }'
4:13: error: 'f' differs in linkage from its declaration on line 3 [declaration-mismatch]
  help: make the two the same
[1]
$ items '.extern .func f(.param .b8 rest[]);'
$ items '.entry k(.param .b8 rest[]) { ret; }'
3:21: error: a kernel's array parameter needs a size [invalid-declaration]
  help: correct the declaration
[1]
$ items '.global .u32 .u32 x;'
3:14: error: expected a name, found '.u32' [syntax]
  help: correct the text at the caret
[1]
$ items '.global .u32 x[n];'
3:16: error: expected an integer, found 'n' [syntax]
  help: correct the text at the caret
[1]
$ items '.global .attribute(.unified(1 2)) .u32 x;'
3:31: error: expected ',', found '2' [syntax]
  help: correct the text at the caret
[1]
$ items '.entry WARP_SZ() { ret; }'
3:8: error: 'WARP_SZ' is a reserved word [syntax]
  help: choose another name
[1]
$ module '.maxnreg 32.maxntid 64' | lint
4:10: error: expected an integer, found '32.' [syntax]
  help: put a space between a number and the directive after it
[1]
$ header 9.0 sm_90 '.func f() .abi_preserve 8 .noreturn { trap; }' | lint
3:27: error: .noreturn cannot come after .abi_preserve [syntax]
  help: put it first
[1]
$ header 8.0 sm_90 '.extern .func f() .abi_preserve 8;' | lint
3:19: error: .abi_preserve needs PTX 9.0, but .version is 8.0 [needs-version]
  help: raise .version to 9.0 (CUDA 13.0); "version": "lowest" in a policy does that
[1]
$ { header 9.2 sm_90; kernel k '.language "cuda c++"'; } | lint
$ { header 9.2 sm_90; kernel k '.language "cobol"'; } | lint
4:11: error: unknown language "cobol" [invalid-value]
  help: use a value in the range
[1]
$ header 1.4 sm_13 '@@DWARF .byte 0x1, 0x2' '.const[1] .u32 x;' '.entry k { ret; }' | lint
$ header 2.2 sm_20 '@@DWARF .byte 0x1' '.const[1] .u32 x;' | lint
3:1: error: @@DWARF does not exist on sm_20 from PTX 2.0 on [removed-feature]
  help: write the debug information as a .section
4:7: error: an explicit constant bank does not exist on sm_20 from PTX 2.2 on [removed-feature]
  help: write .const without a bank
[1]
$ header 8.0 'sm_90,' '.entry k() { ret; }' | lint
3:1: error: expected an architecture such as sm_80, or an option, found '.entry' [syntax]
  help: correct the text at the caret
[1]
$ items '# 12 "a.cu" 1 3' '#line 7 "b.cu"'
$ items '# 12 "a.cu" 13'
3:1: error: PTX has no preprocessor [syntax]
  help: only line markers, #line N "file", may start with #; run cpp on the file first
[1]
$ items ".file 1 'a.c'"
3:9: error: expected a file name in quotes, found ''' [syntax]
  help: correct the text at the caret
[1]
$ { module; printf '// \0\n'; kernel j; } | lint
7:4: error: a NUL byte inside the module [stray-bytes]
  help: remove it: ptxas 13 refuses it, and ptxas 12 silently ignores all that follows
[1]
$ { module; printf '\nFatbin elf code:\n'; } | lint
8:1: error: a second module starts here [not-ptx]
  help: keep one module in each file; cuobjdump -xptx all writes them that way
[1]

# What a variable or a parameter may be.
$ items '.global .pred p;' '.global .v4 .f64 wide;' '.param .u32 x;' '.const .texref t;' '.global .u32 .align 4 y;' '.global .u64 .ptr z;' | grep -v help
3:15: error: a predicate must be in .reg space [invalid-declaration]
4:18: error: a vector cannot be larger than 128 bits [invalid-declaration]
5:13: error: a .param variable cannot be at module scope [invalid-declaration]
6:16: error: a texture, sampler or surface must be .global, at module scope [invalid-declaration]
7:23: error: .align must come before the type [invalid-declaration]
8:19: error: only a kernel's parameter can have .ptr [invalid-declaration]
$ items '.global .v2 .f64 v;' '.global .texref t;' '.global .align 4 .u32 y;'
$ statements '.reg .u32 a[2];' '.global .texref t;' | grep -v help
6:13: error: kernel 'k': an array cannot be in .reg space [invalid-declaration]
7:19: error: kernel 'k': a texture, sampler or surface must be .global, at module scope [invalid-declaration]
$ items '.extern .func a(.shared .u32 x);' '.extern .func b(.param .u64 .ptr x);' '.extern .func c(.param .b8 x[], .param .b8 y);' '.entry d(.param .v2 .u32 x) { ret; }' | grep -v help
3:30: error: a function's parameter must be in .param or .reg space [invalid-declaration]
4:34: error: only a kernel's parameter can have .ptr [invalid-declaration]
5:28: error: only the last parameter can be an array without a size [invalid-declaration]
6:26: error: a vector cannot be in .param space; pass an array of bytes [invalid-declaration]
$ items '.extern .func a(.reg .v2 .u32 x, .param .b8 y[]);'
$ items '.extern .global .u32 x;' '.visible .global .u64 x;'
4:23: error: 'x' has another type or size on line 3 [declaration-mismatch]
  help: make the two the same
[1]
$ items '.extern .global .u32 x;' '.visible .global .u32 x;'

# Aliases.
$ items '.func f() { ret; }' '.alias g, f;'
4:8: error: 'g' cannot be an alias [invalid-declaration]
  help: declare it before this as a .func without a body
[1]
$ items '.func g();' '.alias g, f;'
4:11: error: 'f' cannot have an alias [invalid-declaration]
  help: name another .func of this module that is not .weak
[1]
$ items '.extern .func f();' '.func g();' '.alias g, f;'
5:11: error: 'f' cannot have an alias [invalid-declaration]
  help: name another .func of this module that is not .weak
[1]
$ items '.func f(.param .u32 a) { ret; }' '.func g();' '.alias g, f;'
5:11: error: 'f' and its alias differ in their parameters [declaration-mismatch]
  help: make the two the same
[1]
$ items '.entry f() { ret; }' '.func g();' '.alias g, f;'
5:11: error: 'f' cannot have an alias [invalid-declaration]
  help: name another .func of this module that is not .weak
[1]

# One error does not hide the next.
$ { module '.maxnreg x'; kernel a '.maxntid 0'; echo '.global x;'; kernel b '.maxntid 1' '.reqntid 1'; } | brief check
<stdin>:4:10: error: expected an integer, found 'x' [syntax]
<stdin>:9:1: error: kernel 'a': .maxntid cannot be 0 [invalid-value]
<stdin>:13:9: error: expected a type, found 'x' [syntax]
<stdin>:16:1: error: kernel 'b': .maxntid and .reqntid cannot both be given [conflicting-directives]
[1]

# A module that is cut off anywhere inside an item is an error.
$ header 8.0 sm_90 >head.ptx
$ item='.visible .entry k(.param .u64 .ptr .align 8 p) .maxntid 32, 2 .pragma "nounroll"; { L: @!p bra L; { ret; } }'
$ seq $((${#item} - 1)) | while read -r len; do
>   { cat head.ptx; printf "%.${len}s" "$item"; } | ptxpost apply -o /dev/null 2>/dev/null; echo "status $?"
> done | uniq
status 1

# Lists of targets, attributes and alignments that ptxas refuses.
$ header 8.0 sm_90 '.func f(.param .align 256 .b8 p[8]) { ret; }' '.shared .attribute(.managed) .u32 v;' \
>   '.entry k { L: .branchtargets ; ret; }' | lint
3:31: error: a function's parameter cannot be aligned to more than 128 bytes [invalid-declaration]
  help: correct the declaration
4:35: error: a .managed variable must be .global [invalid-declaration]
  help: correct the declaration
5:30: error: kernel 'k': expected a name, found ';' [syntax]
  help: correct the text at the caret
[1]
$ header 8.0 sm_90 '.extern .func f(.param .align 256 .b8 p[8], .param .v2 .u32 q);' | lint

# A line marker between operands is not taken for a comment.
$ rule '"maxclusterrank": null, "reqnctapercluster": null, "allow": "loosened-bound"'
$ header 8.0 sm_90 '.entry k .reqnctapercluster 2, # 1 "/*"' 1 '{ ret; }' | result
.version 8.0
.target sm_90
.entry k # 1 "/*"

{ ret; }

# A word in a comment is not an operator of the initialiser.
$ header 4.3 sm_50 '.const .u32 v[2] = { // row 3' '(1 + 2) * 3, 2 };' | lint

# A declaration that is spelt as one word is not taken for an instruction the second time.
$ statements '.reg.b32 %a;' '.reg.b32 %b = 1;'
7:12: error: kernel 'k': only .global and .const variables can have an initialiser [invalid-declaration]
  help: correct the declaration
[1]
