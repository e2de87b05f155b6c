/* Edits to the module header, and to .file. */
#ifndef REWRITE_HEADER_EDIT_H
#define REWRITE_HEADER_EDIT_H

#include "parse/event.h"
#include "policy/module_target.h"
#include "rewrite/editor.h"

/* Also takes the Header of a `.target` in a body, which has no version. */
void rewrite_header(Editor *editor, const Header *header, const ModuleTarget *result);
/* Makes one name of the directory and the name in a .file. */
void join_file_names(Editor *editor, const SourceFile *file);

#endif
