# make bench [PTX=FOLDER]: ratios to other programs in one run. Real modules in FOLDER, if given, are
# timed beside the generated inputs.
.PHONY: bench scale

bench: $(BUILD)/ptxpost $(BUILD)/found-bench
	@sh tests/bench/run.sh $(BUILD) $(PTX)
	@sh tests/bench/binaries.sh $(BUILD)

# Time and memory from 40 MB to 400 MB, and places past 4 GB.
scale: $(BUILD)/ptxpost $(BUILD)/found-bench
	@sh tests/bench/scale.sh $(BUILD)
