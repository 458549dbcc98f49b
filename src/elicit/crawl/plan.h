/* What one run of the crawl does: what the user asked for, over what the KB remembers. */
#pragma once

#include "kb/settings.h"
#include "llm/asker.h"

/* With no limit given, so that nobody spends money by accident. */
enum { DEFAULT_MAX_ENTITIES = 1000 };

typedef struct {
    const char *const *seeds; /* as label_clean() gives them, none empty; ends in NULL */
    const ModelSettings *model;
    char *given[SETTING_COUNT]; /* the crawl's own options, NULL where not given */
    const char *prompt_folder;  /* of the user's own prompts, or NULL */
    bool mix;                   /* allows another model or prompt than the KB was built with */
} CrawlRequest;

typedef struct {
    char *values[SETTING_COUNT]; /* NULL where there is none */
    ModelSettings model;
    const char *prompt_folder;
    Task facts_task, entities_task;
    bool numbers_phrases, follows_series;
    int64_t max_entities, max_depth; /* G_MAXINT64 for no limit */
    GPtrArray *strings;              /* that the fields above point to */
    GStrv addresses;
} Plan;

/* It borrows the request's model settings and prompt folder. */
Plan *plan_new(Txn *txn, const CrawlRequest *request, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* The model may only be known once the server or the recording has named it, and its price in a user's table
 * after that. */
void plan_note_model(Plan *plan, const Asker *asker);

/* Fails if the plan's model or prompts are not those that the KB remembers. */
bool plan_check_same_questions(const Plan *plan, Txn *txn, GError **error);

bool plan_remember(const Plan *plan, Store *store, GError **error);
