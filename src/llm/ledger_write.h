/* The asker's side of the ledger. */
#pragma once

#include "llm/ledger.h"

/* An attempt, as it was made. */
typedef struct {
    int64_t prompt;
    const Question *question;
    unsigned max_tokens, quirks;
    bool is_priced;
} Attempt;

/* The number of the row for this task and model, which is added if need be. */
bool ledger_add_prompt(Ledger *ledger, const Task *task, const char *model, int64_t *prompt, GError **error);

/* Adds an entry in the open transaction, and sets the answer's number. */
bool ledger_add(Ledger *ledger, const Attempt *attempt, Answer *answer, GError **error);

/* Visits the attempts at exactly this question, in order. */
bool ledger_each_attempt(Ledger *ledger, int64_t prompt, const Question *question, LedgerVisit visit,
                         void *context, GError **error);

/* A digest of a task's name and a subject matter. */
int64_t ledger_subject_key(const char *task, const char *subject);
