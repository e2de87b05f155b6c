# Which kernels a pattern chooses.
$ . "$ROOT/tests/cli/prelude.sh"
$ cp "$DATA/generated/nvcc_names_sm80.ptx" in.ptx
$ chosen() {
>   rules "{$1, \"maxnreg\": 32}"
>   ptxpost apply -v -p p.json in.ptx 2>&1 >out.ptx | sed 's/^in.ptx://; s/: added .maxnreg.*//; /^    /d' | cut -c 1-110
> }

# A glob is for the whole name, and minds letter case.
$ chosen '"match": "k"'
62: k
$ chosen '"match": "k?"'
94: k2
$ chosen '"match": "k*"'
62: k
78: k_param_0x
94: k2
$ chosen '"match": "k[0-9]"'
94: k2
$ chosen '"match": ["entry", "with$dollar", "sm_80"]'
110: entry
142: sm_80
158: with$dollar
$ chosen '"match": "K2"'
p.json:1:14: warning: kernels[0] ("K2") matched no kernel [unmatched-rule]
  help: the nearest name is 'k2'; if none has to match, add "optional": true

# C++: the symbol, the bare name, the instance and the signature. Spaces do not matter.
$ chosen '"match": "_Z8overloadPf"'
46: overload
$ chosen '"match": "overload"'
30: overload
46: overload
$ chosen '"match": "overload(int *)"'
30: overload
$ chosen '"match": "outer::inner::fill"'
250: outer::inner::fill<float, 128>
272: outer::inner::fill<double, 256>
$ chosen '"match": "outer::inner::fill<float,128>"'
250: outer::inner::fill<float, 128>
$ chosen '"match": "outer::inner::fill< double, * >"'
272: outer::inner::fill<double, 256>
$ chosen '"match": "void outer::inner::fill<float, 128>(float*, float)"'
250: outer::inner::fill<float, 128>
$ chosen '"match": "*::hidden"'
293: (anonymous namespace)::hidden
$ chosen '"match": "(anonymous namespace)::hidden"'
293: (anonymous namespace)::hidden
$ chosen '"match": "apply<*lambda(int)#2*>"'
214: apply<host(int*, float*, double*)::{lambda(int)#2}>

# A name without its namespace gets a hint.
$ chosen '"match": "fill"'
p.json:1:14: warning: kernels[0] ("fill") matched no kernel [unmatched-rule]
  help: the nearest name is 'outer::inner::fill'; if none has to match, add "optional": true

# A regex is a search, on the same forms.
$ chosen '"regex": "^k\\d?$"'
62: k
94: k2
$ chosen '"regex": "fill<double, \\d+>$"'
272: outer::inner::fill<double, 256>
$ chosen '"regex": "(?i)BY_VAL"'
174: by_value
$ chosen '"regex": "^overlaod$"'
p.json:1:14: warning: kernels[0] ("^overlaod$") matched no kernel [unmatched-rule]
  help: the nearest name is 'overload'; if none has to match, add "optional": true

# A template name of 2,500 bytes.
$ arguments=$(seq 1001 1360 | sed 's/.*/Li&E/' | tr -d '\n')
$ { header 8.0 sm_90; kernel "_ZN2ns4wideIJ${arguments}EEEvv"; } >in.ptx; sed -n 3p in.ptx | wc -c
2557
$ chosen '"match": "ns::wide"'
3: ns::wide<1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009, 1010, 1011, 1012, 1013, 1014, 1015, 1016, 10
$ chosen '"match": "ns::wide<*, 1360>"'
3: ns::wide<1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009, 1010, 1011, 1012, 1013, 1014, 1015, 1016, 10
$ chosen "\"match\": \"ns::wide<$(seq -s , 1001 1360)>\""
3: ns::wide<1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009, 1010, 1011, 1012, 1013, 1014, 1015, 1016, 10

# Many stars do not make a glob slow; a regex that PCRE2 gives up on is an error, not a mismatch.
$ chosen '"match": "*1*1*1*1*1*1*1*1*1*1*1*1*1*1*1*1*1*1*1*1*q", "optional": true'
$ { header 8.0 sm_90; kernel "$(repeat 60 a)_"; } >in.ptx
$ rules '{"regex": "^(a|aa)+$", "maxnreg": 32}'; ptxpost apply -p p.json in.ptx -o none.ptx
ptxpost: kernels[0].regex: match limit exceeded on the kernel 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'; simplify the regex, for one by removing nested repeats
[2]
$ test ! -e none.ptx

# Under -rdc, nvcc puts a prefix that changes with the build before a static kernel.
$ { header 8.0 sm_90; kernel __nv_static_27__8f1c2ab4_6_app_cu_5d3e91aa__Z5localPi; } >in.ptx
$ chosen '"match": "local"'
3: local

# Rust, in both manglings; the hash of the older is left out.
$ { header 8.0 sm_90; kernel _ZN7kernels4blur17h0123456789abcdefE; kernel _RNvMNtCs1rSj9lpybjo_7kernels6nestedINtB2_7WrappermE7mangled; } >in.ptx
$ chosen '"match": "kernels::blur"'
3: kernels::blur
$ chosen '"match": "*Wrapper<u32>*::mangled"'
7: <kernels::nested::Wrapper<u32>>::mangled

# A name that only looks mangled is itself.
$ { header 8.0 sm_90; kernel _Z99short; kernel i; } >in.ptx
$ chosen '"match": ["_Z99short", "int"]'
3: _Z99short

# A finding shortens a long name.
$ { header 8.0 sm_90; kernel "$(repeat 200 k)" '.maxnreg 256'; } | brief check
<stdin>:4:1: warning: kernel 'kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk...': ptxas takes .maxnreg 256 as 255 on sm_90 [ignored-directive]

# A backslash makes the next character of a glob literal.
$ { header 8.0 sm_90; kernel _Z1fPi; kernel _Z1fPPi; kernel _Z1fi; } >in.ptx
$ chosen '"match": "f(int\\*)"'
3: f

# What clang writes for enable_if parameters (Tn), concepts (Tk) and requires clauses (Q).
$ kernels() { header 8.0 sm_90; for symbol; do echo ".entry $symbol() { ret; }"; done; }
$ kernels _ZN2ns6sfinaeIfTnN9enable_ifIXgestT_Li4EEiE4typeELi0EEEvPS2_ _ZN2ns11constrainedITk4RealfEEvPT_ \
>   _ZN2ns8trailingIdEEvPT_Q4RealIS1_E _ZN2ns12_GLOBAL__N_16hiddenITnDaLb1EEEvPFifE \
>   _ZN2ns4eachITnDaLi2EZ3usePPKvEUliE0_EEvT0_ _ZN2ns10each_plainIZ3usePPKvEUliE0_EEvT_ \
>   _ZN2ns7throughIXadL_Z5twiceiEEEEvPi >in.ptx
$ chosen '"match": "ns::*"'
3: ns::sfinae<float, 0>
4: ns::constrained<float>
5: ns::trailing<double>
6: ns::(anonymous namespace)::hidden<true>
7: ns::each<2, use(void const**)::{lambda(int)#2}>
8: ns::each_plain<use(void const**)::{lambda(int)#2}>
9: ns::through<&(twice(int))>
$ chosen '"match": ["ns::sfinae", "ns::constrained<float>", "void ns::trailing<*>(*) requires Real<double>"]'
3: ns::sfinae<float, 0>
4: ns::constrained<float>
5: ns::trailing<double>

# Lambdas and addresses match as list shows them, and as llvm-cxxfilt does.
$ chosen '"match": "ns::each*{lambda(int)#2}>"'
7: ns::each<2, use(void const**)::{lambda(int)#2}>
8: ns::each_plain<use(void const**)::{lambda(int)#2}>
$ chosen "\"match\": \"ns::each*'lambda0'(int)>\""
7: ns::each<2, use(void const**)::{lambda(int)#2}>
8: ns::each_plain<use(void const**)::{lambda(int)#2}>
$ chosen '"match": "ns::through<&(twice(int))>"'
9: ns::through<&(twice(int))>
$ chosen '"match": "ns::through<&twice(int)>"'
9: ns::through<&(twice(int))>

# A pattern that could not be tried on a readable name says so.
$ kernels _ZN2ns99brokenEv _Reset >in.ptx
$ rules '{"match": "other::*", "optional": true}, {"match": "ns::*", "maxnreg": 32, "optional": true}'
$ brief apply -p p.json in.ptx -o out.ptx
in.ptx:3:8: warning: kernel '_ZN2ns99brokenEv': its symbol cannot be demangled, so "ns::*" could not be tried on its readable name (from kernels[1]) [unreadable-name]
$ rules '{"regex": "^blur$", "maxnreg": 32, "optional": true}'; brief apply --strict -p p.json in.ptx -o out.ptx
in.ptx:3:8: warning: kernel '_ZN2ns99brokenEv': its symbol cannot be demangled, so "^blur$" could not be tried on its readable name (from kernels[0]) [unreadable-name]
[1]

# Not if the symbol matched, or the pattern is itself a symbol, or the kernel has the rule allowed.
$ rules '{"match": "*broken*"}, {"match": "_Z1k*", "optional": true}'; brief apply -p p.json in.ptx -o out.ptx
$ rules '{"regex": "^blur$", "optional": true}, {"match": "_ZN2ns99brokenEv", "allow": "unreadable-name"}'
$ brief apply -p p.json in.ptx -o out.ptx
