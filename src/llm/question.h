/* What a task asks a model, and what it gets back. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <stdint.h>

/* What the questions of one kind share. It must outlive the Asker that sees it. */
typedef struct {
    const char *name;         /* letters, digits, - and _; such as "facts" */
    const char *instructions; /* the system message, or NULL */
    const char *schema;       /* a strict JSON schema, or NULL for free text */
    const char *parameters;   /* a JSON object with any of temperature, top_p and top_logprobs; or NULL */
    unsigned max_tokens;      /* room for the first attempt; a truncated answer gets more */
    unsigned usual_tokens;    /* of an answer, for estimates until the ledger knows better */
    bool may_be_cut;          /* only the start of an answer matters, so a truncated one stands */
} Task;

/* A question is identified by its model and all of this but `layer`, `tag` and the task's token counts. */
typedef struct {
    const Task *task;
    const char *subject; /* the subject matter, which replays and provenance go by */
    /* The user's and the model's messages in turn, first and last the user's, ending in NULL.
     * Without them, `subject` is the user's one message. */
    const char *const *turns;
    unsigned sample; /* tells repetitions of one question apart */
    int layer;       /* for the accounts */
    int64_t tag;     /* the task's own; it comes back with the answer */
} Question;

typedef enum {
    OUTCOME_ANSWERED,   /* the answer stands */
    OUTCOME_FAILED,     /* the last attempt failed too; only --retry-failed asks again */
    OUTCOME_RETRIED,    /* an attempt that another follows; seen only in the ledger */
    OUTCOME_UNRECORDED, /* a replay has no answer; never in the ledger, so a model can still be asked */
} Outcome;

typedef struct {
    int64_t input, output; /* all of them: cached and reasoning tokens too */
    int64_t cached;        /* the part of `input` that was cheaper */
} Tokens;

typedef struct {
    int64_t number; /* its place in the ledger, from 1, with no gaps */
    Outcome outcome;
    Text text;            /* as the model gave it, followed by a NUL; it may be invalid UTF-8 */
    bool truncated;       /* it ran out of room; if it stands, more room did not help */
    const char *problem;  /* why it does not stand, or NULL */
    const char *logprobs; /* the JSON of OpenAI's logprobs.content, or NULL if the server gave none */
    Tokens tokens;
    double dollars; /* 0 where the price is unknown */
    int64_t time;   /* in seconds since 1970 */
} Answer;
