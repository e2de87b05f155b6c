# The zsh completion offers what --help lists. Its helpers are replaced by ones that print.
# needs: zsh
$ complete() {
>   zsh -f -c '_describe() { print -l -- ${${(P)2}%%:*} }; _files() { print files }; _normal() { print "the command $words" }
>     words=(ptxpost "$@"); CURRENT=$#words; run() { . $ROOT/man/completion.zsh }; run' zsh "$@"
> }
$ echo $(complete '')
apply check list report tune wrap explain
$ for command in $(complete ''); do
>   ptxpost $command --help | grep '^  [- ]' | cut -c7-24 | grep -o -- '--[a-z-]*' >flags
>   complete $command - | diff flags -
> done
$ echo $(complete report --format '') / $(complete explain '' | head -n 2) / $(complete check '') / $(complete wrap -p p -- nvcc '')
text json markdown / not-ptx syntax / files / the command nvcc
