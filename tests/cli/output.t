# Where the result goes, and what a failure leaves there.
$ . "$ROOT/tests/cli/prelude.sh"
$ umask 022
$ module >in.ptx; module '.maxnreg 32' >want.ptx; module '.maxntid 0' >bad.ptx
$ cap() { brief apply --maxnreg 32 "$@"; }

# No file, or -, is standard input; no -o, or -, is standard output.
$ cap <in.ptx | cmp - want.ptx
$ cap - -o - <in.ptx | cmp - want.ptx
$ cap in.ptx -o /dev/stdout | cmp - want.ptx
$ ptxpost apply --maxnreg 32 /dev/stdin -o /dev/fd/1 <in.ptx | cmp - want.ptx

# Standard input is read from where it stands, and standard output written from where it stands.
$ { echo skipped; cat in.ptx; } >offset.ptx
$ { read -r line; echo '// first'; ptxpost apply --target sm_100; echo '// last'; } <offset.ptx >out.ptx; cat out.ptx
// first
.version 8.6
.target sm_100
.visible .entry k()
{
  ret;
}
// last

# That holds when the guess at .version was wrong, and output has to be taken back.
$ { many 8000; kernel last; } >big.ptx; rules '{"match": "last", "pragma": ["enable_smem_spilling"]}'
$ ptxpost apply -p p.json big.ptx -o big.want; head -n 1 big.want
.version 8.7
$ { echo '// first'; ptxpost apply -p p.json big.ptx; } >out.ptx; sed 1d out.ptx | cmp - big.want
$ echo '// first' >out.ptx; ptxpost apply -p p.json big.ptx >>out.ptx; sed 1d out.ptx | cmp - big.want
$ cat big.ptx | ptxpost apply -p p.json | cmp - big.want
$ ptxpost apply -p p.json big.ptx >/dev/null

# A new file follows the umask; an old one keeps its permissions.
$ (umask 027; cap in.ptx -o new.ptx); cmp new.ptx want.ptx; stat -c %a new.ptx
640
$ chmod 604 new.ptx; cap in.ptx -o new.ptx; stat -c %a new.ptx
604

# Symbolic links are followed and kept, also in a chain or when they dangle.
$ mkdir d; echo old >d/real.ptx; ln -s real.ptx d/near; ln -s d/near link
$ cap in.ptx -o link; cmp d/real.ptx want.ptx; stat -c %F link d/near
symbolic link
symbolic link
$ ln -s d/absent.ptx dangling; cap in.ptx -o dangling; cmp d/absent.ptx want.ptx; stat -c %F dangling
symbolic link
$ ln -s loop loop; cap in.ptx -o loop
ptxpost: cannot write 'loop': Too many levels of symbolic links
[2]

# A FIFO or a device is written to, not replaced.
$ mkfifo fifo; cat fifo >got.ptx & cap in.ptx -o fifo; wait; cmp got.ptx want.ptx; stat -c %F fifo
fifo
$ cap in.ptx -o /dev/null; stat -c %F /dev/null
character special file

# The output may be the input. Appending to it is refused.
$ cp in.ptx self.ptx; cap self.ptx -o self.ptx; cmp self.ptx want.ptx
$ cp in.ptx self.ptx; ptxpost apply self.ptx >>self.ptx
ptxpost: 'self.ptx' is also standard output; to change a file in place, use -i
[2]
$ cmp self.ptx in.ptx

$ cap in.ptx -o d
ptxpost: cannot write 'd': Is a directory
[2]
$ cap in.ptx -o nowhere/out.ptx
ptxpost: cannot write 'nowhere/out.ptx': No such file or directory
[2]
$ cap in.ptx -o nowhere/
ptxpost: cannot write 'nowhere/': No such file or directory
[2]

# A failure leaves the old file, or none.
$ echo old >old.ptx; cap bad.ptx -o old.ptx
bad.ptx:4:1: error: kernel 'k': .maxntid cannot be 0 [invalid-value]
[1]
$ cap bad.ptx -o none.ptx
bad.ptx:4:1: error: kernel 'k': .maxntid cannot be 0 [invalid-value]
[1]
$ cap missing.ptx -o old.ptx
ptxpost: cannot read 'missing.ptx': No such file or directory
[2]
$ cap --strict --minnctapersm 2 in.ptx -o old.ptx
in.ptx:3:17: warning: kernel 'k': ptxas ignores .minnctapersm without .maxntid or .reqntid (from the command line) [ignored-directive]
[1]
$ cap --strict --kernel other in.ptx -o old.ptx
<command line>:1:1: warning: --kernel "other" matched no kernel [unmatched-rule]
[1]
$ cat old.ptx; test ! -e none.ptx
old

# On a stream it ends in a line that ptxas rejects, even after many good kernels.
$ last() { { ptxpost apply "$@" 2>/dev/null; echo "status $?" >status; } | tail -n 1; cat status; }
$ last bad.ptx
#error ptxpost failed, so this module is incomplete
status 1
$ { many 8000; kernel last '.maxntid 0'; } | last
#error ptxpost failed, so this module is incomplete
status 1
$ last --strict --kernel other --maxnreg 32 big.ptx
#error ptxpost failed, so this module is incomplete
status 1
$ last missing.ptx
#error ptxpost failed, so this module is incomplete
status 2
$ last </dev/null
#error ptxpost failed, so this module is incomplete
status 1
$ cat fifo >got.ptx & cap bad.ptx -o fifo; wait; tail -n 1 got.ptx
bad.ptx:4:1: error: kernel 'k': .maxntid cannot be 0 [invalid-value]
#error ptxpost failed, so this module is incomplete

# A second ptxpost in the pipe says what that line is.
$ ptxpost apply bad.ptx 2>/dev/null | lint
2:1: error: this is the output of a failed ptxpost run [syntax]
  help: correct what that run reported, and make the file again
[1]
$ { many 8000; kernel last '.maxntid 0'; } | ptxpost apply 2>/dev/null | lint | grep -c 'failed ptxpost run'
1

# -i replaces the files that change, keeps their permissions, and does not touch the others.
$ mkdir i; cp in.ptx i/a.ptx; cp in.ptx i/b.ptx; cp want.ptx i/same.ptx
$ chmod 640 i/a.ptx; chmod 755 i/b.ptx; touch -d @1000000000 i/same.ptx; before=$(stat -c '%i %Y' i/same.ptx)
$ cap -i i/*.ptx; cmp i/a.ptx want.ptx; cmp i/b.ptx want.ptx; stat -c '%a %n' i/*
640 i/a.ptx
755 i/b.ptx
644 i/same.ptx
$ test "$before" = "$(stat -c '%i %Y' i/same.ptx)"

# A bad or missing file does not hold back the others.
$ cp in.ptx i/a.ptx; cp bad.ptx i/b.ptx; cp in.ptx i/c.ptx
$ cap -i i/a.ptx i/b.ptx i/missing.ptx i/c.ptx
i/b.ptx:4:1: error: kernel 'k': .maxntid cannot be 0 [invalid-value]
ptxpost: cannot read 'i/missing.ptx': No such file or directory
[2]
$ cmp i/a.ptx want.ptx; cmp i/b.ptx bad.ptx; cmp i/c.ptx want.ptx

# A rule that matches nothing under --strict holds back all of them.
$ rules '{"match": "k", "maxnreg": 32}, {"match": "gone", "maxnreg": 32}'
$ cp in.ptx i/a.ptx; brief apply -i --strict -p p.json i/a.ptx
p.json:1:45: warning: kernels[1] ("gone") matched no kernel [unmatched-rule]
[1]
$ cmp i/a.ptx in.ptx

# Through a link, named twice, or with a name like an option.
$ ln -s a.ptx i/link.ptx; cap -i i/link.ptx i/a.ptx i/a.ptx; cmp i/a.ptx want.ptx; stat -c %F i/link.ptx
symbolic link
$ cp in.ptx ./-o; cap -i -- -o; cmp ./-o want.ptx

# A change that is far into the file, and a mere byte order mark, count too.
$ cp big.ptx i/a.ptx; cap --kernel last -i i/a.ptx; diff big.ptx i/a.ptx | sed 's/^> /+ /'
32003a32004
+ .maxnreg 32
$ { printf '\357\273\277'; cat in.ptx; } >i/a.ptx; ptxpost apply -i i/a.ptx; cmp i/a.ptx in.ptx

# More files than descriptors.
$ mkdir lots; seq 600 | while read -r n; do module >lots/$n.ptx; done
$ (ulimit -n 64; cap -j 4 -i lots/* | head -n 3); cat lots/* | grep -c '^.maxnreg 32$'
600

$ cap -i - <in.ptx
ptxpost: -i needs a regular file, and '<stdin>' is not one
[2]
$ cap -i /dev/null
ptxpost: -i needs a regular file, and '/dev/null' is not one
[2]
$ cap -i d
ptxpost: -i needs a regular file, and 'd' is not one
[2]

# --diff writes nothing, and prints nothing for a file that is right, or wrong.
$ cp in.ptx i/a.ptx; cap --diff i/a.ptx want.ptx; cmp i/a.ptx in.ptx
--- i/a.ptx
+++ i/a.ptx
@@ -1,6 +1,7 @@
 .version 8.0
 .target sm_90
 .visible .entry k()
+.maxnreg 32
 {
   ret;
 }
$ ptxpost apply --maxnreg 32 --diff bad.ptx 2>/dev/null
[1]

# One diff for several files, with awkward names, applies with patch -p0.
$ cp in.ptx 'i/with space.ptx'; cp in.ptx 'i/"quoted".ptx'
$ cap --diff i/a.ptx 'i/with space.ptx' 'i/"quoted".ptx' | patch -s -p0
$ for file in i/a.ptx 'i/with space.ptx' 'i/"quoted".ptx'; do cmp "$file" want.ptx; done

# A descriptor is written to, and the file behind it is not replaced.
$ for name in /dev/stdout /dev/stderr /dev/fd/3; do
>   echo first >log; cap in.ptx -o $name >>log 2>>log 3>>log; { echo first; cat want.ptx; } | cmp - log
> done

# None of this left a temporary file.
$ find . "$TMPDIR" -name '*ptxpost-*' ! -path "$TMPDIR"
