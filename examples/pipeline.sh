#!/bin/sh
# ptxpost in a pipe. No pipefail is needed: if llc or ptxpost fails, ptxas fails too.
here=$(dirname "$0")
llc "$here/blur.ll" -o - | ptxpost apply -p "$here/policy.json" | ptxas -arch=sm_86 - -o blur.cubin
