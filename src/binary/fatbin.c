/*
 * A fatbin is a header and a run of entries, each a header and a payload. NVIDIA does not document
 * them; the layout is that of CUDA 11 to 13.
 *
 *   fatbin   0 u32 magic    6 u16 header size    8 u64 size of the entries
 *   entry    0 u16 kind     4 u32 header size    8 u64 payload size, padded
 *           16 u32 compressed size              28 u32 architecture
 *           40 u64 flags                        56 u64 uncompressed size
 */
#include "binary/container.h"

enum { FATBIN_HEADER_SIZE = 16, ENTRY_HEADER_SIZE = 64 };
enum { ENTRY_PTX = 1, ENTRY_CUBIN = 2, ENTRY_LTO_IR = 8 };
enum {
    ENTRY_OLD_COMPRESSION = 0x1000,
    ENTRY_LZ4 = 0x2000,
    ENTRY_ZSTD = 0x8000,
    ENTRY_ARCH_SPECIFIC = 0x100000,
    ENTRY_FAMILY_SPECIFIC = 0x200000,
};

static ImageKind kind_of(unsigned kind, uint64_t flags)
{
    if (kind == ENTRY_LTO_IR)
        return IMAGE_IR;
    if (flags & ENTRY_OLD_COMPRESSION)
        return IMAGE_UNKNOWN;
    if (kind == ENTRY_PTX)
        return IMAGE_PTX;
    return kind == ENTRY_CUBIN ? IMAGE_CUBIN : IMAGE_UNKNOWN;
}

static char suffix_of(uint64_t flags)
{
    if (flags & ENTRY_ARCH_SPECIFIC)
        return 'a';
    return flags & ENTRY_FAMILY_SPECIFIC ? 'f' : '\0';
}

/* Takes the first entry off `entries`. */
static Image next_entry(Extent *entries)
{
    const char *what = "an image in a fatbin";
    char header[ENTRY_HEADER_SIZE];
    extent_copy(*entries, 0, header, sizeof header, what);
    uint32_t header_size = le32(header + 4);
    uint64_t flags = le64(header + 40);
    if (header_size < sizeof header)
        damaged(entries->name, "%s has a header of only %u bytes", what, header_size);
    Image image = {.kind = kind_of(le16(header), flags),
                   .arch = arch_name(le32(header + 28), suffix_of(flags)),
                   .stored = extent_part(*entries, header_size, le64(header + 8), what)};
    image.size = image.stored.size;
    *entries = extent_after(*entries, header_size + image.size, what);
    if (flags & (ENTRY_LZ4 | ENTRY_ZSTD)) {
        image.compression = flags & ENTRY_ZSTD ? COMPRESSION_ZSTD : COMPRESSION_LZ4;
        image.stored = extent_part(image.stored, 0, le32(header + 16), what);
        image.size = le64(header + 56);
    }
    return image;
}

void fatbins_read(Extent section, ImageSink sink)
{
    while ((section = extent_skip_zeros(section)).size) {
        char header[FATBIN_HEADER_SIZE];
        extent_copy(section, 0, header, sizeof header, "a fatbin");
        uint16_t header_size = le16(header + 6);
        if (!str_starts((Str){header, sizeof header}, FATBIN_MAGIC) || header_size < sizeof header)
            damaged(section.name, "no fatbin begins at offset %llu",
                    (unsigned long long)section.offset);
        Extent entries = extent_part(section, header_size, le64(header + 8), "a fatbin");
        section = extent_after(section, header_size + entries.size, "a fatbin");
        for (bool first = true; entries.size; first = false) {
            Image image = next_entry(&entries);
            sink.add(sink.context, &image, first);
        }
    }
}
