# The occupancy calculator's header, from the toolkit whose nvcc is on PATH.
$(BUILD)/tests/unit/test_occupancy.o: CPPFLAGS += $(addprefix -idirafter , \
    $(foreach bin,$(dir $(realpath $(shell command -v nvcc))), \
        $(wildcard $(bin)../include $(bin)../targets/*/include)))
