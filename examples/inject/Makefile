# Builds reverse.o with the PTX block in reverse.cu. To see it: cuobjdump -sass reverse.o | grep BREV
NVCC = ptxpost wrap -p policy.json -- nvcc
ARCH = sm_80

reverse.o: reverse.cu
	$(NVCC) -arch=$(ARCH) -MMD -MP -c -o $@ $<

clean:
	rm -f reverse.o reverse.d

.PHONY: clean
-include reverse.d
