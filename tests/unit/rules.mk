# Only nvcc knows where its headers are: what is on PATH may be a link or a script.
$(BUILD)/tests/unit/test_occupancy.o: override CPPFLAGS += $(addprefix -idirafter ,$(dir $(filter %/cuda_occupancy.h, \
    $(shell nvcc -M -x c -include cuda_occupancy.h /dev/null 2>/dev/null))))
