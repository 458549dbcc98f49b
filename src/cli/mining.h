/* What `concepts` and `objects` share: a KB, and the model that is asked. */
#pragma once

#include "elicit/crawl/plan.h"
#include "elicit/inquiry.h"
#include "kb/vocabulary.h"

typedef struct {
    const char *path;
    Store *store;
    Vocabulary *vocabulary;
    Plan *plan; /* the model's settings: those given, over those of the KB's crawl */
    Ledger *ledger;
    Asker *asker;
    Progress *progress;
    Inquiry *inquiry;
} Mining;

bool mining_open(Mining *mining, const char *path, StoreMode mode, const ModelSettings *given,
                 GError **error);
void mining_clear(Mining *mining);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mining, mining_clear)

/* Whether the options, the KB or the environment name a model. */
bool mining_has_model(const Mining *mining);

/* Keeps out other commands that ask. */
bool mining_lock(Mining *mining, GError **error);

/* Locks, and makes the inquiry. */
bool mining_connect(Mining *mining, const char *prompt_folder, GError **error);

/* Ends the progress, and says why the inquiry stopped early and how many items failed. */
void mining_report(Mining *mining);
