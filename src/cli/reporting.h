/* What the commands that give a report share: --format and --output. */
#pragma once

#include "analyze/report.h"
#include "base/output_file.h"

extern const GOptionEntry reporting_options[];

/* Checks the parsed options and opens the output, so that a mistake shows before the work is done. */
OutputFile *reporting_open(GError **error);

/* A NULL report is passed on as the failure that it is. */
bool reporting_write(const Report *report, OutputFile *file, GError **error);
