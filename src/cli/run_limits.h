/* The values of --timeout and --memory-limit, for the commands that run SPARQL. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Each leaves its result alone if `text` is NULL, takes 0 for no limit, and fails with ERROR_USAGE. */

/* Seconds, or a number with ms, s, m or h. */
bool run_limits_parse_time(const char *text, int64_t *microseconds, GError **error);

/* Megabytes, or a number with K, M, G or T; all are powers of 1024. */
bool run_limits_parse_memory(const char *text, size_t *bytes, GError **error);
