# The readers of binaries against NVIDIA's tools.
#   make agree-cuobjdump BINARIES='libx.so liby.a'
#   make agree-spills [PTXAS='ptxas other/ptxas']
EXTRACT = $(BUILD)/tests/agreement/extract
PTXAS ?= ptxas

.PHONY: agree-cuobjdump agree-spills

$(EXTRACT): $(EXTRACT).o $(BUILD)/libptxpost.a
	$(LINK) -o $@ $^ $(LIBS)

test-cli: $(EXTRACT)

agree-cuobjdump: $(EXTRACT)
	@sh tests/agreement/cuobjdump.sh $(EXTRACT) $(BINARIES)

agree-spills: $(EXTRACT)
	@sh tests/agreement/spills.sh $(EXTRACT) $(PTXAS)
