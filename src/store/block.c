#include "store/block.h"

#include <assert.h>
#include <xxhash.h>

typedef struct __attribute__((packed)) {
    uint32_t group_count;
    uint64_t checksum;
} Trailer;

static_assert(sizeof(GroupEntry) + sizeof(Trailer) >= KERNEL_OVERREAD_BYTES, "decoding stays in the block");

/* Fewer rows than this are not worth a group's overhead at the end of a block. */
enum { MIN_LAST_GROUP_ROWS = 12 };

static size_t encode_group(const Row *rows, size_t count, uint8_t *out)
{
    uint8_t *end = out;
    for (size_t column = 0; column < ROW_COLUMNS; column++) {
        uint32_t values[COLUMN_CAPACITY];
        for (size_t i = 0; i < count; i++)
            values[i] = rows[i].at[column];
        end = column_encode(values, count, end);
    }
    return (size_t)(end - out);
}

/* Encodes up to `*count` rows in `room` bytes, and sets `*count` to how many. Gives their size. */
static size_t fit_group(const Row *rows, size_t *count, size_t room, size_t likely_size, uint8_t *out)
{
    for (size_t size = likely_size;;) {
        if (size > room) {
            enum { OVERHEAD = 24 };
            *count = room > OVERHEAD ? *count * (room - OVERHEAD) / size : 0;
            if (*count < MIN_LAST_GROUP_ROWS)
                return *count = 0;
        }
        size = encode_group(rows, *count, out);
        if (size <= room)
            return size;
    }
}

Block block_encode(const Row *rows, size_t count, char out[BLOCK_MAX_BYTES])
{
    GroupEntry entries[BLOCK_MAX_GROUPS];
    size_t group_count = 0;
    size_t taken = 0;
    size_t used = 0;
    for (size_t size = 0; taken < count && group_count < BLOCK_MAX_GROUPS;) {
        size_t overhead = (group_count + 1) * sizeof *entries + sizeof(Trailer);
        size_t room = BLOCK_MAX_BYTES - MIN(used + overhead, BLOCK_MAX_BYTES);
        size_t row_count = MIN(count - taken, GROUP_ROWS);
        uint8_t group[ROW_COLUMNS * COLUMN_MAX_BYTES];
        size = fit_group(rows + taken, &row_count, room, size * row_count / GROUP_ROWS, group);
        if (!row_count)
            break;
        memcpy(out + used, group, size);
        used += size;
        taken += row_count;
        entries[group_count++] =
            (GroupEntry){rows[taken - 1], (uint32_t)XXH3_64bits(group, size), used, row_count};
    }
    char *end = mempcpy(out + used, entries, group_count * sizeof *entries);
    Trailer *trailer = (Trailer *)end;
    trailer->group_count = (uint32_t)group_count;
    trailer->checksum = XXH3_64bits(out + used, group_count * sizeof *entries + sizeof trailer->group_count);
    return (Block){rows[taken - 1], taken, {out, (size_t)(end - out) + sizeof *trailer}};
}

bool block_directory(const Block *block, Directory *directory)
{
    Text bytes = block->bytes;
    if (bytes.length < sizeof(Trailer) || bytes.length > BLOCK_MAX_BYTES)
        return false;
    const Trailer *trailer = (const Trailer *)(bytes.data + bytes.length - sizeof *trailer);
    size_t count = trailer->group_count;
    size_t size = count * sizeof(GroupEntry);
    if (!count || size > bytes.length - sizeof *trailer)
        return false;
    const GroupEntry *entries = (const GroupEntry *)trailer - count;
    size_t row_count = 0;
    for (size_t i = 0; i < count; i++)
        row_count += entries[i].row_count;
    *directory = (Directory){entries, count};
    return XXH3_64bits(entries, size + sizeof trailer->group_count) == trailer->checksum &&
           row_count == block->row_count && row_equal(entries[count - 1].last, block->last);
}

bool block_decode(const Block *block, const Directory *directory, size_t index, Group *group)
{
    const GroupEntry *entry = &directory->entries[index];
    const uint8_t *start = (const uint8_t *)block->bytes.data + (index ? entry[-1].end : 0);
    const uint8_t *end = (const uint8_t *)block->bytes.data + entry->end;
    if (start >= end || end > (const uint8_t *)directory->entries || !entry->row_count ||
        entry->row_count > GROUP_ROWS ||
        (uint32_t)XXH3_64bits(start, (size_t)(end - start)) != entry->checksum)
        return false;
    group->count = entry->row_count;
    const Kernels *kernels = kernels_fastest();
    for (size_t column = 0; start && column < ROW_COLUMNS; column++)
        start = column_decode(kernels, start, end, group->count, group->column[column]);
    return start == end && row_equal(group_row(group, group->count - 1), entry->last);
}
