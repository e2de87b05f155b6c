/* The start of a module, and telling PTX from what is mistaken for it. */
#include "parse/grammar.h"

#define BUILT \
    "built code cannot be edited; apply the policy while it is compiled, with 'ptxpost wrap'"

/* clang-format off */
static const struct {
    const char *sign;
    bool leads; /* the sign is at the very start */
    const char *what, *advice;
} impostors[] = {
    {"\177ELF",          true,  "an ELF file, such as a cubin or an object", BUILT},
    {"\x50\xed\x55\xba", true,  "a fatbin", BUILT},
    {"!<arch>\n",        true,  "a static library", BUILT},
    {"!<thin>\n",        true,  "a static library", BUILT},
    {"BC\xc0\xde",       true,  "LLVM bitcode", "compile it first: llc -mtriple=nvptx64"},
    {"\xff\xfe",         true,  "UTF-16 text", "save it as ASCII or UTF-8; PowerShell's > writes UTF-16"},
    {"\xfe\xff",         true,  "UTF-16 text", "save it as ASCII or UTF-8"},
    {"\x1f\x8b",         true,  "gzip data", "unpack it first"},
    {"\033[",            true,  "text with a terminal's colour codes", "write it to a file without colours"},
    {"{",                true,  "JSON", "name a policy with -p"},
    {"Fatbin ",          false, "a cuobjdump listing, which may hold several modules", "write one file for each with cuobjdump -xptx all"},
    {"; ModuleID",       false, "LLVM IR", "compile it first: llc -mtriple=nvptx64"},
    {"target triple",    false, "LLVM IR", "compile it first: llc -mtriple=nvptx64"},
    {"define ",          false, "LLVM IR", "compile it first: llc -mtriple=nvptx64"},
    {".text",            false, "host assembly, such as x86", "give llc -mtriple=nvptx64"},
    {"__global__",       false, "CUDA source", "compile it first: nvcc -ptx"},
};
/* clang-format on */

static bool shows_sign(Str start, size_t i)
{
    if (impostors[i].leads)
        return str_starts(start, impostors[i].sign);
    for (Str rest = start; rest.len;) {
        Str line = str_trim(str_cut(&rest, '\n'));
        if (str_starts(line, impostors[i].sign) ||
            (impostors[i].sign[0] == '_' && str_find(line, impostors[i].sign)))
            return true;
    }
    return false;
}

/* Without a byte order mark, UTF-16 shows by a NUL in every other byte. */
static bool is_wide_text(Str start)
{
    const char *c = start.ptr;
    return start.len >= 4 && !c[0] == !c[2] && !c[1] == !c[3] && !c[0] != !c[1];
}

/* Whatever the lexer made of such an input is beside the point, so this is its only finding. */
static bool refuse(Parser *p, const char *what, const char *advice)
{
    Findings *findings = p->lex.in.findings;
    *findings = (Findings){.scope = findings->scope, .lint = findings->lint};
    Place start = {.file = p->lex.in.source->name, .line = 1, .column = 1};
    with_help(diagnose(findings, RULE_NOT_PTX, start, "the input is %s", what), "%s", advice);
    p->lex.in.stopped = true;
    return false;
}

/* Returns false unless the input looks like PTX that only lacks its .version. */
static bool identify(Parser *p, Str start)
{
    Scope *scope = p->lex.in.scope;
    for (size_t i = 0; i < COUNT(impostors); i++)
        if (shows_sign(start, i))
            return refuse(p, format(scope, "%s, not PTX", impostors[i].what), impostors[i].advice);
    if (is_wide_text(start))
        return refuse(p, "UTF-16 text, not PTX", "save it as ASCII or UTF-8");
    if (p->lex.kind == TOKEN_END && p->lex.in.findings->errors)
        return false;
    if (p->lex.kind == TOKEN_END && strcmp(p->lex.in.line_end, "\r") == 0)
        return refuse(p, "all one comment, since its lines end in CR alone",
                      "convert them: tr '\\r' '\\n'");
    if (p->lex.kind == TOKEN_END)
        return refuse(p, str_trim(start).len ? "empty but for comments" : "empty",
                      "if it comes from a pipe, the program before ptxpost has probably failed");
    if (p->lex.keyword == KW_NONE)
        return refuse(p, "not PTX: it does not start with .version", rules[RULE_NOT_PTX].fix);
    DIAGNOSE_TOKEN(p, RULE_MODULE_HEADER, "the module does not start with .version");
    lex_back(&p->lex);
    return true;
}

/* version := ".version" MAJOR "." MINOR, with nothing but blanks in between */
static void parse_version(Parser *p)
{
    Lexer *lex = &p->lex;
    uint64_t gap = lex->span.to;
    lex_next(lex);
    bool adjacent = gap + strspn(window_at(&lex->in, gap), " \t") == lex->span.from;
    p->header.version = adjacent ? version_parse(lex_text(lex)) : 0;
    p->header.version_span = lex->span;
    p->newer = p->header.version > version_latest();
    if (!p->header.version)
        with_help(DIAGNOSE_TOKEN(p, RULE_MODULE_HEADER,
                                 "expected a version such as 8.0 right after .version"),
                  "write the major and the minor number, on the same line: '.version 8.0'");
    if (lex->kind != TOKEN_NUMBER)
        lex_back(lex);
}

static TargetWord target_word(const Lexer *lex, Span lead, bool first)
{
    Str name = lex_text(lex);
    TargetWord word = {
        .span = lex->span, .lead = lead, .first = first, .target = target_find(name)};
    word.architecture = str_starts(name, "sm_") || str_starts(name, "compute_");
    while (word.option < OPTION_COUNT && !str_is(name, target_options[word.option].name))
        word.option++;
    return word;
}

/* target := ".target" NAME {"," NAME} */
bool parse_targets(Parser *p, Header *header)
{
    Lexer *lex = &p->lex;
    bool first = true;
    do {
        Span lead = lex->span;
        if (lex_next(lex) != TOKEN_NAME)
            return expected(p, "an architecture such as sm_80, or an option");
        TargetWord word = target_word(lex, lead, first);
        PUSH(lex->in.scope, header->words) = word;
        if (word.architecture)
            header->target = word.target;
        first = false;
    } while (lex_accept(lex, ','));
    return true;
}

static void skip_semicolon(Parser *p)
{
    if (lex_accept(&p->lex, ';')) {
        expected(p, "a directive");
        lex_next(&p->lex);
    }
}

/* address-size := ".address_size" INTEGER */
static void parse_address_size(Parser *p)
{
    uint64_t bits;
    if (!expect_integer(p, &bits))
        return;
    if (bits == 32)
        DIAGNOSE_TOKEN(p, RULE_ADDRESS_SIZE_32,
                       "32-bit addresses, which ptxas refuses from CUDA 12.6 on");
    else if (bits != 64)
        with_help(DIAGNOSE_TOKEN(p, RULE_MODULE_HEADER, ".address_size must be 32 or 64"),
                  "write 64");
    p->header.address_size = bits == 32 ? 32 : 64;
}

static bool starts_fragment(const Parser *p)
{
    Keyword keyword = p->lex.keyword;
    if (p->header_rule == HEADER_OPTIONAL)
        return keyword != KW_VERSION;
    bool symbol = keywords[keyword].role == ROLE_LINKAGE || keyword == KW_FUNC ||
                  keyword == KW_ENTRY || starts_variable(keyword);
    return p->header_rule == HEADER_IF_MODULE && symbol;
}

/* rest := target {target} [address-size]. Returns the offset of the last of those, or 0. */
static uint64_t parse_after_version(Parser *p)
{
    Lexer *lex = &p->lex;
    Header *header = &p->header;
    skip_semicolon(p);
    while (lex_accept_keyword(lex, KW_TARGET) && parse_targets(p, header))
        skip_semicolon(p);
    if (!header->words.len && !p->broken && header->version) {
        lex_next(lex);
        DIAGNOSE_TOKEN(p, RULE_MODULE_HEADER, "expected .target after .version");
        lex_back(lex);
    }
    if (lex_accept_keyword(lex, KW_ADDRESS_SIZE)) {
        uint64_t at = lex->span.from;
        parse_address_size(p);
        return at;
    }
    if (header->words.len && !p->broken)
        lex_return_to(lex, header->words.at[header->words.len - 1].span.to);
    return 0;
}

/* header := version rest */
const Header *parse_header(Parser *p)
{
    Lexer *lex = &p->lex;
    Window *w = &lex->in;
    char first[WINDOW_FIRST];
    Str start = {first, min_size(w->len, sizeof first)};
    memcpy(first, w->text, start.len);
    if (str_starts(start, "\xef\xbb\xbf")) {
        w->pos = 3;
        start = str_after(start, w->pos);
        emit(p, &(Event){EVENT_STRAY, .span = {0, w->pos}});
    }
    lex_begin(lex);
    uint64_t from = lex->span.from, address_size_at = 0;
    p->header.by_llvm = str_find(str_first(start, (size_t)from), "LLVM NVPTX");
    p->header.absent = starts_fragment(p);
    if (p->header.absent)
        lex_back(lex);
    else if (lex->keyword == KW_VERSION)
        parse_version(p);
    else if (!identify(p, start))
        return NULL;
    if (!p->header.absent)
        address_size_at = parse_after_version(p);
    emit(p, &(Event){EVENT_HEADER, .span = {from, window_offset(w)}, .header = &p->header});
    if (address_size_at)
        emit_feature_at(p, &keywords[KW_ADDRESS_SIZE].feature, address_size_at);
    window_release(w);
    return &p->header;
}
