# A library with a kernel in CUB's namespace, templates, -rdc and three architectures.
# Each step is one ptxpost command.
# needs: nvcc=13.0 ptxas=13.0 cmake ninja jq
$ cp "$DATA"/wrap/library/* . && library=build/libkernels.so
$ build() { { cmake -G Ninja -B build "$@" && ninja -C build; } >log 2>&1 || cat log; }
$ . "$DATA/wrap/edit.sh"
$ build

# Find the worst kernels, and tune them.
$ ptxpost report --top 10 --format json $library | jq -r '[.modules[].kernels[].demangled | sub("[<(].*"; "")] | unique[]'
caller
void cub::CUB_300001_SM_800_860_900::fold
void filter
$ ptxpost tune --top 10 --update policy.json $library >chart 2>&1 && jq -c '.kernels[] | del(.comment)' policy.json
{"match":"cub::CUB_300001_*::fold<8>","when":"sm_80","maxnreg":32}
{"match":"cub::CUB_300001_*::fold<8>","when":"sm_90","maxnreg":32}
{"match":"filter<8>","when":"sm_80","maxnreg":32}
{"match":"filter<8>","when":"sm_90","maxnreg":32}

# Confirm that the library has the caps, which it does once it has been built again.
$ ptxpost check -p policy.json $library >/dev/null 2>&1
[1]
$ edit '' policy.json $library && build && ptxpost check -p policy.json $library
ptxpost: checked 24 kernels in 6 PTX modules and 3 cubins of 1 file: 0 errors, 0 warnings
$ ptxpost report --save-baseline kernels.json $library | tail -n 1
passed: 0 of 4 kernels spill

# A change that only renames a parameter and adds an architecture passes.
$ edit s/steps/count/g kernels.cu $library && build -DCMAKE_CUDA_ARCHITECTURES='80;86;89-real;90'
$ ptxpost report --baseline kernels.json --format markdown $library | head -n 1
### ✅ ptxpost passed: 0 of 4 kernels spill; against the baseline: 4 unchanged

# One that adds spills fails.
$ edit 's/pressure<N>/pressure<N + 32>/' kernels.cu $library && build
$ ptxpost report --baseline kernels.json --format markdown $library >summary.md 2>/dev/null
[1]
$ grep -E '^(#|\|.*FAIL)' summary.md | cut -d '|' -f 1-7
### ❌ ptxpost FAILED: 2 of 4 kernels spill, 3 fail; against the baseline: 3 worse, 1 unchanged
| ❌ **FAIL** | `filter<8>` | sm_80 | 32 | 32 | **0->444** 
| ❌ **FAIL** | `filter<8>` | sm_90 | 32 | 32 | **0->412** 
| ❌ **FAIL** | `filter<8>` | sm_86 | none | **37->52** | 0 
| ❌ **FAIL** | `cub::CUB_300001_SM_800_860_890_900::fold<8>` | sm_80 | 32 | 32 | **0->444** 
| ❌ **FAIL** | `cub::CUB_300001_SM_800_860_890_900::fold<8>` | sm_90 | 32 | 32 | **0->412** 
| ❌ **FAIL** | `cub::CUB_300001_SM_800_860_890_900::fold<8>` | sm_86 | none | **37->52** | 0 
| ❌ **FAIL** | `filter<68>` | sm_86 | none | **76->108** | 0 
| ❌ **FAIL** | `filter<68>` | sm_80 | none | **76->108** | 0 
| ❌ **FAIL** | `filter<68>` | sm_90 | none | **75->107** | 0 
