UNITS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/test_*.c)))
SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
TRANSCRIPTS ?= $(sort $(wildcard tests/cli/*.t)) README.md docs/recipes.md

C_FILES := $(shell find src include man tests -name data -prune -o -name '*.[ch]' -print -o -name '*.inc' -print)

.PHONY: test test-unit test-cli lint format coverage

$(BUILD)/tests/%.o: LANGUAGE += -Itests
$(SUPPORT) $(UNITS:=.o) $(BUILD)/tests/cli/runner.o: | $(BUILD)/found-test

$(UNITS) $(BUILD)/tests/cli/runner: %: %.o $(SUPPORT) $(BUILD)/libptxpost.a
	$(LINK) -o $@ $^ $(LIBS) -lcmocka

test: test-unit test-cli

test-unit: $(UNITS)
	@status=0; for test in $(UNITS); do $$test || status=1; done; exit $$status

test-cli: $(BUILD)/ptxpost $(BUILD)/tests/cli/runner
	@$(BUILD)/tests/cli/runner $(BUILD) $(TRANSCRIPTS)

format:
	clang-format -i $(C_FILES)

$(BUILD)/tidy/%: % $(filter-out %.c,$(C_FILES)) .clang-tidy
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- $(LANGUAGE) -Itests $(CPPFLAGS) 2>$@.log || { cat $@.log; exit 1; }
	@touch $@

lint: $(addprefix $(BUILD)/tidy/,$(filter %.c,$(C_FILES)))
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck -x .ci/run .ci/deps examples/*.sh tests/*/*.sh
	shellcheck -s bash man/completion.bash
	mandoc -Tlint -Wwarning man/*.[157]
	actionlint examples/github-workflow.yml

# The lines of src/ that the tests run.
coverage:
	rm -rf $(BUILD)/coverage
	$(MAKE) BUILD=$(BUILD)/coverage CFLAGS='-O0 --coverage -fprofile-update=atomic' test \
	    TRANSCRIPTS='$(filter-out %/shim.t %/install.t,$(TRANSCRIPTS))'
	gcov -n $$(find $(BUILD)/coverage/src -name '*.gcno') | awk -F "[':% ]" ' \
	    /^File/ { file = $$3 } /^Lines/ && file ~ /^src/ { run += $$3 * $$6; all += $$6; print $$3 "%", file; file = "" } \
	    END { printf "%.1f%% of %d lines\n", run / all, all }'

-include $(wildcard tests/*/rules.mk)
