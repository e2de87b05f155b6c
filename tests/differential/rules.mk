# The comment atop retarget.c and generate.c says what each variable means.
DIFFERENTIAL := $(BUILD)/tests/differential
HARNESS_OPTIONS = PTXPOST='$(or $(PTXPOST),$(BUILD)/ptxpost)' PTXAS='$(PTXAS)' JOBS=$(JOBS)

.PHONY: differential generated

$(DIFFERENTIAL)/retarget: $(addprefix $(DIFFERENTIAL)/,retarget.o cubin.o harness.o) \
                          $(BUILD)/libptxpost.a
	$(LINK) -o $@ $^ $(LIBS)

$(DIFFERENTIAL)/generate: $(addprefix $(DIFFERENTIAL)/,generate.o grammar.o layout.o harness.o) \
                          $(SUPPORT) $(BUILD)/libptxpost.a
	$(LINK) -o $@ $^ $(LIBS) -lcmocka

test-cli: $(DIFFERENTIAL)/retarget $(DIFFERENTIAL)/generate

differential: $(DIFFERENTIAL)/retarget $(BUILD)/ptxpost
	@$< $(HARNESS_OPTIONS) PTX='$(PTX)' SAMPLE=$(SAMPLE)

generated: $(DIFFERENTIAL)/generate $(BUILD)/ptxpost
	@$< $(HARNESS_OPTIONS) GRAMMAR=tests/differential SAVE=$(BUILD)/failed-cases \
	    CASES=$(CASES) SEED=$(SEED) FIRST=$(FIRST)
