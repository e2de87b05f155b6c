# The man pages, --help, the completions and the schema agree on every command, flag, key and JSON field.
# needs: jq bash
$ page=$ROOT/man/ptxpost.1 policy_page=$ROOT/man/ptxpost-policy.5 schema=$ROOT/man/policy.schema.json
$ same() { [ -s a ] || echo "$1: nothing to compare"; diff a b >difference || { echo "$1:"; cat difference; }; }
$ commands=$(ptxpost --help | awk '/^  [a-z]/ { print $1 }' | sort)
$ echo $commands
apply check explain list report tune wrap
$ complete() {
>   bash -c '. "$ROOT/man/completion.bash"; COMP_WORDS=(ptxpost "$@"); COMP_CWORD=$#
>     _ptxpost ptxpost "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf "%s\n" "${COMPREPLY[@]}"' bash "$@" | sort
> }
$ flags() { ptxpost "$1" --help | grep '^  [- ]' | cut -c7-24 | grep -o -- '--[a-z-]*' | sort; }

$ echo "$commands" >a
$ sed -n '/^.Sh COMMANDS/,/^.Sh OPTIONS/s/^.Ss //p' "$page" | sort >b; same 'commands in the page'
$ complete '' | grep -v '^-' >b; same 'commands in the completion'
$ for command in $commands; do
>   flags $command >a
>   { echo --help; sed -n "/^.Ss $command/,/^.S[sh] /p" "$page" | sed -n '/^Options:/,$p' | grep -o ' -[a-z-]*' | tr ' ' -; } | sort >b
>   same "flags of $command in the page"
>   complete $command - >b; same "flags of $command in the completion"
> done
$ for command in $commands; do flags $command; done | sort -u >a
$ sed -n '/^.Sh OPTIONS/,/^.Sh FINDINGS/p' "$page" | grep '^.It' | grep -o ' -[a-z-]*' | tr ' ' - | sort >b; same 'options'
$ echo $(complete check --format '') / $(complete explain loo)
github json sarif text / loosened-bound

# Each key that is given to the JSON writer for a documented format is in the page.
$ (cd "$ROOT/src" && cat cmd/list*.c measure/*.c pipeline/*.c) | sed -n 's/.*json_[a-z]*([^,"]*, "\([a-z_]*\)".*/\1/p' | sort -u >a
$ sed -n '/^.Sh JSON/,/^.Sh LIMITS/p' "$page" | sed 's/\\(dq/ /g' | tr -cs 'a-z_' '\n' | sort -u | comm -12 a - >b; same 'JSON fields'

# The loader lists its keys when it meets one that is like none of them.
$ keys() { echo "$1" >p.json; ptxpost check -p p.json 2>&1 | sed 's/.*the keys here are //; s/,//g' | tr ' ' '\n' | sort; }
$ items() { sed -n "/^.Sh $1/,/^.Sh [A-Z]* *[A-Z]*$/s/^.It Cm //p" "$policy_page" | sort; }
$ keys '{"zzzzzzzzzzzzzzzzzzzzzzzz": 1}' >a
$ jq -r '.properties | keys[]' "$schema" | sort >b; same 'top-level keys in the schema'
$ items TOP-LEVEL >b; same 'top-level keys in the page'
$ keys '{"kernels": [{"zzzzzzzzzzzzzzzzzzzzzzzz": 1}]}' >a
$ jq -r '.definitions.rule.properties | keys[]' "$schema" | sort >b; same 'rule keys in the schema'
$ items RULE >b; same 'rule keys in the page'
$ keys '{"kernels": [{"budget": {"zzzzzzzzzzzzzzzzzzzzzzzz": 1}}]}' >a
$ jq -r '.definitions.rule.properties.budget.properties | keys[]' "$schema" | sort >b; same 'budget keys in the schema'

# The schema's ranges are the loader's.
$ loads() { echo "$1" >p.json; ptxpost check -p p.json "$DATA/conformance/header-only.ptx" >/dev/null 2>&1; [ $? != 2 ] && echo yes || echo no; }
$ jq -r '.definitions as $all | $all.rule.properties | to_entries[]
>   | (if .value["$ref"] then $all[.value["$ref"] | split("/") | last] else .value end) as $type
>   | select($type.maximum) | "\(.key) \($type.minimum) \($type.maximum)"' "$schema" | while read -r key low high; do
>   echo $key $(for value in $((low - 1)) $low $high $((high + 1)); do loads "{\"kernels\": [{\"match\": \"*\", \"$key\": $value}]}"; done)
> done
maxntid no yes yes no
reqntid no yes yes no
minnctapersm no yes yes no
maxnreg no yes yes no
maxclusterrank no yes yes no
reqnctapercluster no yes yes no
$ ptxpost explain | while read -r rule rest; do [ "$(loads "{\"lint\": {\"$rule\": \"off\"}}")" = no ] || echo "$rule"; done | sort >a
$ jq -r '.definitions["lint-rule"].enum[]' "$schema" | sort >b; same 'lint rules in the schema'
$ jq -r '.definitions.pragma.anyOf[0].enum[]' "$schema" | while read -r pragma; do loads "{\"kernels\": [{\"match\": \"*\", \"pragma\": \"$pragma\"}]}"; done | uniq
yes

# The example in ptxpost-policy(5) loads, and ptxpost-rules(7) is not stale.
$ loads "$(sed -n '/^{$/,/^}$/{p;/^}$/q;}' "$policy_page")"
yes
$ "$BUILD/man/rules-page" >a; cp "$ROOT/man/ptxpost-rules.7" b; same 'run "make man"'

# Includes point down the table of layers in docs/architecture.md, and the files that it names exist.
$ sed -n '/^## Layers/,/^## Glossary/s/^| \(`[^|]*\)|.*/\1/p' "$ROOT/docs/architecture.md" | tr -d '`,' >layers
$ ls "$ROOT/include" >a; tr -s ' ' '\n' <layers | sort >b; same 'layers'
$ (cd "$ROOT" && grep '^#include "[a-z]*/' src/*/*.c include/*/*.h) | awk -F '[/" ]' '
>   FILENAME == "layers" { for (i = 1; i < NF; i++) row[$i] = FNR; next }
>   $5 in row && $5 != $2 && row[$5] <= row[$2]' layers -
$ grep -o '`[a-z/]*/[a-z_]*\.[a-z]*`' "$ROOT/docs/architecture.md" | tr -d '`' | while read -r file; do
>   [ -e "$ROOT/$file" ] || [ -e "$ROOT/src/$file" ] || [ -e "$ROOT/include/$file" ] || echo "$file"
> done
