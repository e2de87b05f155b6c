/* Edits to the module header. */
#ifndef REWRITE_HEADER_EDIT_H
#define REWRITE_HEADER_EDIT_H

#include "parse/event.h"
#include "policy/module_target.h"
#include "rewrite/editor.h"

/* Also takes the Header of a `.target` in a body, which has no version. */
void rewrite_header(Editor *editor, const Header *header, const ModuleTarget *heading);

#endif
