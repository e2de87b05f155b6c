UNITS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/test_*.c)))
SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
TRANSCRIPTS ?= $(sort $(wildcard tests/cli/*.t))

.PHONY: test test-unit test-cli

$(BUILD)/tests/%.o: CPPFLAGS += -Itests

$(UNITS) $(BUILD)/tests/cli/runner: %: %.o $(SUPPORT) $(BUILD)/libptxpost.a
	$(LINK) -o $@ $^ $(LIBS) -lcmocka

test: test-unit test-cli

test-unit: $(UNITS)
	@status=0; for test in $(UNITS); do $$test || status=1; done; exit $$status

test-cli: $(BUILD)/ptxpost $(BUILD)/tests/cli/runner
	@$(BUILD)/tests/cli/runner $(BUILD) $(TRANSCRIPTS)

-include $(wildcard tests/*/rules.mk)
