/* The inside of asker_run(). Each question is a Job, which moves between these places:
 *
 *   next() --> ready --> live.c or batches.c --> arrived --> attempts.c --> settled --> answered()
 *                ^                                              |
 *                +------- at once, after a delay, or by way of `suspects`
 *
 * Events only move jobs to `ready` and `arrived`. All else happens in a round, when the ledger is at hand.
 */
#pragma once

#include "llm/asker.h"
#include "llm/endpoint.h"

#include <event2/event.h>

/* Jobs that wait for a retry leave their place to others, up to a point. */
enum { MAX_WAITING_JOBS = 64 };

/* What an Asker knows of a Task. */
typedef struct {
    int64_t prompt; /* its row in the ledger, or 0 before its first question */
    json_object *schema, *parameters;
    unsigned room; /* max_tokens of a first attempt */
} TaskState;

struct Asker {
    Ledger *ledger;
    ModelSettings settings;
    char *model;
    Recording *recording;
    GPtrArray *endpoints; /* at least one; unused in a replay */
    json_object *extra;
    Price price;
    double budget;                        /* infinite if there is none */
    GHashTable *tasks;                    /* a TaskState for each Task */
    int64_t last_old_number, last_number; /* the ledger's, when the Asker was made and now */
    bool has_answered;                    /* the model, in this ledger */
    AskerProgress progress;
};

typedef struct Run Run;
typedef struct Live Live;
typedef struct Batches Batches;

typedef struct {
    Question question; /* it owns the strings */
    Run *run;
    TaskState *task;
    Endpoint *endpoint;    /* of the latest attempt */
    unsigned room, quirks; /* likewise */
    unsigned outgrown;     /* the most room that proved too little */
    unsigned paid_attempts, failures;
    int64_t first_sent, last_sent; /* in Run.sent's count; 0 before the first attempt */
    double reserved;               /* its part of Run.reserved */
    bool is_batched;               /* the latest attempt was */
    bool has_failed_before;        /* in an earlier run */
    bool has_ended_a_run;          /* as a suspect */
    Reply *reply;                  /* the latest */
    Reply *fallback;               /* a truncated answer that is better than none */
} Job;

struct Run {
    Asker *asker;
    const Interview *interview;
    struct event_base *events;
    Live *live;
    Batches *batches;
    GHashTable *jobs; /* all of them, owned */
    GQueue ready, arrived, suspects, settled;
    int64_t sent;              /* counts requests, or batches */
    int64_t last_success;      /* the latest of them that was answered */
    size_t replies_since_lull; /* to live requests, since the loop last had to wait */
    double reserved;           /* the most that what is in flight can cost */
    bool is_exhausted;         /* the task had no question when last asked */
    bool is_over_budget;       /* the first of `ready` does not fit, in this round */
    bool is_hurried;           /* the next round has work without any event */
    bool is_task_broken;       /* a callback failed, so none is called again */
    int64_t stopping_since;    /* the monotonic time from which nothing is sent, or 0 */
    GError *error;             /* the first cause of stopping */
};

/* asker.c */
void asker_notify(const Asker *asker, const char *format, ...) G_GNUC_PRINTF(2, 3);
TaskState *asker_task_state(Asker *asker, const Task *task);

/* What takes new questions; NULL if they are asked live. */
const BatchService *asker_batch_service(const Asker *asker);

/* run.c: sends nothing more, and ends the run with this error unless it has an earlier one. */
void run_abort(Run *run, GError *error);
#define run_abort_with(run, code, ...) run_abort(run, g_error_new(GPTKB_ERROR, code, __VA_ARGS__))

/* Whether the budget has room for this much more in flight. Sets Run.is_over_budget if not. */
bool run_can_afford(Run *run, double dollars);

/* Calls back from the event loop, unless the run ends first. */
void run_after(Run *run, double seconds, event_callback_fn callback, void *context);

/* job.c */
Job *job_new(Run *run, const Question *question);
void job_free(Job *job);
Request job_request(const Job *job);

/* The body of the next attempt, at `endpoint`. */
json_object *job_write_request(Job *job, Endpoint *endpoint);

/* The most that an attempt with a body of this size can cost, before any discount. */
double job_worst_cost(const Job *job, size_t body_bytes);

void job_mark_sent(Job *job, int64_t sent);

/* Takes the reply to an attempt, and prices it at `price_share` of the list price. */
void job_arrive(Job *job, Reply *reply, double price_share);

/* Makes the job ready again after some time. */
void job_delay(Job *job, double seconds);

/* How long to wait after `failures` in a row. */
double back_off_seconds(unsigned failures);

/* attempts.c. These fail only if the ledger does. */

/* Settles a new job from the ledger, or takes up its earlier attempts. */
bool attempts_recall(Job *job, bool *is_settled, GError **error);
bool attempts_replay(Job *job, GError **error);

/* Writes an arrived job's reply to the ledger, and decides what becomes of the job. */
bool attempts_record(Job *job, GError **error);

/* Decides on the suspects, as far as is possible now; on all of them if the run has nothing else to do. */
bool attempts_judge_suspects(Run *run, bool is_idle, GError **error);

/* live.c */
Live *live_new(Run *run);
void live_free(Live *live);

/* How many more requests there is room for. */
size_t live_room(const Live *live);
size_t live_in_flight(const Live *live);

/* Sends ready jobs, as far as there is room. Every reply that arrived before the last commit is durable. */
void live_send(Live *live);

/* batches.c. Batches that an earlier run left open are followed in any mode. */
Batches *batches_new(Run *run, GError **error);
void batches_free(Batches *batches);

/* How many ready jobs make a full batch; 0 if this run asks live. */
size_t batches_size(const Batches *batches);

/* If an earlier batch holds a new job's question, has the job wait for it. */
bool batches_claim(Batches *batches, Job *job, bool *is_claimed, GError **error);

/* Hands over, collects or makes up a batch, whichever is due. */
bool batches_step(Batches *batches, GError **error);

/* How many jobs are in batches; of those, `awaiting_user` are in files that have no results yet. */
size_t batches_jobs(const Batches *batches, size_t *awaiting_user);
