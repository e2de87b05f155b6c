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
# The compiler is asked at first use, when "make deps" has installed it.
TUNING = $(eval TUNING := $$(shell $(CC) -Werror -mstringop-strategy=libcall -E -x c /dev/null \
                                   >/dev/null 2>&1 && echo -mstringop-strategy=libcall))$(TUNING)
COMPILE = $(CC) $(LANGUAGE) -pthread $(TUNING) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(if $(BREW),-L$(BREW)/lib) $(LDFLAGS)
# LLVM's demangler is part of the system on macOS. Elsewhere it is linked in, so that nothing more
# is loaded at start-up.
CXXABI ?= $(if $(filter Darwin,$(shell uname)),-lc++abi,$(if $(BREW),-L$(BREW)/opt/llvm/lib) \
                                                        -l:libc++abi.a -static-libgcc)
LIBS = -lcjson -lpcre2-8 -liberty $(CXXABI)
DEPS = CC='$(CC)' CPPFLAGS='$(if $(BREW),-I$(BREW)/include) $(CPPFLAGS)' sh .ci/deps

SOURCES := $(sort $(wildcard src/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

# Each is SOURCE:PLACE, below PREFIX.
DATA = man/ptxpost.1:share/man/man1/ptxpost.1 \
       man/ptxpost-policy.5:share/man/man5/ptxpost-policy.5 \
       man/ptxpost-rules.7:share/man/man7/ptxpost-rules.7 \
       man/policy.schema.json:share/ptxpost/policy.schema.json \
       man/completion.bash:share/bash-completion/completions/ptxpost \
       man/completion.zsh:share/zsh/site-functions/_ptxpost
DIST = Makefile README.md CHANGELOG.md LICENSE .ci .clang-format .clang-tidy docs examples include \
       man src tests

.PHONY: all deps demo install uninstall dist clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/ptxpost

$(BUILD)/ptxpost: $(BUILD)/src/main.o $(OBJECTS)
	$(LINK) -o $@ $^ $(LIBS)

# For the tests.
$(BUILD)/libptxpost.a: $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/%.o: %.c | $(BUILD)/found-build
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# In "make -j deps demo", nothing is compiled until the packages are there.
$(BUILD)/found-%: | $(filter deps,$(MAKECMDGOALS))
	@$(DEPS) check $*
	@mkdir -p $(@D) && touch $@

deps:
	@$(DEPS) install build test

demo: $(BUILD)/ptxpost
	@echo 'examples/policy.json:' && cat examples/policy.json && echo
	$(BUILD)/ptxpost apply -p examples/policy.json --diff examples/blur.ptx
	@echo
	$(BUILD)/ptxpost apply -p examples/policy.json -v examples/blur.ptx -o $(BUILD)/blur.ptx

install: $(BUILD)/ptxpost
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(BUILD)/ptxpost "$(DESTDIR)$(PREFIX)/bin/ptxpost"
	for pair in $(DATA); do \
	    place="$(DESTDIR)$(PREFIX)/$${pair#*:}"; \
	    mkdir -p "$${place%/*}" && install -m 644 "$${pair%:*}" "$$place" || exit; \
	done

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/ptxpost"
	for pair in $(DATA); do rm -f "$(DESTDIR)$(PREFIX)/$${pair#*:}"; done
	[ ! -d "$(DESTDIR)$(PREFIX)/share/ptxpost" ] || rmdir "$(DESTDIR)$(PREFIX)/share/ptxpost"

dist:
	rm -rf $(BUILD)/ptxpost-$(VERSION) && mkdir -p $(BUILD)/ptxpost-$(VERSION)
	tar -cf - --exclude=build $(DIST) | tar -xf - -C $(BUILD)/ptxpost-$(VERSION)
	tar -czf ptxpost-$(VERSION).tar.gz -C $(BUILD) ptxpost-$(VERSION)
	rm -rf $(BUILD)/ptxpost-$(VERSION)

clean:
	rm -rf $(BUILD)

include $(wildcard src/*/rules.mk) man/rules.mk tests/tests.mk
-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
