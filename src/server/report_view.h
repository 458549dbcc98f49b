/* A report in HTML: on the site, or as a file that needs nothing else. */
#pragma once

#include "analyze/report.h"
#include "server/template.h"

/* Fills web/analyses.html. The texts are copied to `arena`, so the view may outlive the report. Each query
 * links to the editor at `editor`, unless that is NULL. */
void view_set_report(View *view, Arena *arena, const Report *report, const char *editor);

bool report_write_html(const Report *report, Output *output, GError **error);
