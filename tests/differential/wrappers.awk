# Turns the comment above each cuda::ptx wrapper into kernels that call it, one for each choice of
# modifiers, in WORK/TARGET.cu. A kernel is named MODULE_callN.

# The C++ constant for a modifier: ".kind::f16" is kind_f16, and ".cta" for a scope is scope_cta.
function constant(kind, modifier) {
    gsub(/^\.| /, "", modifier)
    sub(/shared::cta/, "shared", modifier)
    sub(/shared::cluster/, "cluster", modifier)
    sub(/^(and|or|xor)$/, "&_op", modifier)
    sub(/^.*::/, "", modifier)
    return "cuda::ptx::" kind "_" modifier
}

function kernel(arguments,    source) {
    source = work "/" target ".cu"
    if (!(source in begun)) {
        begun[source]
        print "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n#include <cuda/ptx>" >source
        print "using B8 = uint8_t; using B16 = uint16_t; using B32 = uint32_t;" >source
        print "using B64 = uint64_t; using B128 = longlong2; using Type = uint32_t;" >source
        print "#define AT(type, i) *(cuda::std::remove_reference_t<type> *)(p + 1024 * i)" >source
    }
    printf "extern \"C\" __global__ void %s_call%d(char *p) { %s %scuda::ptx::%s(%s); }\n", module,
           ++kernels, types, (result == "void" ? "" : "AT(" result ", 0) = "), name,
           substr(arguments, 3) >source
}

function choose(i, arguments,    values, count, j) {
    if (i > parameters)
        return kernel(arguments)
    count = split(choices[i], values, "|")
    for (j = 1; j <= count; j++)
        choose(i + 1, arguments ", " values[j])
}

# Sets choices[i] to the arguments that suit a parameter, with "|" between them.
function parameter(i, text,    kind, values, count, j) {
    if (text ~ /n32_t</) {
        choices[i] = "cuda::ptx::n32_t<" (text ~ / size$/ ? 128 : text ~ / initval$/ ? 0 : 1) ">{}"
    } else if (match(text, /ptx::[a-z_]+_t</)) {
        kind = substr(text, RSTART + 5, RLENGTH - 8)
        match(comment, "// \\." kind " *= \\{[^}]*")
        count = split(substr(comment, RSTART, RLENGTH), values, /[{,] /)
        choices[i] = ""
        for (j = 2; j <= count; j++)
            choices[i] = choices[i] (j > 2 ? "|" : "") constant(kind, values[j])
    } else if (text ~ /ptx::/) {
        choices[i] = text "{}"
    } else {
        types = types "typedef " text "; "
        sub(/\)\[.*/, "", text)
        sub(/.*[ &]/, "", text)
        choices[i] = "AT(" text ", " i ")"
    }
}

function name_module(    needs, stem) {
    match(comment, /ISA [0-9]+(, SM_[0-9a-z]+)*/)
    needs = substr(comment, RSTART, RLENGTH)
    target = match(needs, /SM_[0-9a-z]+/) ? substr(needs, RSTART + 3, RLENGTH - 3) : 0
    target = "sm_" (target + 0 < 75 ? 75 : target)
    stem = FILENAME
    gsub(/.*\/|\.h$/, "", stem)
    if (members[stem, needs]++ % group == 0)
        module_of[stem, needs] = stem "_" ++modules[stem]
    module = module_of[stem, needs]
}

function wrapper(    signature, words, list, i) {
    name_module()
    signature = substr(comment, index(comment, "static inline "))
    split(signature, words, /[ (]/)
    result = words[3]
    name = words[4]
    sub(/^[^(]*\( */, "", signature)
    sub(/\);$/, "", signature)
    if (result ~ /^B[0-9]/ && !index(signature, result))
        name = name "<" result ">"
    types = ""
    parameters = split(signature, list, /, +/)
    for (i = 1; i <= parameters; i++)
        parameter(i, list[i])
    choose(1, "")
}

/^\*\//        { inside = 0; wrapper() }
inside         { comment = comment " " $0 }
/^\/\*$/       { inside = 1; comment = "" }
