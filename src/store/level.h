/* A level is a sorted set of rows, as a sequence of blocks. A tree is a few of them; see tree.h. */
#pragma once

#include "store/block.h"
#include "store/internal.h"

typedef struct {
    uint8_t table;
    uint32_t graph;
} Tree;

typedef struct {
    Tree tree;
    uint8_t depth;
} Level;

void tree_key(Key *key, KeyKind kind, Tree tree);
void level_block_key(Key *key, Level level, const Block *block);

/* Each gives false if the level has no such block. */
bool level_find_block(Walker *walker, Level level, Row row, Block *block); /* the first not before `row` */
bool level_next_block(Walker *walker, Level level, Block *block);
bool level_last_block(Walker *walker, Level level, Block *block);

/* A place in a level. It keeps its block and its decoded group, so a seek nearby is cheap. */
typedef struct {
    Row head;  /* the row here, or ROW_END */
    size_t at; /* its index in `group` */
    Level level;
    Walker walker;
    Block block;
    Directory directory;
    size_t group_index;
    Row block_floor, group_floor; /* no row before the block or group is this great */
    Group group;
} LevelCursor;

/* It must seek before anything else. */
void level_cursor_init(LevelCursor *cursor, Txn *txn, Level level);
void level_cursor_clear(LevelCursor *cursor);

/* To the first row that is not less than `key`. */
void level_cursor_seek(LevelCursor *cursor, Row key);

/* The same for a key that is not before the head, but it counts the rows that it passes. Whole blocks and
 * groups are counted without being read. */
uint64_t level_cursor_skip(LevelCursor *cursor, Row key);

void level_cursor_next_group(LevelCursor *cursor);

/* Past `count` rows, all of the present group. */
static inline void level_cursor_advance(LevelCursor *cursor, size_t count)
{
    cursor->at += count;
    if (cursor->at < cursor->group.count)
        cursor->head = group_row(&cursor->group, cursor->at);
    else
        level_cursor_next_group(cursor);
}

/* Adds those of the sorted `rows` that the level lacks, and removes those that it has. Each block that
 * this touches is rewritten once. Gives the change in the level's size. */
int64_t level_toggle(Txn *txn, Level level, const Row *rows, size_t count);
