#include "binary/archive.h"

#include "io/file.h"

enum { MAGIC_SIZE = sizeof ARCHIVE_MAGIC - 1, MEMBER_NAME_MAX = 4096 };

/* Each field is text, padded with spaces. */
typedef struct {
    char name[16], date[12], owner[6], group[6], mode[8], size[10], end[2];
} MemberHeader;

Archive archive_open(Scope *scope, Extent file, const char *path)
{
    char magic[MAGIC_SIZE];
    bool thin = str_is(extent_start(file, magic, sizeof magic), THIN_ARCHIVE_MAGIC);
    return (Archive){.file = file, .path = path, .thin = thin, .next = MAGIC_SIZE, .scope = scope};
}

static uint64_t number_in(Extent file, Str field)
{
    uint64_t number;
    if (!str_to_uint(str_trim(field), &number))
        damaged(file.name, "a member's header has a bad number");
    return number;
}

/* Returns the size of the member. */
static uint64_t read_header(Extent file, uint64_t offset, MemberHeader *header)
{
    extent_copy(file, offset, header, sizeof *header, "a member's header");
    if (memcmp(header->end, "`\n", sizeof header->end) != 0)
        damaged(file.name, "no member begins at offset %llu", (unsigned long long)offset);
    return number_in(file, (Str){header->size, sizeof header->size});
}

static Str without_slash(Str name)
{
    return str_ends(name, "/") ? str_first(name, name.len - 1) : name;
}

/* GNU writes "k.o/", or "/120" for an offset in the table of long names. */
static Str gnu_name(const Archive *archive, Str field)
{
    if (!str_starts(field, "/"))
        return without_slash(field);
    uint64_t offset = number_in(archive->file, str_after(field, 1));
    if (offset >= archive->long_names.len)
        damaged(archive->file.name, "a member's name lies outside the table of names");
    Str rest = str_first(str_after(archive->long_names, (size_t)offset), MEMBER_NAME_MAX);
    return without_slash(str_cut(&rest, '\n'));
}

/* BSD writes "#1/20" for a name that takes the first 20 bytes of the content. */
static void read_stored(const Archive *archive, Str field, Extent content, Member *member)
{
    if (str_starts(field, "#1/")) {
        char name[MEMBER_NAME_MAX];
        uint64_t len = number_in(content, str_after(field, strlen("#1/")));
        Extent stored = extent_part(content, 0, len, "a member's name");
        member->name = copy_str(archive->scope, extent_start(stored, name, sizeof name));
        member->content = extent_after(content, len, "a member");
    } else {
        member->name = copy_str(archive->scope, gnu_name(archive, field));
        member->content = content;
    }
}

/* The name is a path. "/120:68" is the member at offset 68 of the archive that is named at 120. */
static void read_thin(const Archive *archive, Scope *reading, Str field, Member *member)
{
    member->name = copy_str(archive->scope, gnu_name(archive, str_cut(&field, ':')));
    member->path = path_beside(archive->scope, archive->path, member->name);
    member->content = extent_open(reading, member->path, member->path);
    if (field.len) {
        MemberHeader header;
        uint64_t offset = number_in(archive->file, without_slash(field));
        uint64_t size = read_header(member->content, offset, &header);
        member->content = extent_part(member->content, offset + sizeof header, size, "a member");
    }
}

bool archive_next(Archive *archive, Scope *reading, Member *member)
{
    while (archive->next < archive->file.size) {
        MemberHeader header;
        uint64_t size = read_header(archive->file, archive->next, &header);
        Str field = str_trim((Str){header.name, sizeof header.name});
        bool is_table = str_is(field, "/") || str_is(field, "//") || str_is(field, "/SYM64/");
        Extent content = extent_part(archive->file, archive->next + sizeof header,
                                     archive->thin && !is_table ? 0 : size, "a member");
        archive->next += sizeof header + content.size + content.size % 2;
        if (str_is(field, "//") && !archive->long_names.ptr)
            archive->long_names = extent_bytes(archive->scope, content);
        if (is_table)
            continue;
        *member = (Member){0};
        if (archive->thin)
            read_thin(archive, reading, field, member);
        else
            read_stored(archive, field, content, member);
        member->content.name = format(archive->scope, "%s(%s)", archive->file.name, member->name);
        return true;
    }
    return false;
}
