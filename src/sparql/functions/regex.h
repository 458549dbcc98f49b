/* XPath's regular expressions, with a bound on the work of each call. One thread uses a Regex at a time. */
#pragma once

#include "base/arena.h"

typedef struct Regex Regex;

/* It and its compiled code count against `memory`. */
Regex *regex_new(MemoryLimit *memory);
void regex_free(Regex *regex);

/* Compiles the pattern, unless it is the one that is set. False if it or the flags are not valid. */
bool regex_set(Regex *regex, Text pattern, Text flags);

/* Sets `error` too if the work passes its bound. */
bool regex_matches(Regex *regex, Text text, GError **error);

/* Replaces every match in `*text`. False without an error is XPath's own: the replacement is not valid,
 * or the pattern matches the empty string. */
bool regex_replace(Regex *regex, Text *text, Text replacement, const MemoryLimit *memory, Arena *arena,
                   GError **error);
