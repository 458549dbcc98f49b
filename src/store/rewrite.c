/* Merges sorted rows into a level, in rounds of three steps: find the blocks that the rows touch, make
 * their replacements on all cores, and swap them in. Neighbouring blocks are packed anew together, so
 * they stay full.
 */
#include "store/level.h"

#include "base/parallel.h"

enum {
    PIECE_ROWS = 1 << 16, /* old and new: what one core holds at a time */
    ROUND_ROWS = 1 << 22,
    FEW_ROWS = 1 << 14, /* not worth waking a thread for */
};

typedef struct {
    const Row *rows;
    size_t row_count;
    size_t first_block, block_count; /* in Round.old_blocks */
    Range range;                     /* of the old rows: a block may be shared among pieces */
    Arena arena;
    GArray *new_blocks;
} Piece;

typedef struct {
    Txn *txn;
    Level level;
    const Row *rows; /* those that no piece has yet */
    size_t row_count;
    GArray *old_blocks, *pieces;
    size_t work; /* old and new rows in this round */
} Round;

/* ---- Finding ---- */

/* Gives the next `count` rows, and the old blocks from `first_block` on, to new pieces. */
static void add_pieces(Round *round, size_t first_block, size_t count)
{
    size_t piece_count = MAX(count / PIECE_ROWS, 1);
    for (size_t i = 0; i < piece_count; i++) {
        size_t start = count * i / piece_count;
        size_t end = count * (i + 1) / piece_count;
        Piece piece = {
            .rows = round->rows + start,
            .row_count = end - start,
            .first_block = first_block,
            .block_count = round->old_blocks->len - first_block,
            .range = {i ? round->rows[start] : (Row){0}, end < count ? round->rows[end] : ROW_END}};
        g_array_append_val(round->pieces, piece);
    }
    round->rows += count;
    round->row_count -= count;
    round->work += count;
}

/* Takes `block` and those after it, for as long as they are touched or small. */
static void take_neighbours(Round *round, Walker *walker, Block block)
{
    size_t first_block = round->old_blocks->len;
    size_t old_rows = 0;
    size_t taken = 0;
    for (bool more = true; more;) {
        g_array_append_val(round->old_blocks, block);
        old_rows += block.row_count;
        taken += rows_count_less(round->rows + taken, round->row_count - taken,
                                 row_after(block.last, ROW_COLUMNS));
        if (!level_next_block(walker, round->level, &block)) {
            taken = MIN(round->row_count, taken + ROUND_ROWS);
            break;
        }
        bool touched = taken < round->row_count && !row_less(block.last, round->rows[taken]);
        bool small = block.bytes.length < BLOCK_MAX_BYTES / 2 && block.row_count < 8 * (size_t)GROUP_ROWS;
        more = (touched || small) && old_rows + taken < PIECE_ROWS;
    }
    round->work += old_rows;
    add_pieces(round, first_block, taken);
}

static void find_pieces(Round *round)
{
    g_auto(Walker) walker = {.txn = round->txn};
    /* After a piece that reached the level's end, the rest must wait for the new last block. */
    for (Block block; round->row_count && round->work < ROUND_ROWS;)
        if (level_find_block(&walker, round->level, round->rows[0], &block) ||
            level_last_block(&walker, round->level, &block))
            take_neighbours(round, &walker, block);
        else
            add_pieces(round, round->old_blocks->len, MIN(round->row_count, ROUND_ROWS));
}

/* ---- Making ---- */

/* Adds the rows of `group`, and the piece's own rows up to there, except those that are in both. */
static void merge_group(Piece *piece, const Group *group, RowList *merged)
{
    const Row *rows = piece->rows;
    const Row *rows_end = rows + piece->row_count;
    Row *out = merged->rows + merged->count;
    size_t end = group_search(group, 0, piece->range.high);
    for (size_t i = group_search(group, 0, piece->range.low); i < end; i++) {
        Row old = group_row(group, i);
        while (rows < rows_end && row_less(*rows, old))
            *out++ = *rows++;
        if (rows < rows_end && row_equal(*rows, old))
            rows++;
        else
            *out++ = old;
    }
    merged->count = (size_t)(out - merged->rows);
    piece->row_count = (size_t)(rows_end - rows);
    piece->rows = rows;
}

static bool merge_block(Piece *piece, const Block *block, RowList *merged)
{
    Directory directory;
    if (!block_directory(block, &directory))
        return false;
    for (size_t i = 0; i < directory.count; i++) {
        Group group;
        if (!block_decode(block, &directory, i, &group))
            return false;
        merge_group(piece, &group, merged);
    }
    return true;
}

static void encode_blocks(Piece *piece, const Row *rows, size_t count)
{
    for (size_t done = 0; done < count;) {
        Block block = block_encode(rows + done, count - done, arena_bytes(&piece->arena, BLOCK_MAX_BYTES));
        g_array_append_val(piece->new_blocks, block);
        done += block.row_count;
    }
}

static void make_blocks(void *context, size_t index)
{
    Round *round = context;
    Piece *piece = &g_array_index(round->pieces, Piece, index);
    piece->new_blocks = g_array_new(false, false, sizeof(Block));
    if (!piece->block_count) {
        encode_blocks(piece, piece->rows, piece->row_count);
        return;
    }
    const Block *old_blocks = &g_array_index(round->old_blocks, Block, piece->first_block);
    size_t most = piece->row_count;
    for (size_t i = 0; i < piece->block_count; i++)
        most += MIN(old_blocks[i].row_count, (size_t)BLOCK_MAX_GROUPS * GROUP_ROWS);
    g_auto(RowList) merged = {0};
    row_list_resize(&merged, most);
    for (size_t i = 0; i < piece->block_count; i++)
        if (!merge_block(piece, &old_blocks[i], &merged))
            txn_damaged(round->txn, "a block of rows fails its checksum");
    memcpy(merged.rows + merged.count, piece->rows, piece->row_count * sizeof(Row));
    encode_blocks(piece, merged.rows, merged.count + piece->row_count);
}

/* ---- Swapping ---- */

static int64_t swap_blocks(Round *round)
{
    int64_t change = 0;
    Key key;
    for (size_t i = 0; i < round->old_blocks->len; i++) {
        const Block *block = &g_array_index(round->old_blocks, Block, i);
        level_block_key(&key, round->level, block);
        txn_delete(round->txn, &key);
        change -= (int64_t)block->row_count;
    }
    for (size_t i = 0; i < round->pieces->len; i++) {
        Piece *piece = &g_array_index(round->pieces, Piece, i);
        for (size_t j = 0; j < piece->new_blocks->len; j++) {
            const Block *block = &g_array_index(piece->new_blocks, Block, j);
            level_block_key(&key, round->level, block);
            txn_put(round->txn, &key, block->bytes);
            change += (int64_t)block->row_count;
        }
        g_array_unref(piece->new_blocks);
        arena_clear(&piece->arena);
    }
    return change;
}

int64_t level_toggle(Txn *txn, Level level, const Row *rows, size_t count)
{
    g_autoptr(GArray) old_blocks = g_array_new(false, false, sizeof(Block));
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Piece));
    Round round = {txn, level, rows, count, old_blocks, pieces, 0};
    int64_t change = 0;
    while (round.row_count && !txn_failed(txn)) {
        round.work = old_blocks->len = pieces->len = 0;
        find_pieces(&round);
        if (round.work > FEW_ROWS)
            parallel_for(pieces->len, make_blocks, &round);
        else
            for (size_t i = 0; i < pieces->len; i++)
                make_blocks(&round, i);
        change += swap_blocks(&round);
    }
    return change;
}
