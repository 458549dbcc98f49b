/* A hash table with linear probing, at most half full, in a mapped file. A slot holds 120 bits of the
 * label's hash in place of the label: among a billion labels, two collide once in 10^18 imports.
 * The text of listed labels is appended to a second file, each followed by a NUL.
 */
#include "import/names.h"

#include "import/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

enum { FIRST_CAPACITY = 4096, FLAG_BITS = 8 };

typedef struct {
    uint64_t low;
    uint64_t high : 64 - FLAG_BITS;
    uint64_t flags : FLAG_BITS; /* none in a free slot */
} Slot;

struct Names {
    const char *folder;
    Slot *slots;
    size_t count, capacity;
    FILE *list;
};

static Slot key_of(Text label)
{
    XXH128_hash_t hash = XXH3_128bits(label.data, label.length);
    return (Slot){.low = hash.low64, .high = hash.high64 >> FLAG_BITS};
}

/* The key's slot, or the free one where it belongs. */
static Slot *find(const Names *names, Slot key)
{
    for (size_t i = key.low;; i++) {
        Slot *slot = &names->slots[i & (names->capacity - 1)];
        if (!slot->flags || (slot->low == key.low && slot->high == key.high))
            return slot;
    }
}

static bool fail_scratch(const Names *names, GError **error)
{
    return fail_errno(error, "cannot use a temporary file in %s", names->folder);
}

static bool map_slots(const Names *names, size_t capacity, Slot **slots, GError **error)
{
    int file = scratch_open(names->folder, error);
    if (file < 0)
        return false;
    /* With its room reserved, a full disk is an error here and not a signal later. */
    size_t size = capacity * sizeof(Slot);
    errno = posix_fallocate(file, 0, (off_t)size);
    *slots = errno ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    bool mapped = *slots != MAP_FAILED || fail_scratch(names, error);
    close(file);
    return mapped;
}

static void unmap_slots(const Names *names)
{
    if (names->slots)
        munmap(names->slots, names->capacity * sizeof(Slot));
}

static bool resize(Names *names, size_t capacity, GError **error)
{
    Names old = *names;
    Slot *slots;
    if (!map_slots(names, capacity, &slots, error))
        return false;
    names->slots = slots;
    names->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].flags)
            *find(names, old.slots[i]) = old.slots[i];
    unmap_slots(&old);
    return true;
}

static bool open_list(Names *names, GError **error)
{
    int file = scratch_open(names->folder, error);
    return file >= 0 && ((names->list = fdopen(file, "w+")) || fail_scratch(names, error));
}

Names *names_new(const char *folder, GError **error)
{
    Names *names = g_new0(Names, 1);
    names->folder = folder;
    if (!open_list(names, error) || !resize(names, FIRST_CAPACITY, error))
        g_clear_pointer(&names, names_free);
    return names;
}

void names_free(Names *names)
{
    if (!names)
        return;
    unmap_slots(names);
    if (names->list)
        fclose(names->list);
    g_free(names);
}

unsigned names_get(const Names *names, Text label)
{
    return find(names, key_of(label))->flags;
}

bool names_mark(Names *names, Text label, unsigned flags, GError **error)
{
    Slot key = key_of(label);
    Slot *slot = find(names, key);
    unsigned added = flags & ~slot->flags;
    if (!added)
        return true;
    if ((added & NAME_LISTED) && fprintf(names->list, "%.*s%c", TEXT_ARGS(label), 0) < 0)
        return fail_scratch(names, error);
    names->count += !slot->flags;
    key.flags = slot->flags | added;
    *slot = key;
    return 2 * names->count <= names->capacity || resize(names, 2 * names->capacity, error);
}

bool names_each_listed(Names *names, bool (*visit)(void *context, Text label, GError **error), void *context,
                       GError **error)
{
    if (fseek(names->list, 0, SEEK_SET) != 0)
        return fail_scratch(names, error);
    char *label = NULL;
    size_t size = 0;
    bool ok = true;
    while (ok && getdelim(&label, &size, 0, names->list) > 0)
        ok = visit(context, text_of(label), error);
    free(label);
    return ok && (!ferror(names->list) || fail_scratch(names, error));
}
