VERSION = 0.2.0

PREFIX ?= /usr/local
CFLAGS ?= -O3 $(LTO)
BUILD ?= build

# Table rows leave out their trailing zeros.
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wpedantic -Wstrict-prototypes -Wmissing-prototypes \
           -Wvla -Wwrite-strings -Wno-missing-field-initializers
BREW := $(shell command -v brew >/dev/null && brew --prefix)
# Homebrew has no libiberty, so there "make deps" builds it from the source of Homebrew's binutils.
BREW_INCLUDES = $(if $(BREW),-isystem $(BREW)/include -isystem build/libiberty/include)
BREW_LIBRARIES = $(if $(BREW),-L$(BREW)/lib -L$(BREW)/opt/llvm/lib -Lbuild/libiberty)
LANGUAGE = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' -Iinclude \
           $(BREW_INCLUDES)
# On x86, gcc clears even small structs with "rep stos", which takes longer than parsing a line.
# Lines are counted with popcnt, which x86 processors have had since 2008.
# The compiler is asked at first use, when "make deps" has installed it.
if_accepted = $(shell $(CC) -Werror $(1) -E -x c /dev/null >/dev/null 2>&1 && echo $(1))
TUNING = $(eval TUNING := $$(call if_accepted,-mstringop-strategy=libcall) \
                          $$(call if_accepted,-mpopcnt))$(TUNING)
# Short functions are read about 8% faster with inlining across files. Only gcc takes these options.
# The objects hold plain code as well, so that the many test programs are linked quickly without it.
LTO = $(eval LTO := $$(call if_accepted,-flto=auto -ffat-lto-objects -fuse-linker-plugin))$(LTO)
COMPILE = $(CC) $(LANGUAGE) -pthread $(TUNING) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK_PROGRAM = $(CC) -pthread $(TUNING) $(CFLAGS) $(BREW_LIBRARIES) $(LDFLAGS)
LINK = $(LINK_PROGRAM) -fno-lto
DEPS = CC='$(CC)' CPPFLAGS='$(BREW_INCLUDES) $(CPPFLAGS)' LDFLAGS='$(BREW_LIBRARIES) $(LDFLAGS)' \
       sh .ci/deps

# On a small module, most of a run goes on loading the program: each shared library, and relocating
# the tables of a position-independent executable, adds about a tenth. So archives are preferred
# where they are installed. A packager can set STARTUP= PCRE2_LIBS=-lpcre2-8 to have neither.
static_or_shared = $(firstword $(wildcard $(if $(BREW),$(BREW)/lib/lib$(1).a) \
                                          $(shell $(CC) -print-file-name=lib$(1).a)) -l$(1))
PCRE2_LIBS ?= $(call static_or_shared,pcre2-8)
ifeq ($(shell uname),Darwin)
CXXABI_LIBS ?= -lc++abi
else
CXXABI_LIBS ?= $(shell $(DEPS) demangler) -static-libgcc
STARTUP ?= -no-pie -Wl,--gc-sections,-z,relro,-z,now
endif
# libiberty has the demanglers for Rust and C++; libc++abi has LLVM's, for what clang added to C++.
LIBS = -lcjson $(PCRE2_LIBS) -liberty $(CXXABI_LIBS)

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

.PHONY: all deps demo schema install uninstall dist clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/ptxpost

$(BUILD)/ptxpost: $(BUILD)/src/main.o $(OBJECTS)
	$(LINK_PROGRAM) $(STARTUP) -o $@ $^ $(LIBS)

# For the tests.
$(BUILD)/libptxpost.a: $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/%.o: %.c | $(BUILD)/found-build
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# These print VERSION.
$(BUILD)/src/main.o $(BUILD)/src/diag/json_styles.o $(BUILD)/man/rules-page.o: Makefile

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

# Brings the schema's list of lint rules up to date: those whose level is not FIXED.
schema:
	{ sed '/"lint-rule": {$$/q' man/policy.schema.json && echo '      "enum": [' && \
	  sed -n '/^RULE(.*", FIXED,/d; s/^RULE([A-Z0-9_]*, \("[^"]*"\).*/\1,/p' include/diag/rules/*.def | \
	      LC_ALL=C sort | sed '$$s/,//; s/^/        /' && \
	  printf '      ]\n    }\n  }\n}\n'; } >man/policy.schema.new
	mv man/policy.schema.new man/policy.schema.json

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
