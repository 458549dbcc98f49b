/* Reads a model's plain-text answers: choices, lists, and lines of "name: text". All text is valid UTF-8. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whichever of the two lower-case words the answer gives, or NULL. */
const char *prose_choice(const char *text, const char *first, const char *second);

/* One clean line, without a list's mark, emphasis, enclosing quotes or a closing full stop. */
char *prose_trim(const char *text);

/* The same for spellings of a name that differ only in case, spaces and hyphens. */
char *prose_key(const char *name);
bool prose_is_same(const char *name, const char *other);

/* The one of `names` that is the same as `name`, or NULL. */
const char *prose_find(const GPtrArray *names, const char *name);

/* Whether it is short enough for a name, and has a letter or digit. */
bool prose_is_name(const char *text);

/* Whether it stands for nothing: empty, a dash, "none" or "N/A". */
bool prose_is_none(const char *text);

/* A refusal could otherwise pass for a short list. */
bool prose_is_refusal(const char *text);

/* Splits at the commas and semicolons that are outside parentheses, and trims. Nothing is empty. */
GPtrArray *prose_split(const char *text);

/* The distinct names of a list, which has commas or one name a line, and may have an introduction. */
GPtrArray *prose_names(const char *text);
bool prose_has_names(const char *text);

/* Whether it has names, or says that there are none. */
bool prose_is_list(const char *text);

typedef struct {
    char *name;
    char *text;    /* what follows the first colon; NULL if there is none */
    bool is_item;  /* it had a number or a bullet */
    bool is_inner; /* it is indented, or numbered as "1.1" or "a." */
} ProseLine;

/* The lines that say something, as an array of ProseLine. */
GArray *prose_lines(const char *text);
