VERSION = 0.1.0

PREFIX ?= /usr/local
CFLAGS ?= -O2
BUILD ?= build

# Table rows leave out their trailing zeros.
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wpedantic -Wstrict-prototypes -Wmissing-prototypes \
           -Wvla -Wwrite-strings -Wno-missing-field-initializers
BREW := $(shell command -v brew >/dev/null && brew --prefix)
LANGUAGE = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' -Iinclude \
           $(if $(BREW),-isystem $(BREW)/include)
# On x86, gcc clears even small structs with "rep stos", which takes longer than parsing a line.
TUNING := $(shell $(CC) -Werror -mstringop-strategy=libcall -E -x c /dev/null >/dev/null 2>&1 && \
                  echo -mstringop-strategy=libcall)
COMPILE = $(CC) $(LANGUAGE) -pthread $(TUNING) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(if $(BREW),-L$(BREW)/lib) $(LDFLAGS)
LIBS = -lcjson -lpcre2-8 -liberty

SOURCES := $(sort $(wildcard src/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/ptxpost

$(BUILD)/ptxpost: $(BUILD)/src/main.o $(OBJECTS)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/libptxpost.a: $(OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(BUILD)

include tests/tests.mk
-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
