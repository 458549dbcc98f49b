/* IRIs: checking and resolving them, and naming things by their labels. */
#pragma once

#include "base/text.h"

#include <glib.h>

/* Whether it starts with a scheme and a colon. */
bool iri_is_absolute(Text iri);

/* Whether `character` may stand in an IRI: all but controls, space and <>"{}|^`\ may. */
bool iri_allows(gunichar character);

/* Whether every syntax can write it: absolute, valid UTF-8, and only characters that are allowed. */
bool iri_is_valid(Text iri);

/* Appends `reference`, resolved against the absolute `base` by RFC 3986. An absolute reference is
 * appended as it is, since RDF does not normalize IRIs. Neither may point into `iri`. */
void iri_resolve(GString *iri, Text base, Text reference);

/* The file: IRI of a path. */
char *iri_of_path(const char *path);

/* Appends the name for a UTF-8 label, which goes after a namespace: the label trimmed and in NFC,
 * with _ for a space, and all but ASCII letters, digits and -._~ percent-encoded. */
void iri_append_name(GString *iri, Text label);

/* Appends the label that a name stands for, with a space for each _. Escapes that do not decode to
 * UTF-8 text stay as they are. */
void iri_append_label(GString *label, Text name);

/* What follows the last #, / or colon. */
Text iri_local_name(Text iri);
