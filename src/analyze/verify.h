/* The paper's studies of precision and of repeated answers. */
#pragma once

#include "analyze/check.h"
#include "analyze/snippets.h"
#include "llm/asker.h"

typedef struct {
    const char *path;
    bool is_chosen[STUDY_COUNT];
    SampleOptions sample;
    SnippetSettings search, wikidata;
    const ModelSettings *model; /* the judge, whose name may be left open */
    const char *prompt_folder;  /* or NULL */
    bool links;                 /* store what Wikidata's search found */
    Progress *progress;
} VerifyOptions;

/* Runs the chosen studies, stores their verdicts, and reports them. */
Report *verify_report(const VerifyOptions *options, GError **error);

/* Asks the crawl's question about `subject` again and again, and reports how far the answers agree. The
 * model is the KB's unless `model` says otherwise. The store stays as it is. */
Report *repeat_report(const char *path, const char *subject, unsigned times, const ModelSettings *model,
                      GError **error);
