# What runs in parallel gives the same output as on one thread. CI also runs this under
# ThreadSanitizer.
$ . "$ROOT/tests/cli/prelude.sh"
$ cp -R "$DATA/conformance" "$DATA/generated" . && many 20000 >generated/large.ptx
$ echo '.func f() { trap; }' >f.ptx
$ policy '{"inject": "f.ptx", "kernels": [{"regex": "k", "maxnreg": 32}, {"match": "*<*>", "maxnreg": 40}, {"match": "pressure", "maxnreg": 48}]}'
$ for command in 'check --format sarif' 'list --format json'; do
>   for jobs in 1 4; do ptxpost $command -p p.json -j $jobs conformance generated >$jobs.out 2>&1; echo "status $?"; done
>   cmp 1.out 4.out
> done
status 1
status 1
status 1
status 1

# A large output is written by a second thread.
$ cp -R generated again
$ ptxpost apply -i -j 1 --maxnreg 32 generated/*.ptx 2>/dev/null; ptxpost apply -i -j 4 --maxnreg 32 again/*.ptx 2>/dev/null
[1]
$ diff -r generated again && grep -c maxnreg again/large.ptx
20000
$ ptxpost apply --maxnreg 32 again/large.ptx | cmp - again/large.ptx
