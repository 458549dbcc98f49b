/* The files of ontology/, prompts/, sparql-examples/ and web/, which are compiled into the program. */
#pragma once

#include "base/text.h"

/* The file at `path`, such as "prompts/facts.txt", followed by a NUL and valid for ever.
 * Its data is NULL if there is no such file. */
Text resource_text(const char *path);

/* The paths of the files in a folder such as "ontology", sorted, with NULL last. Free it with g_strfreev().
 */
char **resource_paths(const char *folder);
