# Installing, with a space in the prefix; the program then works from anywhere.
$ make -s -C "$ROOT" BUILD="$BUILD" DESTDIR="$PWD/stage" PREFIX='/opt/a b' install
$ find stage -type f | sort
stage/opt/a b/bin/ptxpost
stage/opt/a b/share/bash-completion/completions/ptxpost
stage/opt/a b/share/man/man1/ptxpost.1
stage/opt/a b/share/man/man5/ptxpost-policy.5
stage/opt/a b/share/man/man7/ptxpost-rules.7
stage/opt/a b/share/ptxpost/policy.schema.json
stage/opt/a b/share/zsh/site-functions/_ptxpost
$ 'stage/opt/a b/bin/ptxpost' apply -p "$ROOT/examples/policy.json" <"$ROOT/examples/blur.ptx" | grep -E '^\.(version|target|max)'
.version 7.1
.target sm_86
.maxntid 256
.maxntid 256
.maxnreg 32
$ make -s -C "$ROOT" BUILD="$BUILD" DESTDIR="$PWD/stage" PREFIX='/opt/a b' uninstall && find stage -type f

# Plain make installs nothing, and names what is missing.
$ make -s -C "$ROOT" BUILD="$PWD/other" CPPFLAGS=-nostdinc 2>&1 | head -n 1
These packages are missing*cjson*pcre2* (glob)

# With everything there, `make deps` does nothing.
$ make -s -C "$ROOT" BUILD="$BUILD" deps
