/* The table in which An and Schubert publish their objects: one row for each most specific kind.
 *
 *   item     subtype   subsubtype   optionality      response
 *   Violin   -         -            body: F          1. body: wood
 *                                   chin rest: T     2. chin rest: wood or plastic
 *   Aglet    -         -            -: F             plastic or metal
 */
#pragma once

#include "import/importer.h"
#include "import/lines.h"
#include "kb/dump.h"

bool is_object_table(Lines *lines);

/* Into the graph of objects. */
bool object_table_load(Lines *lines, Importer *importer, GError **error);

/* Like kb_dump(), with tabs between the cells. */
bool object_table_dump(Txn *txn, const DumpOptions *options, Output *output, GError **error);
