/* The page templates, which are the .html files of web/.
 *
 *     {{name}}                the value, escaped for text and for attributes in double quotes
 *     {{#name}} … {{/name}}   once for each item of a list; once for a value that is not empty
 *     {{^name}} … {{/name}}   once if the above would give nothing
 *     {{>name}}               the template web/name.html
 *
 * A name is sought in the innermost item, then outwards. There is no way to write a value unescaped.
 * Escaping does not make an address safe: put into href only what is known to be a path or HTTP(S).
 */
#pragma once

#include "base/arena.h"
#include "base/output.h"

#include <stdint.h>

typedef struct Templates Templates;

/* Named values and lists. It lives in an arena, and borrows the names and the texts. */
typedef struct View View;

View *view_new(Arena *arena);
void view_set(View *view, const char *name, Text value);

/* With commas between the thousands. */
void view_set_count(View *view, const char *name, uint64_t count);

/* Adds an item to the list `name`, and gives it. */
View *view_append(View *view, const char *name);

/* Reads them all. Threads may share the result. */
Templates *templates_new(GError **error);
void templates_free(Templates *templates);

/* `name` is that of a file, without ".html". */
void template_render(const Templates *templates, const char *name, const View *view, Output *output);
