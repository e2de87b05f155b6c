#include "binary/artifact.h"

#include "binary/archive.h"
#include "binary/container.h"
#include "binary/cubin.h"
#include "binary/device_link.h"
#include "binary/loading.h"

enum { MAGIC_MAX = 8, IMAGES_MAX = 1 << 17 };
/* Images that grow so many times, beyond so many bytes, are a bomb. Libraries grow tenfold. */
enum { GROWTH_MAX = 256, GROWTH_FREE = 256 << 20 };

/* A stated size counts only up to this, so that their sum cannot wrap around. */
#define SIZE_COUNTED_MAX ((uint64_t)1 << 46)

typedef struct {
    Scope *scope;
    Artifact *artifact;
    DeviceLinks links;
    size_t containers;
    uint64_t stored, unpacked; /* sums over the images */

    /* The file or member being read. */
    const char *name, *member, *path;
    size_t number;
    bool relocatable;
} Finder;

static void add_image(void *context, const Image *found, bool begins_container)
{
    Finder *finder = context;
    Artifact *artifact = finder->artifact;
    if (artifact->images.len == IMAGES_MAX)
        fail("'%s' is too large: it has more than %d images", artifact->name, IMAGES_MAX);
    finder->containers += begins_container;
    Image image = *found;
    image.artifact = artifact;
    image.number = ++finder->number;
    image.name = format(finder->scope, "%s[%zu %s]", finder->name, image.number, image.arch.text);
    image.file = finder->name;
    image.member = finder->member;
    image.target = target_find(str_of(image.arch.text));
    image.container = finder->containers;
    image.relocatable |= finder->relocatable;
    image.path = finder->path;
    PUSH(finder->scope, artifact->images) = image;

    finder->stored += image.stored.size;
    finder->unpacked += image.size < SIZE_COUNTED_MAX ? image.size : SIZE_COUNTED_MAX;
    uint64_t limit = GROWTH_FREE + GROWTH_MAX * finder->stored;
    if (finder->unpacked > limit)
        fail("'%s' is refused as a decompression bomb: %llu bytes of it would grow past %llu MiB",
             artifact->name, (unsigned long long)finder->stored, (unsigned long long)(limit >> 20));
}

static ImageSink sink_of(Finder *finder)
{
    return (ImageSink){add_image, finder};
}

static void read_fatbins(Finder *finder, Scope *reading, Extent file)
{
    (void)reading;
    fatbins_read(file, sink_of(finder));
}

static void read_offload_binaries(Finder *finder, Scope *reading, Extent file)
{
    (void)reading;
    offload_binaries_read(file, sink_of(finder));
}

static void read_cubin(Finder *finder, const Elf *elf)
{
    Image image = {.kind = IMAGE_CUBIN,
                   .arch = cubin_arch(elf),
                   .relocatable = elf->type == ELF_RELOCATABLE,
                   .stored = elf->file,
                   .size = elf->file.size};
    add_image(finder, &image, true);
    Artifact *artifact = finder->artifact;
    artifact->images.at[artifact->images.len - 1].name = finder->name;
}

static void note_runtime(Artifact *artifact, const Elf *elf)
{
    Strings needed = elf_needed(elf);
    EACH (const char *, library, needed) {
        const char *stem = "libcudart.so.";
        if (strncmp(*library, stem, strlen(stem)) != 0)
            continue;
        Str version = str_of(*library + strlen(stem));
        uint64_t major;
        if (str_to_uint(str_cut(&version, '.'), &major) && major <= UINT8_MAX)
            artifact->runtime = (unsigned)major;
    }
}

static void read_host_section(Finder *finder, const Elf *elf, const ElfSection *section,
                              HostFile *file)
{
    if (strcmp(section->name, ".nv_fatbin") == 0) {
        file->has_result = true;
        fatbins_read(elf_extent(elf, section), sink_of(finder));
    } else if (strcmp(section->name, "__nv_relfatbin") == 0) {
        file->has_input = finder->relocatable = true;
        fatbins_read(elf_extent(elf, section), sink_of(finder));
    } else if (strcmp(section->name, ".llvm.offloading") == 0) {
        finder->relocatable = elf->type == ELF_RELOCATABLE;
        offload_binaries_read(elf_extent(elf, section), sink_of(finder));
    }
    finder->relocatable = false;
}

static void read_host_elf(Finder *finder, const Elf *elf)
{
    /* nvcc embeds its fatbin with top-level assembly, which gcc -flto keeps in this section. */
    static const char lto_assembly[] = ".gnu.lto_.asm";
    Artifact *artifact = finder->artifact;
    HostFile file = {artifact->images.len, .is_member = finder->member != NULL};
    bool has_lto_assembly = false;
    for (size_t i = 1; i < elf->section_count; i++) {
        ElfSection section = elf_section(elf, i);
        read_host_section(finder, elf, &section, &file);
        has_lto_assembly |= strncmp(section.name, lto_assembly, strlen(lto_assembly)) == 0;
    }
    file.end = artifact->images.len;
    if (file.end > file.first) {
        note_runtime(artifact, elf);
        device_links_add(&finder->links, elf, file);
    } else if (has_lto_assembly) {
        artifact->opaque = finder->name;
    }
}

static void read_elf(Finder *finder, Scope *reading, Extent file)
{
    Elf elf = elf_open(reading, file);
    if (elf.machine == ELF_MACHINE_CUDA)
        read_cubin(finder, &elf);
    else
        read_host_elf(finder, &elf);
}

static void refuse_windows_file(Finder *finder, Scope *reading, Extent file)
{
    (void)finder, (void)reading;
    fail("cannot read '%s': it is a Windows program or DLL; give the fatbins or cubins in it",
         file.name);
}

static void read_archive(Finder *finder, Scope *reading, Extent file);

typedef struct {
    const char *magic;
    void (*read)(Finder *finder, Scope *reading, Extent file);
} Reader;

/* NULL if the file is no binary. */
static const Reader *reader_for(Str start)
{
    static const Reader readers[] = {
        {ELF_MAGIC, read_elf},
        {FATBIN_MAGIC, read_fatbins},
        {OFFLOAD_MAGIC, read_offload_binaries},
        {"MZ\x90", refuse_windows_file},
        {ARCHIVE_MAGIC, read_archive},
        {THIN_ARCHIVE_MAGIC, read_archive},
    };
    for (size_t i = 0; i < COUNT(readers); i++)
        if (str_starts(start, readers[i].magic))
            return &readers[i];
    return NULL;
}

/* Like a linker, it passes over members that are not objects. */
static void read_member(Finder *finder, Scope *reading, const Member *member)
{
    char magic[MAGIC_MAX];
    Str start = extent_start(member->content, magic, sizeof magic);
    const Reader *reader = reader_for(start);
    finder->name = member->content.name;
    finder->member = member->name;
    finder->number = 0;
    if (str_starts(start, BITCODE_MAGIC) &&
        str_find(extent_bytes(reading, member->content), "__cudaRegister"))
        finder->artifact->opaque = finder->name;
    else if (reader && reader->read == read_archive)
        fail("cannot read '%s': it is an archive inside an archive", finder->name);
    else if (reader)
        reader->read(finder, reading, member->content);
}

static void read_archive(Finder *finder, Scope *reading, Extent file)
{
    Archive archive = archive_open(finder->scope, file, finder->artifact->path);
    const char *path = finder->path;
    for (Member member; archive_next(&archive, reading, &member); scope_close(reading)) {
        finder->path = member.path ? member.path : path;
        read_member(finder, reading, &member);
    }
}

size_t count_images(const Artifact *artifact, ImageKind kind)
{
    size_t count = 0;
    EACH (const Image, image, artifact->images)
        count += image->kind == kind && (kind == IMAGE_PTX || !image->superseded);
    return count;
}

size_t container_end(const Artifact *artifact, size_t first)
{
    const Image *images = artifact->images.at;
    size_t end = first;
    while (end < artifact->images.len && images[end].container == images[first].container)
        end++;
    return end;
}

static void settle_container(Image *images, size_t count)
{
    bool has_cubin = false, has_ir = false;
    for (size_t i = 0; i < count; i++) {
        has_cubin |= images[i].kind == IMAGE_CUBIN;
        has_ir |= images[i].kind == IMAGE_IR;
    }
    for (size_t i = 0; i < count; i++) {
        /* Of PTX alone the device link makes nothing, and leaves it all to the driver. */
        images[i].superseded &= has_cubin || has_ir;
        images[i].beside_cubin = has_cubin || images[i].superseded;
    }
    pick_images(images, count);
}

static Artifact *artifact_new(Scope *scope, const char *path, const char *name)
{
    Artifact *artifact = alloc(scope, sizeof *artifact);
    *artifact = (Artifact){.path = path, .name = name};
    return artifact;
}

static Artifact *as_text(Scope *scope, Artifact *artifact)
{
    PUSH(scope, artifact->images) = (Image){artifact, IMAGE_PTX, artifact->name, artifact->name};
    return artifact;
}

/* `path` is where the images will find `file` again; NULL if it stays open. */
static Artifact *as_binary(Scope *scope, Artifact *artifact, const Reader *reader, Extent file,
                           const char *path)
{
    Finder finder = {scope, artifact, DEVICE_LINKS(scope), .name = artifact->name, .path = path};
    Scope *reading = scope_child(scope);
    artifact->binary = true;
    reader->read(&finder, reading, file);
    release(reading);
    device_links_mark(&finder.links, artifact->images.at);
    for (size_t first = 0, end; first < artifact->images.len; first = end) {
        end = container_end(artifact, first);
        settle_container(artifact->images.at + first, end - first);
    }
    return artifact;
}

Artifact *artifact_memory(Scope *scope, const char *name, Str content)
{
    Artifact *artifact = artifact_new(scope, name, name);
    const Reader *reader = reader_for(content);
    if (reader)
        return as_binary(scope, artifact, reader, extent_memory(name, content), NULL);
    as_text(scope, artifact)->images.at->stored = extent_memory(name, content);
    return artifact;
}

static void write_to_temp(void *context, Str bytes)
{
    const Temp *temp = context;
    file_write(temp->fd, bytes, temp->path);
}

/* Binaries are read out of order and by several threads, which needs a file. */
static const char *save_stream(Scope *scope, Source *source)
{
    Temp *temp = temp_file(scope, ".bin");
    source_copy(source, 0, UINT64_MAX, (Writer){write_to_temp, temp});
    temp_close(temp);
    return temp->path;
}

typedef struct {
    const char *path;
    Source *source;
    const Reader *reader;
} Probe;

static void probe_file(Scope *scope, void *context)
{
    Probe *probe = context;
    char magic[MAGIC_MAX];
    Source *source = source_open(scope, probe->path);
    probe->reader = reader_for(source_peek(source, magic, sizeof magic));
    probe->source = source;
}

Artifact *artifact_open(Scope *scope, const char *path, const char *name)
{
    Artifact *artifact = artifact_new(scope, path, name ? name : source_name(path));
    Scope *opened = scope_child(scope);
    Probe probe = {path};
    Failure failure;
    scope_try(opened, probe_file, &probe, &failure);
    bool is_stream = probe.source && (!probe.source->seekable || strcmp(path, "-") == 0);
    if (probe.reader) {
        const char *file = is_stream ? save_stream(scope, probe.source) : path;
        as_binary(scope, artifact, probe.reader, extent_open(opened, file, artifact->name), file);
    } else {
        as_text(scope, artifact)->pipe = is_stream ? probe.source : NULL;
    }
    if (!artifact->pipe)
        release(opened);
    return artifact;
}

typedef struct {
    const char *path;
    bool found;
} Search;

static void search_file(Scope *scope, void *context)
{
    Search *search = context;
    const Artifact *artifact = artifact_open(scope, search->path, NULL);
    search->found = artifact->binary && artifact->images.len;
}

bool has_device_code(Scope *scope, const char *path)
{
    Search search = {path};
    Scope *opened = scope_child(scope);
    Failure failure;
    scope_try(opened, search_file, &search, &failure);
    release(opened);
    return search.found;
}
