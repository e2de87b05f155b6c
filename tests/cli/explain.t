$ . "$ROOT/tests/cli/prelude.sh"
$ ptxpost explain | grep -E '^(syntax|unlaunchable|non-ascii|missing-bounds) '
syntax                  error    The text breaks the PTX grammar
non-ascii               warning  A comment holds non-ASCII text
unlaunchable            error    No launch can succeed
missing-bounds          off      A kernel has no thread bound

$ ptxpost explain duplicate-directive
duplicate-directive: A directive is repeated (a warning by default)

Only the last copy counts, whole: dimensions are not merged.

Example:
    .maxnreg 32
    .maxnreg 64

Fix: keep one copy; a policy that sets the directive replaces them all

To change its level:     "lint": {"duplicate-directive": "off"}
To silence it in a rule: "allow": ["duplicate-directive"]
$ ptxpost explain syntax | sed -n '1p; $p'
syntax: The text breaks the PTX grammar (always an error)
Fix: correct the text at the caret
$ ptxpost explain missing-bounds | sed -n '1p; /"lint"/p'
missing-bounds: A kernel has no thread bound (off by default)
To change its level:     "lint": {"missing-bounds": "warning"}

# As it is copied from a finding, or typed.
$ ptxpost explain '[unlaunchable]' | head -n 1
unlaunchable: No launch can succeed (an error by default)
$ ptxpost explain UNLAUNCHABLE | head -n 1
unlaunchable: No launch can succeed (an error by default)
$ ptxpost explain loosened_bounds
ptxpost: unknown rule 'loosened_bounds'; did you mean loosened-bound?
[2]
$ ptxpost explain everything
ptxpost: unknown rule 'everything'; 'ptxpost explain' lists them
[2]
$ ptxpost explain syntax not-ptx
ptxpost: explain takes one rule, or a message from CUDA such as "no kernel image is available"; it does not know 'syntax not-ptx'
[2]

# A whole finding, and the messages that people arrive with, quoted or not.
$ ptxpost explain 'a.ptx:4:1: error: something (from kernels[0]) [unlaunchable]' | head -n 1
unlaunchable: No launch can succeed (an error by default)
$ ptxpost explain 'RuntimeError: CUDA error: no kernel image is available for execution on the device'
no kernel image is available for execution on the device (CUDA error 209)

The program has neither machine code for this GPU nor PTX that the driver can
compile for it.

To find the cause, with your own names and numbers:
    ptxpost list PROGRAM
    ptxpost check --arch sm_120 PROGRAM

Fix: build for this GPU's architecture, or ship PTX for an older target with
no 'a' or 'f' suffix
$ ptxpost explain too many resources requested for launch | head -n 1
too many resources requested for launch (CUDA error 701)
$ for message in 'unsupported toolchain' cudaErrorUnsupportedPtxVersion CUDA_ERROR_NO_BINARY_FOR_GPU 'error 701' 218 \
>   "ptxas fatal   : Unresolved extern function '__nv_sinf'" "Unsupported .version 9.0; current version is '8.4'"; do
>   ptxpost explain "$message" | head -n 1
> done
the provided PTX was compiled with an unsupported toolchain (CUDA error 222)
the provided PTX was compiled with an unsupported toolchain (CUDA error 222)
no kernel image is available for execution on the device (CUDA error 209)
too many resources requested for launch (CUDA error 701)
a PTX JIT compilation failed (CUDA error 218)
Unresolved extern function
Unsupported .version; current version is older

# Each command that it advises is one that ptxpost takes.
$ sed -n 's/^    {"\(.*\)",$/\1/p' "$ROOT/src/cmd/symptoms.c" >messages; wc -l <messages
17
$ while read -r message; do ptxpost explain "$message" | tee text | head -n 1 | grep -q -F "$message" || echo "$message"
>   sed -n 's/^    ptxpost //p' text; tr '\n' ' ' <text | grep -o "'ptxpost [^']*'" | sed "s/'ptxpost //; s/'//"
> done <messages | sort -u | while read -r command; do ptxpost $command --help >/dev/null; done

# Every rule has an example and a fix, and some transcript fires it.
$ ptxpost explain | cut -d ' ' -f 1 >names; test "$(wc -l <names)" = "$(cat "$ROOT"/include/diag/rules/*.def | grep -c '^RULE(')"
$ while read -r name; do
>   [ "$(ptxpost explain "$name" | grep -c -e '^Example:$' -e '^Fix: .')" = 2 ] || echo "$name is not explained"
>   grep -q -F "[$name]" "$ROOT"/tests/cli/*.t || echo "$name is not tested"
> done <names
