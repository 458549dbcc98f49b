/* What the pages of entities, classes and relations share: finding what an address means, and answering
 * in RDF. */
#pragma once

#include "kb/merged.h"
#include "server/pages/link.h"

typedef struct {
    PageKind kind;
    MergedKind merged_kind;
    const char *template;
    bool (*exists)(Page *page, TermId id);
    bool (*fill)(Page *page, TermId id, GError **error);
} SubjectPage;

/* Sends the page, whose view also has `title`, `iri`, `address` and `description`; or RDF, to a client that
 * asks for it; or a redirect, for a merged name; or a 404 with suggestions. */
bool subject_page_answer(Page *page, const SubjectPage *subject, GError **error);

/* Whether the address names anything. */
bool subject_is_named(Page *page);

/* Adds the names that were merged into it, as the list "aliases". */
void subject_add_merged_names(Page *page, TermId id, MergedKind kind);
