/* The one way to ask a model. It gives every task resuming, retries, budgets, batches and replay.
 *
 * asker_run() works in rounds, each of them one transaction of the ledger:
 *
 *   1. committed()   what earlier rounds wrote is durable
 *   2. next()        as long as there is room
 *   3. answered()    for questions that the ledger had settled, and for replies whose rows were just written
 *   4. the commit, on another thread, while the event loop goes on reading replies
 *
 * All callbacks run on the caller's thread, inside the transaction, and may use ledger_database(). So a
 * task's own tables change atomically with the answers, and no question is sent on the strength of an answer
 * that is not yet durable. Whatever leaves the ledger, such as a write to the store, waits for committed().
 */
#pragma once

#include "llm/ledger.h"
#include "llm/price.h"
#include "llm/recording.h"

/* Zeroed fields are the defaults. The strings must outlive the Asker. */
typedef struct {
    char **addresses;    /* base URLs; else OPENAI_BASE_URL, else the service that the model's name shows */
    char *model;         /* else the recording's, or the only one that the server lists */
    char *api;           /* "openai" or "anthropic"; else by address */
    char *extra;         /* a JSON object of more fields for each request */
    char *price;         /* "INPUT,OUTPUT[,CACHED]" in dollars a million tokens */
    char *price_file;    /* a table that goes before the built-in one */
    char *batch_folder;  /* exchange batch files with the user */
    char *replay_file;   /* answer from this recording */
    char *budget;        /* the most dollars that the ledger may come to, over all runs */
    int parallel;        /* requests, or batches, in flight */
    int batch_size;      /* questions in one batch */
    int max_tokens;      /* replaces each task's own */
    int timeout_seconds; /* for one request */
    gboolean batch, retry_failed;
    void (*notify)(const char *message); /* tells the user of waits and adjustments */
} ModelSettings;

/* A task's side of a run. `next` and `answered` must be set. A callback that fails ends the run with its
 * error: what the callbacks wrote in that step is undone, and the replies are kept. */
typedef struct {
    /* Fills in a question, which is copied; or leaves its task NULL if there is none for now. The run ends
     * when there is none and nothing is in flight. Do not give a question that is still in flight. */
    bool (*next)(void *context, Question *question, GError **error);
    /* Whether a reply will do; if not, the question is asked again. It changes nothing. A truncated reply is
     * asked again in any case, and stands in the end only if this accepts it. */
    bool (*usable)(void *context, const Question *question, const Answer *answer);
    /* Called once for each question, unless the run stops first: answered, failed or unrecorded. */
    bool (*answered)(void *context, const Question *question, const Answer *answer, GError **error);
    /* Answers up to `last_number` are durable. Called in every round, so at least a few times a second. */
    bool (*committed)(void *context, int64_t last_number, GError **error);
    /* In a replay that lacks the question: its answer, put together from other lines; or NULL. */
    char *(*compose)(void *context, const Question *question);
    void *context;
} Interview;

typedef enum {
    STOP_FINISHED,    /* the task has no more questions */
    STOP_BUDGET,      /* the next question could pass the budget */
    STOP_INTERRUPTED, /* by SIGINT or SIGTERM */
    STOP_WAITING,     /* for the user to put result files into the batch folder */
} Stop;

typedef struct {
    int64_t requests; /* replies and errors in this Asker's life */
    Tokens tokens;    /* likewise */
    double dollars;   /* of the whole ledger */
    bool is_priced;   /* whether this model's price is known */
    size_t in_flight; /* questions that were taken and are not yet answered() */
} AskerProgress;

typedef struct Asker Asker;

/* `ledger` must be open for asking. Bad settings are an ERROR_USAGE. */
Asker *asker_new(Ledger *ledger, const ModelSettings *settings, GError **error);
void asker_free(Asker *asker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Asker, asker_free)

const char *asker_model(const Asker *asker);
const Price *asker_price(const Asker *asker);

/* The recording that is being replayed, or NULL. */
const Recording *asker_recording(const Asker *asker);

/* Asks until it has to stop, and says why. It fails, and marks no question as failed, for a cause that
 * would hit them all: a wrong key, an unknown model, a dead server, an empty account. Either way all that
 * was answered() is durable on return. It handles SIGINT and SIGTERM while it runs, and can be run again. */
bool asker_run(Asker *asker, const Interview *interview, Stop *stop, GError **error);

/* For a task that has no use for a part of its answers. A stop is an error that says how to go on:
 * ERROR_CANCELLED after a signal, and otherwise ERROR_LIMIT. */
bool asker_finish(Asker *asker, const Interview *interview, GError **error);

AskerProgress asker_progress(const Asker *asker);

/* Whether what is left of the budget would cover about `count` questions of `task` at their worst. */
bool asker_can_afford(const Asker *asker, const Task *task, int64_t count);

/* What `count` more questions of `task` would take, going by the ledger's averages. Asks nothing. */
bool asker_estimate(Asker *asker, const Task *task, int64_t count, Spending *estimate, GError **error);
