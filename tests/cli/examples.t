# The pipeline and the Makefile step in examples/.
# needs: llc ptxas
$ cp -R "$ROOT/examples/." .
$ sh pipeline.sh && test -s blur.cubin
$ make -s && grep -c '^.max' build/blur.tuned.ptx && test -s build/blur.cubin
3

# A rule that matches nothing stops the build, and leaves the old file alone.
$ sed s/blur_y/blur_z/ policy.json >changed && mv changed policy.json && touch -t 200001010000 build/*
$ make -s 2>&1 | grep -o 'unmatched-rule'
unmatched-rule
$ grep -c maxnreg build/blur.tuned.ptx
1

# If llc fails, so does the pipe.
$ echo nonsense >blur.ll && rm blur.cubin && ! sh pipeline.sh 2>/dev/null && test ! -e blur.cubin
