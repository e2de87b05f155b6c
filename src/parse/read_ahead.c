#include "parse/read_ahead.h"

enum { SHEETS = 4 };
/* An overlap is this much, for the margins of both sheets, and this part of a chunk. */
enum { OVERLAP_MIN = 2 * SHEET_MARGIN + SCAN_BLOCK, OVERLAPS_IN_CHUNK = 12 };

typedef struct {
    Sheet sheet;
    const ReadAheadSetup *setup;
    Ticket ticket; /* after this errand, the sheet is filled or is free to be */
    bool is_left;  /* for the parser's thread to fill */
} Slot;

struct ReadAhead {
    Scope own; /* so that the sheets outlast their errands */
    ReadAheadSetup setup;
    uint64_t next_base;
    size_t step;
    size_t current, ordered; /* sheet N is in slot N % SHEETS */
    Slot slots[SHEETS];
};

static void fill(void *argument)
{
    Slot *slot = argument;
    Sheet *sheet = &slot->sheet;
    const ReadAheadSetup *setup = slot->setup;
    size_t got;
    sheet->len = 0;
    do {
        got = source_read(setup->source, sheet->base + sheet->len, sheet->text + sheet->len,
                          sheet->cap - sheet->len);
        sheet->len += got;
    } while (got && sheet->len < sheet->cap);
    sheet->ended = !got;
    sheet_classify(sheet, setup->scan, 0);
    sheet_find_phrases(sheet, setup->scan, 0);
}

static Slot *slot_at(ReadAhead *ahead, size_t number)
{
    return &ahead->slots[number % SHEETS];
}

/* Writing can take longer than parsing. Then the two threads share the reading. */
static bool porter_is_behind(ReadAhead *ahead)
{
    return ahead->ordered >= SHEETS &&
           !porter_is_past(ahead->setup.porter, slot_at(ahead, ahead->current + 1)->ticket);
}

void read_ahead_recycle(ReadAhead *ahead)
{
    Porter *porter = ahead->setup.porter;
    for (; ahead->ordered < ahead->current + SHEETS; ahead->ordered++) {
        Slot *slot = slot_at(ahead, ahead->ordered);
        slot->sheet.base = ahead->next_base;
        slot->is_left = porter_is_behind(ahead);
        slot->ticket = slot->is_left ? porter_last(porter) : porter_post(porter, fill, slot);
        ahead->next_base += ahead->step;
    }
}

static void finalize(void *memory)
{
    ReadAhead *ahead = memory;
    porter_settle(ahead->setup.porter);
    scope_close(&ahead->own);
}

ReadAhead *read_ahead_new(Scope *scope, ReadAheadSetup setup, uint64_t end)
{
    ReadAhead *ahead = alloc_resource(scope, sizeof *ahead, finalize);
    size_t overlap = setup.source->chunk / OVERLAPS_IN_CHUNK + OVERLAP_MIN;
    ahead->setup = setup;
    ahead->step = setup.source->chunk;
    ahead->next_base = end - min_size(end, overlap);
    for (Slot *slot = ahead->slots; slot < ahead->slots + SHEETS; slot++) {
        slot->setup = &ahead->setup;
        sheet_reserve(&slot->sheet, &ahead->own, ahead->step + overlap);
    }
    read_ahead_recycle(ahead);
    return ahead;
}

Sheet *read_ahead_next(ReadAhead *ahead, uint64_t end)
{
    for (;; ahead->current++) {
        if (ahead->current == ahead->ordered)
            return NULL;
        Slot *slot = slot_at(ahead, ahead->current);
        porter_await(ahead->setup.porter, slot->ticket);
        if (slot->is_left)
            fill(slot);
        slot->is_left = false;
        if (slot->sheet.ended || slot->sheet.base + slot->sheet.len > end)
            return &slot->sheet;
    }
}
