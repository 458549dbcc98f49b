/* Turns ids into numbers that sort as ORDER BY sorts their terms. */
#pragma once

#include "sparql/engine/run.h"

/* Replaces column 1 of each row, an id, by its rank. Terms that tie get the same rank. */
bool rank_terms(Run *run, RowList *rows);
