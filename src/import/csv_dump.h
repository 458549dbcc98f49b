/* Writes one graph as a table of labels, in constant memory. Loading it gives the same triples. */
#pragma once

#include "kb/dump.h"

/* Like kb_dump(), with options that have no syntax. */
bool csv_dump(Txn *txn, const DumpOptions *options, Output *output, GError **error);
