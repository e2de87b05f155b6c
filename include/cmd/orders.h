/*
 * What `wrap` tells the copies of ptxpost that a compiler starts in the place of its tools, and
 * what they tell it back. Both go through a temporary folder, which also holds the links to
 * ptxpost.
 */
#ifndef CMD_ORDERS_H
#define CMD_ORDERS_H

#include "cmd/options.h"

#define ORDERS_VARIABLE "PTXPOST_HOOK"

/* One step of the compile. */
typedef struct {
    const char *hook;   /* the name under which ptxpost is started */
    const char *tool;   /* the path of what it stands in for */
    const char *ptx;    /* the stable name of the module that it reads; "" for nvlink */
    const char *arch;   /* of ptxas; "" for the other tools */
    const char *source; /* for the "files" of a rule */
    const char *label;  /* the module's name in messages */
    bool assembled;     /* some step makes machine code of the module */
} Order;

typedef struct {
    Scope *scope;
    const char *folder;
    Options options; /* the flags of `wrap`, and the absolute path of ptxpost as its `program` */
    VEC(Order) list;
} Orders;

/* Makes the folder, which goes when `scope` does. */
Orders orders_new(Scope *scope, const Options *options);
/* Writes the orders and a link for each tool. Returns the setting that leads to them. */
const char *orders_publish(const Orders *orders);
/* Those that the environment leads to. */
Orders orders_load(Scope *scope);

/* The path of a file in the folder. */
const char *orders_path(const Orders *orders, const char *name);
/* Makes the empty file `name`. Returns false if some process has done so already. */
bool orders_mark(const Orders *orders, const char *name);

/* The first order for these that no process has taken yet; or NULL. */
const Order *orders_take(const Orders *orders, const char *hook, const char *ptx, const char *arch);
void orders_finish(const Orders *orders, const Order *order);
bool orders_taken(const Orders *orders, const Order *order);
bool orders_finished(const Orders *orders, const Order *order);

#endif
