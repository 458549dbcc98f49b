/* From a term to the address of its page, and back.
 *
 * A name in the KB's own namespaces follows the path, as in entity/Vienna. Any other term is a parameter,
 * as in entity/?term=…: an IRI as it is, _:label, "text", "text"@language or "text"^^datatype.
 */
#pragma once

#include "server/pages/page.h"

typedef enum { AS_ENTITY, AS_CLASS, AS_RELATION } PageKind;

Text address_of(Page *page, const Term *term, PageKind kind);

/* The list of the statements with these terms, where NO_ID stands for any. Empty if a term is too long. */
Text address_of_statements(Page *page, TermId subject, TermId relation, TermId object);

/* The editor with a query. */
Text address_of_query(Page *page, Text query);

/* The term that a parameter spells, or TERM_NONE. */
Term address_parameter(Page *page, const char *name);

/* What the path's name reads as, in words. */
Text address_label(Page *page);

/* Browsers and crawlers escape names differently, so a request may mean any of several terms. */
enum { MAX_READINGS = 4 };

/* Gives the stored ones among them, the likeliest first, and then NO_ID. */
void address_read(Page *page, PageKind kind, TermId ids[MAX_READINGS + 1]);
