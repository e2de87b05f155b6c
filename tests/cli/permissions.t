# Files and folders that the user may not read or write. Root first gives up its powers.
# needs: setpriv
$ . "$ROOT/tests/cli/prelude.sh"
$ user() { if [ "$(id -u)" = 0 ]; then setpriv --bounding-set=-all --inh-caps=-all ptxpost "$@"; else ptxpost "$@"; fi; }
$ mkdir locked; module >in.ptx; cp in.ptx locked/a.ptx; chmod 555 locked

$ user apply --maxnreg 32 -i locked/a.ptx
ptxpost: cannot write 'locked/a.ptx': Permission denied
[2]
$ user apply --maxnreg 32 in.ptx -o locked/a.ptx
ptxpost: cannot write 'locked/a.ptx': Permission denied
[2]
$ user apply --target sm_90 in.ptx --split locked/new
ptxpost: cannot create the folder 'locked/new': Permission denied
[2]
$ user apply --target sm_90 in.ptx --split locked
ptxpost: cannot write 'locked/in.sm_90.ptx': Permission denied
[2]
$ cmp in.ptx locked/a.ptx; ls -A locked
a.ptx

# Nothing has to be written for a file that does not change, however long.
$ chmod 755 locked; many 20000 >locked/big.ptx; chmod 555 locked; user apply -i locked/a.ptx locked/big.ptx

# As with sed -i, a read-only file in a writable folder is replaced, and stays read-only.
$ cp in.ptx ro.ptx; chmod 444 ro.ptx; user apply --maxnreg 32 -i ro.ptx; grep maxnreg ro.ptx; stat -c %a ro.ptx
.maxnreg 32
444

$ mkdir -p tree/closed; cp in.ptx tree/a.ptx; cp in.ptx tree/z.ptx; chmod 0 tree/a.ptx tree/closed
$ user check tree
ptxpost: cannot read 'tree/a.ptx': Permission denied
ptxpost: cannot read 'tree/closed': Permission denied
ptxpost: checked 1 kernel in 1 file: 0 errors, 0 warnings; 2 files not checked
[2]
$ chmod 755 locked tree/closed
