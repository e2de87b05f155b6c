/* What `list` says of a binary as a whole. */
#ifndef CMD_LIST_BINARY_H
#define CMD_LIST_BINARY_H

#include "base/json_writer.h"
#include "binary/inventory.h"
#include "policy/policy.h"

/* `matched` has the Numbers of the rules that matched, by the digest of a kernel's symbol. */
void list_binary_text(Buf *out, const Inventory *inventory, const Map *matched,
                      const Policy *policy);
/* One element of "binaries". */
void list_binary_json(JsonWriter *json, const Inventory *inventory);

#endif
