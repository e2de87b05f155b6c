/* Files and folders that go away unless they are committed. */
#ifndef IO_TEMP_H
#define IO_TEMP_H

#include "base/signal_cleanup.h"
#include "io/file.h"

/* A file or a folder that is removed when it is released or a signal arrives, unless kept. */
typedef struct {
    Undo undo;
    int fd; /* of a file, until temp_close */
    bool exists;
    const char *destination; /* where temp_commit moves it; or NULL */
    char path[];
} Temp;

/* A new file that only the user can read, in TMPDIR. Its name ends in `suffix`. */
Temp *temp_file(Scope *scope, const char *suffix);
/* A new folder in TMPDIR. It is removed with all that it then holds. */
Temp *temp_folder(Scope *scope);
/* A new file in the folder of `destination`, with its permissions if it exists. */
Temp *temp_beside(Scope *scope, const char *destination);
/* Creates the folder `path`; NULL if it is there already. It is removed only if empty. */
Temp *temp_new_folder(Scope *scope, const char *path);
void temp_close(Temp *temp);
/* Keeps it, moved to its destination if it has one. Returns false, with errno, if it cannot. */
bool temp_commit(Temp *temp);

typedef VEC(Temp *) Temps;

/* Commits them all before any signal acts, or fails; with `undo`, after putting back what was
 * there. */
void temps_commit(Scope *scope, Temps temps, bool undo);

#endif
