#include "elicit/crawl/series.h"

#include <glib.h>

static const GRegex *number_pattern(void)
{
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(&pattern, g_regex_new("\\d+(?:[.,]\\d+)*(?:st|nd|rd|th)?|\\b[IVXLCDM]+\\b",
                                                G_REGEX_OPTIMIZE, 0, NULL));
    return pattern;
}

static char *without_numbers(Text label)
{
    return g_regex_replace_literal(number_pattern(), label.data, (gssize)label.length, 0, "#", 0, NULL);
}

bool series_has_both(Text a, Text b)
{
    g_autofree char *pattern_a = without_numbers(a);
    g_autofree char *pattern_b = without_numbers(b);
    return pattern_a && g_strcmp0(pattern_a, pattern_b) == 0;
}
