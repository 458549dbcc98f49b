/* Where XPath's regular expressions and PCRE2's differ. */
#pragma once

#include "base/text.h"

#include <glib.h>

typedef struct {
    bool dot_all, multiline, ignore_case, ignore_space, literal;
} RegexFlags;

/* False for a letter other than s, m, i, x and q. */
bool regex_flags_parse(Text letters, RegexFlags *flags);

/* Appends what PCRE2 must be given to match as `pattern` does. Syntax that only PCRE2 has, such as \b and
 * look-ahead, passes through, and \w keeps Perl's meaning, since queries in use rely on both. */
void regex_translate(GString *out, Text pattern, RegexFlags flags);
