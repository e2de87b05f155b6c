/* Copies an input to a writer, except for the spans that are replaced. */
#ifndef REWRITE_EDITOR_H
#define REWRITE_EDITOR_H

#include "io/output.h"
#include "parse/window.h"

typedef struct {
    Span old;
    Span new;           /* in Edits.text */
    const char *origin; /* the injected file that the new text is from, or NULL */
    uint64_t line;      /* in that file, of the first line of the new text that is not blank */
} Edit;

/* A record of the replacements, in order. */
typedef struct {
    VEC(Edit) list;
    Buf text;
} Edits;

/* Writes the whole of `source` with the edits made. */
void edits_write(const Edits *edits, Source *source, Writer writer);

/* Told of each change in words: `old` or `new` is empty where something is added or removed. */
typedef void ChangeListener(void *context, Place place, Str old, Str new, const char *cause);

typedef struct {
    Window *in;
    uint64_t done;        /* the input before this has been copied or replaced */
    Writer out;           /* `write` may be NULL */
    Output *output;       /* what `out` writes to, if it has the window's porter; or NULL */
    bool only_if_changed; /* write nothing until there is a change; the input must be a file */
    bool changed;
    Patches patches;        /* those that are still to be made */
    Edits *edits;           /* may be NULL */
    ChangeListener *listen; /* may be NULL */
    void *context;
    Buf text; /* for callers to build a replacement in */
} Editor;

/* Starts at the window's position. `editor` must stay where it is. */
void editor_attach(Editor *editor, Window *in);
/* `old` starts in the window, at or after the last one's end; it may end beyond the window. */
void editor_replace(Editor *editor, Span old, Str new);
/* Deletes a span in the window, and with it a line or trailing blanks that it would leave empty. */
void editor_delete(Editor *editor, Span span);
/* Copies the input up to `offset`, which is in the window, and passes on what the window lent. */
void editor_copy_to(Editor *editor, uint64_t offset);
void editor_tell(const Editor *editor, uint64_t offset, Str old, Str new, const char *cause);
/* The start of the blanks before `offset`; `*first` says whether they start the line. */
uint64_t editor_blanks_before(const Editor *editor, uint64_t offset, bool *first);

#endif
