#include "binary/device_link.h"

enum { LINK_NAME_MAX = 1024 };

void device_links_add(DeviceLinks *links, const Elf *elf, HostFile file)
{
    static const char prefix[] = "__cudaRegisterLinkedBinary";
    if (!file.has_input && !(file.has_result && file.is_member))
        return;
    Scope *scope = links->defined.scope;
    ElfSymbols symbols = elf_symbols(elf);
    for (size_t i = 0; i < symbols.count; i++) {
        ElfSymbol symbol = elf_symbol(&symbols, i);
        if (strncmp(symbol.name, prefix, strlen(prefix)) != 0)
            continue;
        Digest name = digest_of((Str){symbol.name, strnlen(symbol.name, LINK_NAME_MAX)});
        if (symbol.section) {
            map_add(&links->defined, name, NULL);
        } else {
            PUSH(scope, links->referred) = (LinkReference){name, links->files.len};
            file.has_result = true; /* unless no other member turns out to define the name */
        }
    }
    PUSH(scope, links->files) = file;
}

void device_links_mark(DeviceLinks *links, Image *images)
{
    EACH (const LinkReference, reference, links->referred)
        if (!map_find(&links->defined, reference->name))
            links->files.at[reference->file].has_result = false;
    EACH (const HostFile, file, links->files)
        for (size_t i = file->first; file->has_input && file->has_result && i < file->end; i++)
            images[i].superseded = images[i].relocatable;
}
