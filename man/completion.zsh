#compdef ptxpost
# Commands, flags and rules are asked of the program itself.

local program=$words[1] command=$words[2]
local -a choices

if ((CURRENT == 2)); then
    choices=(${(f)"$($program --help | sed -n 's/^  \([a-z][a-z]*\)  */\1:/p')"})
    _describe command choices
elif ((${words[(i)--]} < CURRENT)); then
    local skip=${words[(i)--]}
    shift $skip words
    ((CURRENT -= skip))
    _normal
elif [[ $words[CURRENT-1] == --(format|sort) ]]; then
    local flag=$words[CURRENT-1]
    choices=($($program $command --help | sed -n "s/,//g; s/ or / /; s/^ *$flag [A-Z]*//p"))
    _describe value choices
elif [[ $words[CURRENT] == -* ]]; then
    choices=(${(f)"$($program $command --help 2>/dev/null |
        sed -n 's/^  .... *\(--[a-z-]*\) [^ ]*  */\1:/p')"})
    _describe option choices
elif [[ $command == explain ]]; then
    choices=(${(f)"$($program explain | sed 's/  *[a-z]*  */:/')"})
    _describe rule choices
else
    _files
fi
