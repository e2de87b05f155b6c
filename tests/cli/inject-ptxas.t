# needs: ptxas
$ . "$DATA/inject/cases.sh"
$ for name in $CASES; do
>   ptxpost apply -p $name.json m.ptx -o result.ptx && ptxas -c -arch sm_80 result.ptx -o /dev/null && echo assembled
> done | uniq -c | sed 's/^ *//'
16 assembled

# A filled declaration needs no linker.
$ ptxpost apply -p fill.json m.ptx | ptxas -arch sm_80 - -o /dev/null

# Modules with line information and with debug sections, which name what is in the old bodies.
$ into() {
>   ptxpost apply -p "$1.json" "$DATA/generated/$2.ptx" -o result.ptx 2>&1 | grep -v '^  ' | sed 's|^.*/||'
>   ptxas -arch sm_90 result.ptx -o /dev/null && ptxpost apply --strict -p "$1.json" result.ptx | cmp - result.ptx
>   grep -c injected result.ptx
> }
$ offer saxpy <<'EOF'
> .entry saxpy(.param .u32 n, .param .f32 a, .param .u64 x, .param .u64 y) { ret; /* injected */ }
> EOF
$ offer clampf <<'EOF'
> .func (.param .b32 r) _Z6clampffff(.param .b32 x, .param .b32 low, .param .b32 high) { ret; /* injected */ }
> EOF
$ into saxpy nvcc_lineinfo_sm86
1
$ into saxpy nvcc_debug_sm80
nvcc_debug_sm80.ptx:75:1: warning: the debug sections go on describing the 'saxpy' that is replaced [incomplete-debug-info]
1
$ into clampf nvcc_debug_sm80
nvcc_debug_sm80.ptx:16:1: warning: the debug sections go on describing the '_Z6clampffff' that is replaced [incomplete-debug-info]
1

# A compiler's whole module as the injected file.
$ sed 's/ret;/ret; \/\/ injected/' "$DATA/generated/nvcc_lineinfo_sm86.ptx" | sed 's/sm_86/sm_75/' | offer whole
$ into whole nvcc_basic_sm75
4

# Functions that only a prototype inside a body declares.
$ printf '%s\n' '.version 8.0' '.target sm_80' '.entry k() { .func f(); call f; ret; }' >inner.ptx
$ printf '%s\n' '.func f() { .func g(); call g; ret; }' '.func g() { ret; }' | offer nested
$ ptxpost apply --strict -p nested.json inner.ptx | ptxas -arch sm_80 - -o /dev/null
