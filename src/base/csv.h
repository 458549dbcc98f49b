/* Cells of CSV that are safe to open in a spreadsheet: an apostrophe goes before what it might run. */
#pragma once

#include "base/output.h"

typedef enum {
    /* For readers that keep the apostrophe. A sign before plain text, as in -5 or a telephone number, runs
     * nothing and gets none. */
    CSV_GUARD_FORMULAS,
    /* For csv_unguard(). Also guards every sign, white space and apostrophe at the start. */
    CSV_GUARD_REVERSIBLY,
} CsvGuard;

/* Writes a cell with the apostrophe and the quotes that it needs. */
void output_csv_cell(Output *output, Text cell, CsvGuard guard);

/* A cell that was read, without the apostrophe that CSV_GUARD_REVERSIBLY added. */
Text csv_unguard(Text cell);
