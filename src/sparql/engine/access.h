/* How a scan reads the store for rows that bind a certain set of its places, and makes output of it. */
#pragma once

#include "sparql/engine/steps.h"

/* All of these count columns of the order. */
typedef struct {
    Order order;
    Operand operands[ROW_COLUMNS];
    Row constants;
    size_t constant_length; /* the leading columns that are constant */
    size_t key_length;      /* those that are constant or bound */
    size_t kept_length;     /* rows that agree in these may come as one */
    unsigned bound;         /* a set of 1 << column: those after the constants that have a value to match */
    bool has_twins;
    size_t twins[ROW_COLUMNS]; /* the first column with the same variable */
    const IdRanges *ranges;    /* for the first column after the key, or NULL */
} Access;

Access access_for(const ScanStep *scan, unsigned given);

/* The state of one push. */
typedef struct {
    Stage *stage;
    const Batch *input;
    const Access *access;
    Cursor *cursor;
    TermId *outputs[ROW_COLUMNS];
    TermId *weights; /* NULL unless rows are weighted */
    const TermId *input_weights;
} Reading;

/* Must be called first, and after each flush. */
void reading_find_outputs(Reading *reading);

/* Makes room for a window's worth of rows. */
static inline bool reading_reserve(Reading *reading)
{
    Stage *stage = reading->stage;
    if (stage->out.count + CHUNK_ROWS <= stage->capacity)
        return true;
    bool more = stage_flush_full(stage, reading->input);
    reading_find_outputs(reading);
    return more;
}

/* Joins input `row` with those of the window's rows from `start` to `end` that match it in `checked`, a set
 * of 1 << column. */
bool reading_emit(Reading *reading, const Window *window, size_t start, size_t end, unsigned checked,
                  uint32_t row);

/* Joins input `row` with all of its matches. */
bool reading_emit_matches(Reading *reading, uint32_t row);

/* The rows that have the constants. */
Range access_range(const Access *access);

/* The parts of `range`, a range of the key, that the filters allow. Gives their number. */
size_t access_subranges(const Access *access, Range range, Range subranges[MAX_ID_RANGES]);
