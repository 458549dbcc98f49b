/* Where evidence comes from: a search service, or a folder of texts. */
#pragma once

#include "llm/json_fields.h"
#include "llm/ledger.h"

enum { SNIPPET_COUNT = 5 };

typedef struct {
    const char *service;  /* searxng, brave, mediawiki or wikidata */
    const char *address;  /* or NULL for the service's own */
    const char *folder;   /* in place of both */
    const char *contact;  /* for the User-Agent, or NULL */
    const char *language; /* of Wikidata's labels */
    double rate;          /* requests a second, or 0 for what the service allows */
} SnippetSettings;

typedef struct SnippetSource SnippetSource;

/* A service's results are kept in `ledger`, so that nothing is searched for twice. It borrows both. */
SnippetSource *snippet_source_new(const SnippetSettings *settings, Ledger *ledger, GError **error);
void snippet_source_free(SnippetSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SnippetSource, snippet_source_free)

/* An array of objects with "title", "text" and "url". ERROR_REMOTE means that this search failed, and the
 * next may not. */
json_object *snippets_find(SnippetSource *source, const char *words, GError **error);
