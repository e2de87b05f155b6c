# ptxpost-rules.7 is made from the rule table and kept in the tree, so that installing needs no tool
# for it. `make man` renews it, and a test fails if it is stale.
.PHONY: man

$(BUILD)/man/rules-page: $(BUILD)/man/rules-page.o $(BUILD)/src/diag/rule.o $(BUILD)/src/base/str.o
	$(LINK) -o $@ $^

man: $(BUILD)/man/rules-page
	$< >man/ptxpost-rules.7

test-cli: $(BUILD)/man/rules-page
