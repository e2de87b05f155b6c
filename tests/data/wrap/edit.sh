# shellcheck shell=sh
# edit SED-SCRIPT FILE BUILT: edits FILE so that it is newer than BUILT, also on a file system that
# keeps only whole seconds.
edit() {
    sed "$1" "$2" >edited && cat edited >"$2" || return
    until [ -n "$(find "$2" -newer "$3")" ]; do touch "$2"; done
}
