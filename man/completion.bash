# bash completion for ptxpost. Commands, flags and rules are asked of the program itself.
_ptxpost() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices
    if ((COMP_CWORD == 1)); then
        choices="$("$program" --help | awk '/^  [a-z]/ { print $1 }') --help --version"
    elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
        return
    elif [[ $previous == --format || $previous == --sort ]]; then
        choices=$("$program" "$command" --help | sed -n "s/,//g; s/ or / /; s/^ *$previous [A-Z]*//p")
    elif [[ $word == -* ]]; then
        choices=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  .... *\(--[a-z-]*\).*/\1/p')
    elif [[ $command == explain ]]; then
        choices=$("$program" explain | awk '{ print $1 }')
    else
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _ptxpost ptxpost
