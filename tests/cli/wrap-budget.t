# needs: nvcc=13.0
$ cp "$DATA"/wrap/library/*.cu* .
$ wrap() { ptxpost wrap -p p.json -- "$@"; }
$ rules() { echo "{\"kernels\": [$1]}" >p.json; }

# A budget is judged on the machine code of each architecture, with the build's own options. A miss
# leaves no object, not even the last one.
$ rules '{"match": "filter<68>", "when": "sm_86", "budget": {"spill_bytes": 0}}'
$ build() { wrap nvcc -gencode 'arch=compute_80,code=[sm_80,sm_86]' -c kernels.cu "$@"; }
$ build && ls kernels.o
kernels.o
$ build -Xptxas --maxrregcount=40,--override-directive-values 2>&1 | grep -v ^ptxas
kernels.cu: error: kernel 'filter<68>': 456 bytes of spill stores on sm_86, but the budget for spill_bytes is 0 (from kernels[0]) [budget-exceeded]
  help: change the kernel or its cap ('ptxpost tune' shows the choices), or change the budget
$ test ! -e kernels.o

# The policy's own cap can be the cause.
$ rules '{"match": "filter<68>", "maxnreg": 40, "budget": {"spill_bytes": 0}}'
$ nvcc -arch=sm_80 -ptx kernels.cu && wrap ptxas -arch=sm_80 kernels.ptx -o k.cubin 2>errors
[1]
$ grep -o '\[budget.*' errors && test ! -e k.cubin
[budget-exceeded]
$ wrap ptxas -arch=sm_80 kernels.ptx -o /dev/null
ptxpost: budgets cannot be checked on machine code that goes to '/dev/null'; write it to a file
[2]

# Under -rdc a callee counts. Its figures are unknown until the link.
$ rules '{"match": "caller", "budget": {"registers": 30}}'
$ wrap nvcc -arch=sm_80 -dc kernels.cu
kernels.cu: error: kernel 'caller': the budget for registers cannot be checked on sm_80: the figure is unknown (from kernels[0]) [budget-unknown]
  note: it is not device-linked yet
  help: measure the linked file or the PTX, or let the rule "allow": ["budget-unknown"]
[1]
$ rules '{"match": "caller", "budget": {"registers": 30}, "allow": "budget-unknown"}'
$ sed s/8/40/ callee.cu >heavy.cu && wrap nvcc -arch=sm_80 -dc kernels.cu heavy.cu
$ wrap nvcc -arch=sm_80 -dlink kernels.o heavy.o -o linked.o
device link: error: kernel 'caller': 102 registers on sm_80, but the budget for registers is 30 (from kernels[0]) [budget-exceeded]
  help: change the kernel or its cap ('ptxpost tune' shows the choices), or change the budget
[1]
$ test ! -e linked.o

# A helper of ptxas's own, as for a division, does not make them unknown.
$ echo '__global__ void k(double *p) { p[0] /= p[1]; }' >divide.cu
$ rules '{"match": "k", "budget": {"registers": 64, "spill_bytes": 0}}' && wrap nvcc -arch=sm_80 -dc divide.cu

# In a command that also links, the link decides.
$ rules '{"match": "caller", "budget": {"registers": 128}}'
$ wrap nvcc -arch=sm_80 -rdc=true -dlink kernels.cu heavy.cu -o linked.o && ls linked.o
linked.o

# Linked code has no source file.
$ rules '{"match": "caller", "files": "kernels.cu", "budget": {"registers": 100}}'
$ wrap nvcc -arch=sm_80 -dlink kernels.o heavy.o -o linked.o
device link: warning: budgets are not checked on sm_80, since linked code has no source for "files" to match (from kernels[0]) [no-effect]
  help: run 'ptxpost check' or 'ptxpost report' with the policy on what was built
$ wrap nvcc -arch=sm_80 -rdc=true -dlink kernels.cu heavy.o -o linked.o 2>&1 | grep -o '\[budget.*'
[budget-unknown]
$ ls -A "$TMPDIR"
