/* Counting, searching and changing the case of valid UTF-8 that may hold NUL. ASCII goes a word at a time. */
#pragma once

#include "base/arena.h"

size_t utf8_length(Text text);

/* How many bytes the first `count` characters take; all of them, if the text is shorter. */
size_t utf8_offset(Text text, size_t count);

/* Sets `*offset` to where `needle` first starts, in bytes. */
bool utf8_find(Text text, Text needle, size_t *offset);

/* By Unicode's full mappings, which may change the length. */
Text utf8_change_case(Text text, bool to_upper, Arena *arena);
