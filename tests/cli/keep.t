# apply never replaces what it did not read or write.
$ . "$DATA/ptxas/mock.sh"; . "$ROOT/tests/cli/prelude.sh"
$ module >in.ptx

# meanwhile COMMAND ARG...: the command runs after apply has read its input, and before it ends.
$ meanwhile() { command=$1; shift; MOCK_RUN=$command ptxpost apply --verify -j 1 --maxnreg 32 "$@"; }

# An edit during -i stays, and the other files are still changed. So does a file saved by renaming.
$ cp in.ptx a.ptx; cp in.ptx b.ptx
$ meanwhile 'if [ -e seen ]; then echo "// mine" >>a.ptx; fi; touch seen' -i a.ptx b.ptx
ptxpost: 'a.ptx' changed after it was read, so it is not replaced; run ptxpost again
[2]
$ tail -n 1 a.ptx; grep -c maxnreg a.ptx b.ptx
// mine
a.ptx:0
b.ptx:1
$ cp in.ptx a.ptx; meanwhile 'cp -p a.ptx new; echo "// saved" >>new; mv new a.ptx' -i a.ptx
ptxpost: 'a.ptx' changed after it was read, so it is not replaced; run ptxpost again
[2]
$ tail -n 1 a.ptx
// saved

# A file that was removed does not come back.
$ cp in.ptx a.ptx; meanwhile 'rm a.ptx' -i a.ptx
ptxpost: 'a.ptx' changed after it was read, so it is not replaced; run ptxpost again
[2]
$ test ! -e a.ptx

# The same holds for -o onto the input, under any name.
$ cp in.ptx a.ptx; ln -s a.ptx link.ptx
$ meanwhile 'echo "// saved" >new; mv new a.ptx' a.ptx -o link.ptx
ptxpost: 'a.ptx' changed after it was read, so it is not replaced; run ptxpost again
[2]
$ cat a.ptx
// saved
$ cp in.ptx a.ptx; meanwhile 'echo "// saved" >new; mv new a.ptx' -o a.ptx <a.ptx
ptxpost: 'a.ptx' changed after it was read, so it is not replaced; run ptxpost again
[2]
$ cat a.ptx
// saved

# One file may be named twice.
$ cp in.ptx a.ptx; ln a.ptx hard.ptx; ptxpost apply --maxnreg 32 -i a.ptx a.ptx link.ptx hard.ptx; grep -c maxnreg a.ptx hard.ptx
a.ptx:1
hard.ptx:1

# An input that is written to while it is being read gives no output.
$ cp in.ptx a.ptx; meanwhile 'echo >>a.ptx' a.ptx --split out
ptxpost: 'a.ptx' changed while it was being read
[2]
$ meanwhile 'echo >>a.ptx' a.ptx -o out
ptxpost: 'a.ptx' changed while it was being read
[2]
$ test ! -e out

# --split replaces no JSON but its own map.
$ mkdir d
$ for text in '{"num_warps": 4}' 'notes' '{"version": 1, "kernels": [{"match": "*"}]}' '{"version": 1, "kernels": {"k": 4}}' \
>   '{"version": 1, "kernels": {"k": "other.sm_90.ptx"}}' '{"version": 1, "kernels": {"k": "in.sm_90.ptx"}, "mine": 1}'; do
>   echo "$text" >d/in.json; ptxpost apply in.ptx --split d 2>>refusals; echo "$text" | cmp - d/in.json
> done; uniq -c refusals | sed 's/^ *//'; ls d
6 ptxpost: 'd/in.json' is not a map that --split wrote, so it is not replaced; remove it, or split into another folder
in.json
$ for text in '{"version": 1, "kernels": {"old": "in.sm_75.ptx"}}' '{"version": 1, "kernels": {}, "variables": {"v": ["in.sm_80.ptx"]}}'; do
>   echo "$text" >d/in.json; ptxpost apply in.ptx --split d; grep -c '"k"' d/in.json
> done
1
1

# It replaces its pieces, also one that the last split did not need.
$ ptxpost apply in.ptx --split d --target sm_90a; ptxpost apply in.ptx --split d --maxnreg 32; grep -c maxnreg d/in.sm_90.ptx
1
$ echo notes >d/in.sm_90.ptx; ptxpost apply in.ptx --split d
ptxpost: 'd/in.sm_90.ptx' is not a piece that --split wrote, so it is not replaced; remove it, or split into another folder
[2]

# Without a map, a module of that name is not a piece, unless nothing would be lost.
$ mkdir e; module '.maxnreg 48' >e/in.sm_90.ptx; ptxpost apply in.ptx --split e
ptxpost: 'e/in.sm_90.ptx' is not a piece that --split wrote, so it is not replaced; remove it, or split into another folder
[2]
$ grep -c 48 e/in.sm_90.ptx; ls e
1
in.sm_90.ptx
$ cp in.ptx e/in.sm_90.ptx; : >e/in.json; ptxpost apply in.ptx --split e

# --stdin-name names the files.
$ ptxpost apply --stdin-name jit/blur.ptx --split named <in.ptx; ls named
blur.json
blur.sm_90.ptx
$ ptxpost apply --stdin-name jit/in.ptx --split named - in.ptx <in.ptx
ptxpost: the pieces of 'jit/in.ptx' and 'in.ptx' would have the same names; split them into different folders
[2]

# --arch does not give targets.
$ ptxpost apply --arch sm_90,sm_100 in.ptx --split archs
ptxpost: --arch only checks a module; to write one for each target, use --target sm_90,sm_100; see 'ptxpost apply --help'
[2]
$ test ! -e archs

$ find . "$TMPDIR" -name '*ptxpost-*' ! -path "$TMPDIR"
