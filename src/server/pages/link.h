/* How a term is shown: by its label, as a link to its page where it has one. */
#pragma once

#include "server/pages/address.h"

typedef struct {
    Text text;
    Text address;    /* empty if it leads nowhere */
    Text note;       /* a literal's language or datatype */
    bool is_node;    /* an IRI or a blank node */
    bool unexplored; /* an entity that has no facts */
} Link;

Link link_to(Page *page, TermId id, PageKind kind);

/* The same, where the caller has the term: reading many at once is much faster. */
Link link_to_known(Page *page, TermId id, const Term *term, PageKind kind);

/* For a term that may not be stored, and may be of any kind. */
Link link_to_term(Page *page, const Term *term);

/* What the objects of a relation are shown as. */
PageKind link_object_kind(const Page *page, TermId relation);
Link link_to_object(Page *page, TermId relation, TermId object);

/* Fills web/link.html. */
void view_set_link(View *view, const Link *link);

/* Adds an item to the list `name` with view_set_link(), and gives it. */
View *view_append_link(View *view, const char *name, Link link);

/* An HTTP(S) address that is safe to link to; otherwise empty. */
Text web_address(Text text);

/* Of the subject's texts for that relation, one in English or in no language if there is one; or empty. */
Text link_preferred_text(Page *page, TermId subject, TermId relation);
