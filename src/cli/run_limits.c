#include "cli/run_limits.h"

#include <math.h>

typedef struct {
    const char *spellings; /* a regular expression */
    double size;
} Unit;

/* Far past any real limit, and safe to add to a clock. */
static const double LARGEST = 0x1p60;

static bool parse_amount(const char *text, const Unit *units, int64_t *amount)
{
    char *rest = NULL;
    const double number = g_ascii_strtod(text, &rest);
    for (; rest > text && number >= 0 && units->spellings; units++)
        if (g_regex_match_simple(units->spellings, rest, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
            *amount = (int64_t)ceil(MIN(number * units->size, LARGEST));
            return true;
        }
    return false;
}

bool run_limits_parse_time(const char *text, int64_t *microseconds, GError **error)
{
    static const Unit units[] = {
        {"^ *s?$", 1e6}, {"^ *ms$", 1e3}, {"^ *m(in)?$", 60e6}, {"^ *h$", 3600e6}, {0}};
    return !text || parse_amount(text, units, microseconds) ||
           fail(error, ERROR_USAGE,
                "--timeout takes seconds, such as 30 or 0.5, or a time such as 5m; not '%s'", text);
}

bool run_limits_parse_memory(const char *text, size_t *bytes, GError **error)
{
    static const Unit units[] = {{"^ *(M(i?B)?)?$", 0x1p20},
                                 {"^ *K(i?B)?$", 0x1p10},
                                 {"^ *G(i?B)?$", 0x1p30},
                                 {"^ *T(i?B)?$", 0x1p40},
                                 {0}};
    int64_t amount = (int64_t)*bytes;
    if (text && !parse_amount(text, units, &amount))
        return fail(error, ERROR_USAGE, "--memory-limit takes a size, such as 500M or 4G; not '%s'", text);
    *bytes = (size_t)amount;
    return true;
}
