/*
 * LLVM's offload binary holds one image with a table of strings, such as "arch". Clang embeds one
 * for each architecture under -fgpu-rdc and for OpenMP. Offsets count from its start.
 *
 *   header   0 u32 magic   4 u32 version   8 u64 size   16 u64 offset of the entries
 *           24 u64 in version 1 their size, and in version 2 their number
 *   entry    0 u16 kind    8 u64 offset of the strings  16 u64 their number
 *           24 u64 offset of the image                  32 u64 its size
 *   string   0 u64 offset of the key   8 u64 offset of the value   16 u64, in version 2, its size
 */
#include "binary/container.h"

#include "binary/elf.h"

enum { HEADER_SIZE = 32, ENTRY_SIZE = 40, STRINGS_MAX = 64, TEXT_MAX = 64 };
enum { KIND_BITCODE = 2, KIND_PTX = 5 };

typedef struct {
    Extent bytes;
    uint64_t unclaimed; /* of those bytes, by the images so far */
    uint32_t version;
    ImageSink sink;
    ArchName first; /* of the container in progress; empty before there is one */
} OffloadReader;

static Str text_at(const OffloadReader *reader, uint64_t offset, char *into)
{
    Str text = extent_start(extent_after(reader->bytes, offset, "a string"), into, TEXT_MAX);
    return str_cut(&text, '\0');
}

/* Empty if the entry has no such key. `into` has room for TEXT_MAX bytes. */
static Str value_of(const OffloadReader *reader, const char *entry, const char *key, char *into)
{
    size_t step = reader->version == 1 ? 16 : 24;
    for (size_t i = 0; i < STRINGS_MAX && i < le64(entry + 16); i++) {
        char pair[16];
        extent_copy(reader->bytes, le64(entry + 8) + i * step, pair, sizeof pair, "a string");
        if (str_is(text_at(reader, le64(pair), into), key))
            return text_at(reader, le64(pair + 8), into);
    }
    return STR("");
}

/* The stated kind comes from a file's extension, so the content has the last word. */
static ImageKind kind_of(unsigned stated, Str start)
{
    if (str_starts(start, ELF_MAGIC))
        return IMAGE_CUBIN;
    if (stated == KIND_BITCODE || str_starts(start, BITCODE_MAGIC))
        return IMAGE_IR;
    return stated == KIND_PTX || str_starts(start, "//") ? IMAGE_PTX : IMAGE_UNKNOWN;
}

static void read_entry(OffloadReader *reader, const char *entry)
{
    char text[TEXT_MAX];
    if (!str_starts(value_of(reader, entry, "triple", text), "nvptx"))
        return;
    Image image = {.arch = arch_name_of(value_of(reader, entry, "arch", text)),
                   .stored =
                       extent_part(reader->bytes, le64(entry + 24), le64(entry + 32), "an image")};
    if (image.stored.size > reader->unclaimed)
        damaged(reader->bytes.name, "the images of an offload binary overlap");
    reader->unclaimed -= image.stored.size;
    Str start = extent_start(image.stored, text, sizeof text);
    if (str_starts(start, FATBIN_MAGIC)) {
        fatbins_read(image.stored, reader->sink);
        reader->first = (ArchName){0};
        return;
    }
    image.kind = kind_of(le16(entry), start);
    image.size = image.stored.size;
    /* Nothing marks where one source file's images end, but each begins with the same target. */
    bool begins = !reader->first.text[0] || strcmp(reader->first.text, image.arch.text) == 0;
    if (begins)
        reader->first = image.arch;
    reader->sink.add(reader->sink.context, &image, begins);
}

void offload_binaries_read(Extent section, ImageSink sink)
{
    const char *what = "an offload binary";
    OffloadReader reader = {.sink = sink};
    while ((section = extent_skip_zeros(section)).size) {
        char header[HEADER_SIZE], entry[ENTRY_SIZE];
        extent_copy(section, 0, header, sizeof header, what);
        if (!str_starts((Str){header, sizeof header}, OFFLOAD_MAGIC) ||
            le64(header + 8) < sizeof header)
            damaged(section.name, "no offload binary begins at offset %llu",
                    (unsigned long long)section.offset);
        reader.version = le32(header + 4);
        if (reader.version != 1 && reader.version != 2)
            fail("cannot read '%s': it has an offload binary of version %u, which is not known",
                 section.name, reader.version);
        reader.bytes = extent_part(section, 0, le64(header + 8), what);
        reader.unclaimed = reader.bytes.size;
        section = extent_after(section, reader.bytes.size, what);
        for (uint64_t i = 0; i < (reader.version == 1 ? 1 : le64(header + 24)); i++) {
            extent_copy(reader.bytes, le64(header + 16) + i * sizeof entry, entry, sizeof entry,
                        what);
            read_entry(&reader, entry);
        }
    }
}
