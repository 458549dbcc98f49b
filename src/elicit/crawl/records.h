/* Finds the well-formed records in text that need not be JSON as a whole.
 *
 * A record is a JSON object whose values are scalars or lists of scalars, with one predicate, one object or
 * list of objects, and perhaps a subject. An object with any fault in it is passed over, not repaired. The
 * one exception is a record that the end of the text cuts off: its whole values count.
 */
#pragma once

#include "base/arena.h"

#include <glib.h>

typedef struct {
    Text subject; /* empty if the record has none */
    Text relation, object;
} Fact;

/* Appends a Fact for each object of each record, and gives the number of records. The texts are decoded
 * but not checked, and lie in `text` or `arena`. */
size_t records_scan(Text text, GArray *facts, Arena *arena);
