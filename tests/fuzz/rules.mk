# make fuzz [FUZZERS=module] [FUZZ_TIME=900]: libFuzzer under ASan and UBSan. What it finds belongs in
# tests/data/fuzz/NAME, which `make test` replays.
FUZZERS ?= module policy names figures baseline binary
FUZZ_TIME ?= 900
FUZZ_CC ?= clang
FUZZ = $(BUILD)/fuzz
FUZZ_SUPPORT = $(BUILD)/tests/fuzz/entry.o $(BUILD)/tests/support/rewrite.o $(BUILD)/libptxpost.a
REPLAYS := $(FUZZERS:%=$(BUILD)/tests/fuzz/replay-%)
SEEDS_module = tests/data/conformance tests/data/generated
MAX_LEN_binary = 30000

.PHONY: fuzz test-replay

$(BUILD)/tests/fuzz/replay-%: $(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/tests/fuzz/replay.o $(FUZZ_SUPPORT)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/fuzz_%.o $(FUZZ_SUPPORT)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

test: test-replay
test-replay: $(REPLAYS)
	@for name in $(FUZZERS); do $(BUILD)/tests/fuzz/replay-$$name tests/data/fuzz/$$name/* || exit; done

fuzz:
	$(MAKE) BUILD=$(FUZZ) CC=$(FUZZ_CC) $(FUZZERS:%=$(FUZZ)/fuzz-%) \
	    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	$(foreach name,$(FUZZERS),mkdir -p $(FUZZ)/$(name) && $(FUZZ)/fuzz-$(name) -max_total_time=$(FUZZ_TIME) \
	    -max_len=$(or $(MAX_LEN_$(name)),3000) -timeout=20 -artifact_prefix=$(FUZZ)/$(name)- $(FUZZ)/$(name) \
	    tests/data/fuzz/$(name) $(SEEDS_$(name)) &&) true
