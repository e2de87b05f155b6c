#include "binary/artifact.h"

ArchName arch_name(unsigned sm, char suffix)
{
    ArchName name = {sm, suffix};
    snprintf(name.text, sizeof name.text, "sm_%u%c", sm, suffix);
    return name;
}

ArchName arch_name_of(Str text)
{
    char suffix = '\0';
    if (str_ends(text, "a") || str_ends(text, "f"))
        suffix = text.ptr[--text.len];
    uint64_t sm;
    bool valid = str_is(str_cut(&text, '_'), "sm") && str_to_uint(text, &sm) && sm <= UINT16_MAX;
    return valid ? arch_name((unsigned)sm, suffix) : arch_name(0, '\0');
}

Extent image_load(Scope *scope, const Image *image)
{
    Extent stored = image->stored;
    if (image->path)
        stored.fd = extent_open(scope, image->path, image->name).fd;
    stored.name = image->name;
    if (image->compression == COMPRESSION_NONE)
        return stored;
    return extent_memory(image->name, decompress(scope, image->compression, stored, image->size));
}

static Source *embedded_source(Scope *scope, const Image *image)
{
    Scope *loaded = scope_child(scope);
    Str text = extent_bytes(loaded, image_load(loaded, image));
    while (text.len && !text.ptr[text.len - 1])
        text.len--;
    Source *source = source_memory(scope, image->name, text);
    source->owned = loaded;
    return source;
}

Source *image_source(Scope *scope, const Image *image)
{
    const Artifact *artifact = image->artifact;
    if (artifact->binary || image->stored.memory)
        return embedded_source(scope, image);
    Source *source = artifact->pipe ? artifact->pipe : source_open(scope, artifact->path);
    source->name = artifact->name;
    return source;
}
