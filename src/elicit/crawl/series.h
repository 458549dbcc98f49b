/* Runaway series: a model that is asked about Agent 71 names Agent 72, and so on without end. */
#pragma once

#include "base/text.h"

/* How many names of one series are crawled before the rest are held back. */
enum { SERIES_MAX_MEMBERS = 20 };

/* Whether two different labels differ only in their numbers, Arabic or Roman. */
bool series_has_both(Text a, Text b);
