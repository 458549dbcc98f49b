/* Merges levels without copying: a window is the stretch of one level that comes before the heads of all
 * the others. Rows on which levels meet are settled one at a time. */
#include "store/tree.h"

struct Cursor {
    size_t count;
    LevelCursor *leader;  /* the level with the least head, as of the last window */
    Row runner_up;        /* the least head among the others */
    size_t largest;       /* the level with the most rows */
    LevelCursor levels[]; /* those of a graph are neighbours */
};

Cursor *cursor_new(Txn *txn, unsigned table, const TermId *graphs, size_t graph_count)
{
    Cursor *cursor = g_malloc(sizeof *cursor + graph_count * LEVEL_COUNT * sizeof(LevelCursor));
    *cursor = (Cursor){0};
    uint64_t largest_size = 0;
    for (size_t i = 0; i < graph_count; i++) {
        Tree tree = {table, graphs[i]};
        TreeState state = tree_state(txn, tree);
        for (unsigned depth = 0; depth < LEVEL_COUNT; depth++) {
            if (state.sizes[depth] > largest_size) {
                largest_size = state.sizes[depth];
                cursor->largest = cursor->count;
            }
            if (state.sizes[depth])
                level_cursor_init(&cursor->levels[cursor->count++], txn, (Level){tree, depth});
        }
    }
    return cursor;
}

void cursor_free(Cursor *cursor)
{
    for (size_t i = 0; cursor && i < cursor->count; i++)
        level_cursor_clear(&cursor->levels[i]);
    g_free(cursor);
}

void cursor_seek(Cursor *cursor, Row key)
{
    for (size_t i = 0; i < cursor->count; i++)
        level_cursor_seek(&cursor->levels[i], key);
}

static bool heads_meet(const Cursor *cursor)
{
    return row_equal(cursor->leader->head, cursor->runner_up);
}

/* Whether an odd number of the levels of some graph are at `row`. */
static bool is_present(const Cursor *cursor, Row row)
{
    bool odd = false;
    for (size_t i = 0; i < cursor->count; i++) {
        if (odd && cursor->levels[i].level.tree.graph != cursor->levels[i - 1].level.tree.graph)
            return true;
        odd ^= row_equal(cursor->levels[i].head, row);
    }
    return odd;
}

static void pass_row(Cursor *cursor, Row row)
{
    for (size_t i = 0; i < cursor->count; i++)
        if (row_equal(cursor->levels[i].head, row))
            level_cursor_advance(&cursor->levels[i], 1);
}

/* False if no row is left before `end`. */
static bool find_leader(Cursor *cursor, Row end)
{
    while (cursor->count) {
        LevelCursor *leader = &cursor->levels[0];
        Row runner_up = ROW_END;
        for (LevelCursor *level = leader + 1; level < cursor->levels + cursor->count; level++) {
            bool leads = row_less(level->head, leader->head);
            runner_up = leads ? leader->head : row_min(runner_up, level->head);
            leader = leads ? level : leader;
        }
        cursor->leader = leader;
        cursor->runner_up = runner_up;
        if (!row_less(leader->head, end))
            return false;
        if (!heads_meet(cursor) || is_present(cursor, leader->head))
            return true;
        pass_row(cursor, leader->head);
    }
    return false;
}

bool cursor_window(Cursor *cursor, Row end, Window *window)
{
    if (!find_leader(cursor, end))
        return false;
    const Group *group = &cursor->leader->group;
    size_t start = cursor->leader->at;
    Row bound = row_min(end, cursor->runner_up);
    size_t stop = group->count;
    if (!row_less(group_row(group, stop - 1), bound))
        stop = group_search(group, start + 1, bound);
    *window = (Window){{group->column[0] + start, group->column[1] + start, group->column[2] + start},
                       stop - start};
    return true;
}

void cursor_advance(Cursor *cursor, size_t count)
{
    if (count && heads_meet(cursor))
        pass_row(cursor, cursor->leader->head);
    else
        level_cursor_advance(cursor->leader, count);
}

uint64_t cursor_skip(Cursor *cursor, Row end)
{
    uint64_t passed = 0;
    while (find_leader(cursor, end))
        if (heads_meet(cursor)) {
            pass_row(cursor, cursor->leader->head);
            passed++;
        } else {
            passed += level_cursor_skip(cursor->leader, row_min(end, cursor->runner_up));
        }
    return passed;
}

void cursor_split(Cursor *cursor, Range range, size_t part_rows, RowList *bounds)
{
    if (!cursor->count)
        return;
    const LevelCursor *largest = &cursor->levels[cursor->largest];
    g_auto(Walker) walker = {.txn = largest->walker.txn};
    Block block;
    size_t rows = 0;
    for (bool found = level_find_block(&walker, largest->level, range.low, &block);
         found && row_less(block.last, range.high);
         found = level_next_block(&walker, largest->level, &block)) {
        rows += block.row_count;
        if (rows >= part_rows) {
            row_list_add(bounds, block.last);
            rows = 0;
        }
    }
}
