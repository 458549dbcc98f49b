/* The form in which names are compared: words without case or accents, each after one space. */
#pragma once

#include "rdf/term.h"

#include <glib.h>

/* Writes over `words`: "Éa-nāṣir" gives " ea nasir". Each character of a script that has no spaces, such
 * as Chinese, is a word. */
void words_fold(GString *words, Text text);

/* The words of a literal, or of an IRI's last part. */
void words_fold_term(GString *words, const Term *term);

/* Whether each word of `query` starts some word of `name`. Both are folded. */
bool words_match(const GString *name, const GString *query);
