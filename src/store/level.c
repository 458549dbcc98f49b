#include "store/level.h"

enum { PREFIX_BYTES = 7, BLOCK_KEY_BYTES = PREFIX_BYTES + 16, CACHE_LINE_BYTES = 64 };

void tree_key(Key *key, KeyKind kind, Tree tree)
{
    key_start(key, kind);
    key_add_byte(key, tree.table);
    key_add_number(key, tree.graph);
}

void level_block_key(Key *key, Level level, const Block *block)
{
    tree_key(key, KEY_BLOCK, level.tree);
    key_add_byte(key, level.depth);
    for (size_t column = 0; column < ROW_COLUMNS; column++)
        key_add_number(key, block->last.at[column]);
    key_add_number(key, (uint32_t)block->row_count);
}

static bool read_entry(Entry entry, Level level, Block *block)
{
    Text key = entry.key;
    if (key.length != BLOCK_KEY_BYTES || key.data[0] != KEY_BLOCK ||
        (uint8_t)key.data[1] != level.tree.table || key_number_at(key, 2) != level.tree.graph ||
        (uint8_t)key.data[6] != level.depth)
        return false;
    for (size_t column = 0; column < ROW_COLUMNS; column++)
        block->last.at[column] = key_number_at(key, PREFIX_BYTES + 4 * column);
    block->row_count = key_number_at(key, PREFIX_BYTES + sizeof(Row));
    block->bytes = entry.value;
    return true;
}

bool level_find_block(Walker *walker, Level level, Row row, Block *block)
{
    Key key;
    Entry entry;
    level_block_key(&key, level, &(Block){.last = row});
    return walker_seek(walker, &key, &entry) && read_entry(entry, level, block);
}

bool level_next_block(Walker *walker, Level level, Block *block)
{
    Entry entry;
    return walker_next(walker, &entry) && read_entry(entry, level, block);
}

bool level_last_block(Walker *walker, Level level, Block *block)
{
    Key key;
    Entry entry;
    level_block_key(&key, level, &(Block){.last = ROW_END});
    return walker_seek_before(walker, &key, &entry) && read_entry(entry, level, block);
}

/* ---- Cursors. The end is a block without groups, whose last row is ROW_END. ---- */

static void reach_end(LevelCursor *cursor)
{
    cursor->head = cursor->block.last = ROW_END;
    cursor->directory.count = cursor->group.count = cursor->at = 0;
}

void level_cursor_init(LevelCursor *cursor, Txn *txn, Level level)
{
    cursor->level = level;
    cursor->walker = (Walker){.txn = txn};
    cursor->block_floor = ROW_END;
    reach_end(cursor);
}

void level_cursor_clear(LevelCursor *cursor)
{
    walker_clear(&cursor->walker);
}

static bool report_damage(LevelCursor *cursor)
{
    reach_end(cursor);
    return txn_damaged(cursor->walker.txn, "a block of rows fails its checksum");
}

static bool enter_block(LevelCursor *cursor, bool found)
{
    cursor->group_floor = ROW_END;
    if (found)
        return block_directory(&cursor->block, &cursor->directory) || report_damage(cursor);
    reach_end(cursor);
    return false;
}

static bool step_to_next_block(LevelCursor *cursor)
{
    cursor->block_floor = row_after(cursor->block.last, ROW_COLUMNS);
    return level_next_block(&cursor->walker, cursor->level, &cursor->block);
}

static bool enter_group(LevelCursor *cursor, size_t index)
{
    const GroupEntry *entries = cursor->directory.entries;
    cursor->group_index = index;
    cursor->group_floor = index ? row_after(entries[index - 1].last, ROW_COLUMNS) : cursor->block_floor;
    return block_decode(&cursor->block, &cursor->directory, index, &cursor->group) || report_damage(cursor);
}

/* `key` is within the block. */
static void seek_in_block(LevelCursor *cursor, Row key)
{
    const GroupEntry *entries = cursor->directory.entries;
    if (row_less(key, cursor->group_floor) || row_less(entries[cursor->group_index].last, key)) {
        size_t index = 0;
        while (row_less(entries[index].last, key))
            index++;
        if (!enter_group(cursor, index))
            return;
    }
    cursor->at = group_search(&cursor->group, 0, key);
    cursor->head = group_row(&cursor->group, cursor->at);
}

void level_cursor_seek(LevelCursor *cursor, Row key)
{
    /* As is usual for a small level beside a large one. */
    if (cursor->at && !row_less(cursor->head, key) &&
        row_less(group_row(&cursor->group, cursor->at - 1), key))
        return;
    if (row_less(key, cursor->block_floor) || row_less(cursor->block.last, key)) {
        cursor->block_floor = key;
        enter_block(cursor, level_find_block(&cursor->walker, cursor->level, key, &cursor->block));
    }
    if (cursor->directory.count)
        seek_in_block(cursor, key);
}

static size_t place_in_block(const LevelCursor *cursor)
{
    size_t place = cursor->at;
    for (size_t i = 0; cursor->directory.count && i < cursor->group_index; i++)
        place += cursor->directory.entries[i].row_count;
    return place;
}

uint64_t level_cursor_skip(LevelCursor *cursor, Row key)
{
    size_t start = place_in_block(cursor);
    uint64_t passed = 0;
    if (row_less(cursor->block.last, key)) {
        bool found = true;
        for (; found && row_less(cursor->block.last, key); found = step_to_next_block(cursor))
            passed += cursor->block.row_count;
        enter_block(cursor, found);
    }
    if (cursor->directory.count)
        seek_in_block(cursor, key);
    return txn_failed(cursor->walker.txn) ? 0 : passed + place_in_block(cursor) - start;
}

void level_cursor_next_group(LevelCursor *cursor)
{
    size_t index = cursor->group_index + 1;
    if (index == cursor->directory.count) {
        bool found = step_to_next_block(cursor);
        for (size_t offset = 0; found && offset < cursor->block.bytes.length; offset += CACHE_LINE_BYTES)
            __builtin_prefetch(cursor->block.bytes.data + offset);
        if (!enter_block(cursor, found))
            return;
        index = 0;
    }
    cursor->at = 0;
    if (enter_group(cursor, index))
        cursor->head = group_row(&cursor->group, 0);
}
