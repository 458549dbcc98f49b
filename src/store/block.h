/* A block holds consecutive rows of one tree, in groups that are packed column by column.
 *
 *   | group | group | ... | a GroupEntry for each group | group count | checksum of entries and count |
 *
 * Rows ascend strictly. A seek reads the entries, then checks and decodes one group; a change rewrites
 * the block.
 */
#pragma once

#include "base/text.h"
#include "store/column.h"
#include "store/rows.h"

/* One page: larger values need adjacent free pages, which are slow to find. */
enum { BLOCK_MAX_BYTES = 4080, BLOCK_MAX_GROUPS = 32 };

typedef struct __attribute__((packed)) {
    Row last;
    uint32_t checksum;
    uint16_t end; /* the offset after the group */
    uint16_t row_count;
} GroupEntry;

/* A block as the tree knows it. The last row and the count are in its key, so they cost no page. */
typedef struct {
    Row last;
    size_t row_count;
    Text bytes;
} Block;

typedef struct {
    const GroupEntry *entries;
    size_t count;
} Directory;

typedef struct {
    uint32_t column[ROW_COLUMNS][COLUMN_CAPACITY];
    size_t count;
} Group;

/* Packs as many of the rows as fit, at least one, into `out`. */
Block block_encode(const Row *rows, size_t count, char out[BLOCK_MAX_BYTES]);

/* Both give false if the block is damaged. */
bool block_directory(const Block *block, Directory *directory);
bool block_decode(const Block *block, const Directory *directory, size_t index, Group *group);

static inline Row group_row(const Group *group, size_t index)
{
    return (Row){{group->column[0][index], group->column[1][index], group->column[2][index]}};
}

/* The index of the first row from `start` on that is not less than `key`, or the count. */
static inline size_t group_search(const Group *group, size_t start, Row key)
{
    size_t count = group->count - start;
    for (; count > 1; count -= count / 2)
        start += row_less(group_row(group, start + count / 2 - 1), key) ? count / 2 : 0;
    return start + (count && row_less(group_row(group, start), key));
}
