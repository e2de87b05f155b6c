#include "parse/sheet.h"

/* Past `len`: semicolons, so that no search needs a bound, and room for whole blocks. */
enum { PADDING = 4 * SCAN_BLOCK, OVERRUN = SCAN_OVERRUN * SCAN_BLOCK };
/* Where phrases are shorter than this on average, the last ones are not listed. */
enum { BYTES_PER_PHRASE = 10 };

void sheet_reserve(Sheet *sheet, Scope *scope, size_t cap)
{
    size_t blocks = (cap + PADDING) / SCAN_BLOCK + SCAN_OVERRUN + 1;
    /* With blocks on cache lines, both reading and scanning are faster. */
    char *memory = resize(scope, NULL, SCAN_BLOCK + cap + PADDING + OVERRUN),
         *text = memory + -(uintptr_t)memory % SCAN_BLOCK;
    if (sheet->len)
        memcpy(text, sheet->text, sheet->len);
    release(sheet->memory);
    sheet->memory = memory;
    sheet->text = text;
    Bitmaps *all = &sheet->maps;
    uint64_t **const maps[] = {&all->newline, &all->comment, &all->blank, &all->stop,
                               &all->start,   &all->edge,    &all->digit, &all->name};
    for (size_t i = 0; i < COUNT(maps); i++)
        *maps[i] = resize(scope, *maps[i], blocks * sizeof(uint64_t));
    all->lines = resize(scope, all->lines, blocks * sizeof(uint32_t));
    all->lines[0] = 0;
    release(sheet->phrases);
    sheet->phrases = NULL;
    sheet->phrases = resize(scope, NULL, (cap / BYTES_PER_PHRASE + 2) * sizeof(Phrase));
    sheet->cap = cap;
}

void sheet_classify(Sheet *sheet, const Scanner *scan, size_t from)
{
    sheet->maps.odd &= from > 0;
    sheet->has_phrases = false;
    memset(sheet->text + sheet->len, ';', PADDING + OVERRUN);
    scan->classify(sheet->text, from / SCAN_BLOCK, (sheet->len + PADDING) / SCAN_BLOCK,
                   &sheet->maps);
}

void sheet_find_phrases(Sheet *sheet, const Scanner *scan, size_t from)
{
    phrases_find(scan, &(PhraseSearch){sheet->text, &sheet->maps, from, sheet_limit(sheet),
                                       sheet->phrases + 1, sheet->cap / BYTES_PER_PHRASE});
    sheet->has_phrases = true;
}
