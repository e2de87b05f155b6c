# ptxpost as a build step. A failure leaves no half-written file for the next run to trust.
PTXPOST ?= ptxpost

build/blur.cubin: build/blur.tuned.ptx
	ptxas -arch=sm_86 $< -o $@

build/%.tuned.ptx: build/%.ptx policy.json
	$(PTXPOST) apply --strict -p policy.json $< -o $@

build/%.ptx: %.ll
	mkdir -p build
	llc $< -o $@

.SECONDARY:
