/* The wording of questions, which users can replace. */
#pragma once

#include "base/error.h"

/* The trimmed text of `folder`/NAME.txt if there is such a file, else of the built-in prompts/NAME.txt.
 * `folder` may be NULL. `values` is NULL or holds pairs of a word and the text that replaces "{word}", and
 * ends in NULL. */
char *prompt_load(const char *folder, const char *name, const char *const *values, GError **error);

/* Puts `values` into a prompt that was loaded without them. */
char *prompt_fill(const char *template, const char *const *values);
