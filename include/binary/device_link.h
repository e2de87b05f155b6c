/*
 * Which -rdc objects have been device-linked. A linked library or program still holds their
 * fatbins, and so does an archive that has the link's result as a member. Each such object calls a
 * function __cudaRegisterLinkedBinary_ID, which the device link defines.
 */
#ifndef BINARY_DEVICE_LINK_H
#define BINARY_DEVICE_LINK_H

#include "base/map.h"
#include "binary/elf.h"
#include "binary/image.h"

/* The images of one ELF file, by their index in the artifact. */
typedef struct {
    size_t first, end;
    bool has_input;  /* it has __nv_relfatbin */
    bool has_result; /* it has .nv_fatbin, where a link's result goes */
    bool is_member;
} HostFile;

typedef struct {
    Digest name;
    size_t file;
} LinkReference;

/* Start from DEVICE_LINKS(). */
typedef struct {
    Map defined;
    VEC(LinkReference) referred;
    VEC(HostFile) files;
} DeviceLinks;

#define DEVICE_LINKS(owner) ((DeviceLinks){.defined = MAP(owner, char)})

void device_links_add(DeviceLinks *links, const Elf *elf, HostFile file);
/* Marks the images that were input to a link as `superseded`. */
void device_links_mark(DeviceLinks *links, Image *images);

#endif
