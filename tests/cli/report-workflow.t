# The steps of examples/github-workflow.yml that do not need GitHub, run as its runner would.
# needs: nvcc bash jq
$ cat >step.awk <<'END'
> /- (name|uses): / { mine = index($0, "- name: " name); block = 0 }
> mine && block { print }
> mine && sub(/^ *run: /, "") { if ($0 == "|") block = 1; else print }
> END
$ step() { awk -v name="$1" -f step.awk "$ROOT/examples/github-workflow.yml" >step.sh && test -s step.sh && bash -eo pipefail step.sh; }
$ mkdir bin && printf '#!/bin/sh\necho "gh $*"\n' >bin/gh && chmod +x bin/gh && PATH=$PWD/bin:$PATH
$ export GITHUB_STEP_SUMMARY=summary.md PULL_REQUEST=7 KERNELS="$(sed -n 's/^  KERNELS: \([^ ]*\).*/\1/p' "$ROOT/examples/github-workflow.yml")"
$ printf 'all:\n\t@mkdir -p build\n\t@nvcc -arch=sm_80 $(CAP) -shared -Xcompiler -fPIC $(DATA)/ptxas/callers.cu -o $(KERNELS)\n' >Makefile
$ echo '{"kernels": [{"match": "staged", "budget": {"spill_bytes": 0}}]}' >policy.json

# The main branch has a baseline, written as the workflow's comment says.
$ step Build && sed -n 's/^#   //p' "$ROOT/examples/github-workflow.yml" | sh | tail -n 1
passed: 0 of 3 kernels spill
$ step Annotate 2>/dev/null && step 'Write SARIF' 2>/dev/null && jq -c '[.version, .runs[].results]' ptx.sarif
["2.1.0",[]]
$ step 'Compare with' && cat summary.md
### ✅ ptxpost passed: 0 of 3 kernels spill; against the baseline: 3 unchanged

# A pull request that adds spills fails, and says so in the summary and in a comment.
$ rm summary.md && CAP=-maxrregcount=32 step Build && step 'Compare with' 2>/dev/null
[1]
$ cmp summary.md report.md && head -n 1 report.md && grep -c '^| ❌' report.md
### ❌ ptxpost FAILED: 2 of 3 kernels spill, 2 fail; against the baseline: 2 worse, 1 unchanged
2
$ step Comment
gh pr comment 7 --edit-last --create-if-none --body-file report.md
