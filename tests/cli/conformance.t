# Each module breaks or exercises one rule; expected.tsv has ptxas's verdicts.
$ verdict() {
>   ptxpost check --arch "$2" "$DATA/conformance/$1.ptx" >out 2>/dev/null
>   case $? in
>   0) if grep -q ': warning: ' out; then echo warning; else echo accept; fi ;;
>   1) echo error ;;
>   *) echo crash ;;
>   esac
> }
$ tail -n +2 "$DATA/conformance/expected.tsv" | while IFS='	' read -r name arch needs expect rest; do
>   got=$(verdict "$name" "${arch%% *}")
>   case $expect/$got in
>   error/error | warning/warning | accept/accept | accept/warning | any/accept | any/warning | any/error) echo "$needs: as expected" ;;
>   *) echo "$name: expected $expect, got $got" ;;
>   esac
> done | sort | uniq -c | sed 's/^ *//'
285 directives: as expected
17 instructions: as expected
