# The comment atop retarget.c, generate.c and mutants.c says what each variable means.
DIFFERENTIAL := $(BUILD)/tests/differential
HARNESS_OPTIONS = PTXPOST='$(or $(PTXPOST),$(BUILD)/ptxpost)' PTXAS='$(PTXAS)' JOBS=$(JOBS)

.PHONY: differential generated mutants

$(DIFFERENTIAL)/retarget: $(addprefix $(DIFFERENTIAL)/,retarget.o harness.o) \
                          $(BUILD)/libptxpost.a
	$(LINK) -o $@ $^ $(LIBS)

$(DIFFERENTIAL)/generate: $(addprefix $(DIFFERENTIAL)/,generate.o derivation.o spacing.o harness.o) \
                          $(SUPPORT) $(BUILD)/libptxpost.a
	$(LINK) -o $@ $^ $(LIBS) -lcmocka

$(DIFFERENTIAL)/mutants: $(addprefix $(DIFFERENTIAL)/,mutants.o excerpt.o mutate.o specimens.o \
                         tally.o verdicts.o words.o harness.o) $(SUPPORT) $(BUILD)/libptxpost.a
	$(LINK) -o $@ $^ $(LIBS) -lcmocka

test-cli: $(addprefix $(DIFFERENTIAL)/,retarget generate mutants)

differential: $(DIFFERENTIAL)/retarget $(BUILD)/ptxpost
	@$< $(HARNESS_OPTIONS) PTX='$(PTX)' SAMPLE=$(SAMPLE)

generated: $(DIFFERENTIAL)/generate $(BUILD)/ptxpost
	@$< $(HARNESS_OPTIONS) GRAMMAR=tests/differential SAVE=$(BUILD)/failed-cases \
	    CASES=$(CASES) SEED=$(SEED) FIRST=$(FIRST)

mutants: $(DIFFERENTIAL)/mutants $(BUILD)/ptxpost
	@$< $(HARNESS_OPTIONS) PTX='$(PTX)' SAVE=$(BUILD)/mutants CASES=$(CASES) SEED=$(SEED) \
	    CACHE='$(or $(CACHE),$(BUILD)/ptxas-verdicts)' ONLY='$(ONLY)'
