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
ptxpost: explain takes one rule; see 'ptxpost explain --help'
[2]

# Every rule has an example and a fix, and some transcript fires it.
$ ptxpost explain | cut -d ' ' -f 1 >names; test "$(wc -l <names)" = "$(cat "$ROOT"/include/diag/rules/*.def | grep -c '^RULE(')"
$ while read -r name; do
>   [ "$(ptxpost explain "$name" | grep -c -e '^Example:$' -e '^Fix: .')" = 2 ] || echo "$name is not explained"
>   grep -q -F "[$name]" "$ROOT"/tests/cli/*.t || echo "$name is not tested"
> done <names
