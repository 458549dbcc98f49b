/* What the site shows of the report. */
#pragma once

#include "server/pages/page.h"

/* Fills web/analyses.html with the figures that /statistics does not chart itself. */
void add_analyses(Page *page);
