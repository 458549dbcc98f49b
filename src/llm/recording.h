/* A recording: a ledger's settled questions as JSON Lines, which a person can write too.
 *
 *   {"note": "A line with no task is a comment."}
 *   {"task": "facts", "subject": "Memex", "answer": {"facts": []}, "model": "gpt-4.1-mini"}
 *   {"task": "facts", "subject": "Raytheon", "problem": "the model refused"}
 *
 * "answer" is the raw text as a string, or the JSON itself; a line with "problem" instead is a failure.
 * Optional: "model", "sample", "truncated", "logprobs", "time", and "partial", the texts of earlier attempts
 * that were cut short. Of lines with the same task, subject and sample, the last counts. A replay skips a
 * line with "unused": true, an answer that its KB was yet to take in.
 */
#pragma once

#include "base/output.h"
#include "llm/ledger.h"

typedef struct Recording Recording;

/* A malformed line is an ERROR_SYNTAX with its number. */
Recording *recording_open(const char *path, GError **error);
void recording_close(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_close)

/* The first model that a line names, or NULL. */
const char *recording_model(const Recording *recording);

/* Visits the lines of one task, in order. An entry's task has only its name. */
bool recording_each(const Recording *recording, const char *task, LedgerVisit visit, void *context,
                    GError **error);

/* Visits the line that answers `question`, if there is one: its partial attempts, then its outcome. */
bool recording_find(const Recording *recording, const Question *question, LedgerVisit visit, void *context,
                    GError **error);

/* Tells which answers a KB has taken in. */
typedef struct {
    bool (*is_used)(void *context, const LedgerEntry *entry);
    void *context;
} AnswerUse;

/* Writes the ledger's answers and failures. The caller flushes. */
bool recording_export(Ledger *ledger, const AnswerUse *use, Output *output, GError **error);
