# Not with CFLAGS, which may name sanitizers: these replace the same functions as the shim.
$(BUILD)/tests/faults/shim.so: tests/faults/shim.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -U_FORTIFY_SOURCE -fno-builtin -shared -fPIC -o $@ $< -ldl

test-cli: $(BUILD)/tests/faults/shim.so
