#include "cmd/orders.h"

#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { ORDERS_SIZE_MAX = 16 << 20 };

static const Flag switches[] = {FLAG_STRICT, FLAG_VERBOSE};

Orders orders_new(Scope *scope, const Options *options)
{
    return (Orders){scope, path_resolve(scope, temp_folder(scope)->path), *options};
}

const char *orders_path(const Orders *orders, const char *name)
{
    return format(orders->scope, "%s/%s", orders->folder, name);
}

/* The file is a list of fields that each end in a NUL. False is an empty field. */
static void put_field(Buf *file, const char *text)
{
    buf_add(file, (Str){text, strlen(text) + 1});
}

static const char *take_field(Str *file)
{
    return str_cut(file, '\0').ptr;
}

static void put_order(Buf *file, const Order *order)
{
    put_field(file, order->hook);
    put_field(file, order->tool);
    put_field(file, order->ptx);
    put_field(file, order->arch);
    put_field(file, order->source);
    put_field(file, order->label);
    put_field(file, order->assembled ? "1" : "");
}

static Order take_order(Str *file)
{
    Order order;
    order.hook = take_field(file);
    order.tool = take_field(file);
    order.ptx = take_field(file);
    order.arch = take_field(file);
    order.source = take_field(file);
    order.label = take_field(file);
    order.assembled = *take_field(file) != '\0';
    return order;
}

const char *orders_publish(const Orders *orders)
{
    Buf file = {.scope = orders->scope};
    put_field(&file, orders->options.program);
    put_field(&file, orders->options.value[FLAG_POLICY]);
    for (size_t i = 0; i < COUNT(switches); i++)
        put_field(&file, orders->options.value[switches[i]] ? "1" : "");
    EACH (const Order, order, orders->list) {
        put_order(&file, order);
        const char *link = orders_path(orders, order->hook);
        if (symlink(orders->options.program, link) != 0 && errno != EEXIST)
            fail_errno("create", link);
    }
    output_save(orders->scope, orders_path(orders, "orders"), buf_str(&file));
    return format(orders->scope, ORDERS_VARIABLE "=%s", orders->folder);
}

Orders orders_load(Scope *scope)
{
    Orders orders = {scope, getenv(ORDERS_VARIABLE)};
    Str file = file_read(scope, orders_path(&orders, "orders"), ORDERS_SIZE_MAX);
    orders.options.program = take_field(&file);
    orders.options.value[FLAG_POLICY] = take_field(&file);
    for (size_t i = 0; i < COUNT(switches); i++)
        orders.options.value[switches[i]] = *take_field(&file) ? "" : NULL;
    while (file.len)
        PUSH(scope, orders.list) = take_order(&file);
    return orders;
}

bool orders_mark(const Orders *orders, const char *name)
{
    const char *path = orders_path(orders, name);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 && errno != EEXIST)
        fail_errno("create", path);
    return fd >= 0 && close(fd) == 0;
}

static const char *mark_name(const Orders *orders, const Order *order, const char *state)
{
    return format(orders->scope, "%td.%s", order - orders->list.at, state);
}

const Order *orders_take(const Orders *orders, const char *hook, const char *ptx, const char *arch)
{
    EACH (const Order, order, orders->list) {
        bool same = strcmp(order->hook, hook) == 0 && strcmp(order->ptx, ptx) == 0 &&
                    strcmp(order->arch, arch) == 0;
        if (same && orders_mark(orders, mark_name(orders, order, "taken")))
            return order;
    }
    return NULL;
}

void orders_finish(const Orders *orders, const Order *order)
{
    orders_mark(orders, mark_name(orders, order, "finished"));
}

bool orders_taken(const Orders *orders, const Order *order)
{
    return access(orders_path(orders, mark_name(orders, order, "taken")), F_OK) == 0;
}

bool orders_finished(const Orders *orders, const Order *order)
{
    return access(orders_path(orders, mark_name(orders, order, "finished")), F_OK) == 0;
}
