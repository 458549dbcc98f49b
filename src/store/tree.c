#include "store/tree.h"

static const uint64_t level_capacities[MAIN_DEPTH] = {1 << 13, 1 << 17, 1 << 21};

/* A level is used once the main level is this many times its size. */
enum { LEAST_RATIO = 8, MAX_SLACK_ROWS = 1 << 14 };

TreeState tree_state(Txn *txn, Tree tree)
{
    Key key;
    TreeState state = {0};
    tree_key(&key, KEY_TREE_STATE, tree);
    record_read(txn, &key, &state, sizeof state);
    return state;
}

static uint64_t capacity(const TreeState *state, unsigned depth)
{
    return state->sizes[MAIN_DEPTH] >= LEAST_RATIO * level_capacities[depth] ? level_capacities[depth] : 0;
}

/* Into the first level from `depth` on that is large enough. */
static void toggle_from(Txn *txn, Tree tree, TreeState *state, unsigned depth, const Row *rows, size_t count)
{
    while (depth < MAIN_DEPTH && count > capacity(state, depth))
        depth++;
    state->sizes[depth] += (uint64_t)level_toggle(txn, (Level){tree, depth}, rows, count);
}

static void read_slice(Txn *txn, Level level, Row *start, size_t count, RowList *slice)
{
    LevelCursor cursor;
    level_cursor_init(&cursor, txn, level);
    for (level_cursor_seek(&cursor, *start); slice->count < count && row_less(cursor.head, ROW_END);
         level_cursor_advance(&cursor, 1))
        row_list_add(slice, cursor.head);
    *start = row_less(cursor.head, ROW_END) ? cursor.head : (Row){0};
    level_cursor_clear(&cursor);
}

/* Slices go round the level, so each comes from where rows have had the longest to gather. */
static void pass_slice_down(Txn *txn, Tree tree, TreeState *state, unsigned depth)
{
    Level level = {tree, depth};
    uint64_t room = capacity(state, depth);
    bool from_start = row_equal(state->next_slices[depth], (Row){0});
    g_auto(RowList) slice = {0};
    read_slice(txn, level, &state->next_slices[depth],
               state->sizes[depth] - room + MIN(room / 2, MAX_SLACK_ROWS), &slice);
    if (from_start && !slice.count)
        txn_damaged(txn, "a level has fewer rows than it should");
    state->sizes[depth] += (uint64_t)level_toggle(txn, level, slice.rows, slice.count);
    toggle_from(txn, tree, state, depth + 1, slice.rows, slice.count);
}

void tree_toggle(Txn *txn, Tree tree, const Row *rows, size_t count)
{
    if (!count)
        return;
    TreeState state = tree_state(txn, tree);
    toggle_from(txn, tree, &state, 0, rows, count);
    for (unsigned depth = 0; depth < MAIN_DEPTH; depth++)
        while (state.sizes[depth] > capacity(&state, depth) && !txn_failed(txn))
            pass_slice_down(txn, tree, &state, depth);
    Key key;
    tree_key(&key, KEY_TREE_STATE, tree);
    record_write(txn, &key, &state, sizeof state);
}

void tree_clear(Txn *txn, Tree tree)
{
    Key key;
    tree_key(&key, KEY_BLOCK, tree);
    txn_delete_prefix(txn, &key);
    tree_key(&key, KEY_TREE_STATE, tree);
    txn_delete_prefix(txn, &key);
}
