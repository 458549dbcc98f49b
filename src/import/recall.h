/* An and Schubert's external recall: the mean credit that a data set gets for a reference's items. */
#pragma once

#include "base/error.h"
#include "base/output.h"

/* Reads a table of judgements, and writes a line for each reference, data set and kind. The caller flushes.
 */
bool recall_report(const char *path, Output *output, GError **error);
