/* Estimates the parts of a join from the store's counts, and puts them in order. */
#pragma once

#include "sparql/plan/builder.h"

/* A triple pattern, or any other pattern. */
typedef struct {
    const Pattern *pattern; /* NULL for a triple */
    Operand places[ROW_COLUMNS];
    VariableSet variables;
    double rows;                /* by itself */
    double values[ROW_COLUMNS]; /* distinct in each place; 0 until needed */
} Part;

Part part_of_triple(Builder *builder, const TriplePattern *triple);
Part part_of_pattern(Builder *builder, const Pattern *pattern);

/* About how many solutions it has for each row that binds `bound`. */
double part_fanout(Builder *builder, Part *part, VariableSet bound);

/* About how long it takes to find them for one of `rows` rows, in nanoseconds. */
double part_probe_cost(const Part *part, double rows);

/* Puts the parts in the order that costs least for the builder's rows. */
void parts_order(Builder *builder, Part *parts, size_t count);

/* Orders the parts, and joins the builder's rows with them. In patterns.c. */
void plan_parts(Builder *builder, Part *parts, size_t count);

/* Plans some of the parts, the first among them, if a pending equation joins them with the builder's rows.
 * Gives how many, and moves the others behind that many places. In equijoin.c. */
size_t plan_equijoin(Builder *builder, Part *parts, size_t count);
