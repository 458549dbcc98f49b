/* The rounds of asker_run(); see asker.h and run.h. */
#include "llm/run.h"

#include "llm/committer.h"
#include "llm/interrupt.h"
#include "llm/sql.h"

#include <math.h>

enum {
    TICK_MICROSECONDS = 100000,
    /* Keeps a round short when the ledger or a recording has every answer. */
    MAX_QUESTIONS_A_ROUND = 2000,
    /* See replies_a_round(). */
    SMALL_ROUND_REPLIES = 64,
    ROUND_GROWTH_REPLIES = 16,
    LULL_MICROSECONDS = 20000,
    /* How long a run that is stopping waits for answers that are already paid for. */
    INTERRUPTED_SECONDS = 30,
    FAILED_SECONDS = 5,
};

static void begin_stopping(Run *run)
{
    if (!run->stopping_since)
        run->stopping_since = g_get_monotonic_time();
}

void run_abort(Run *run, GError *error)
{
    begin_stopping(run);
    if (run->error)
        g_error_free(error);
    else
        run->error = error;
}

bool run_can_afford(Run *run, double dollars)
{
    const Asker *asker = run->asker;
    run->is_over_budget = dollars > 0 && asker->progress.dollars + run->reserved + dollars > asker->budget;
    return !run->is_over_budget;
}

void run_after(Run *run, double seconds, event_callback_fn callback, void *context)
{
    struct timeval delay = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * G_USEC_PER_SEC)};
    event_base_once(run->events, -1, EV_TIMEOUT, callback, context, &delay);
}

/* The jobs that could move without the user's doing: in flight, in a batch, or about to be sent. */
static size_t active_jobs(const Run *run)
{
    size_t awaiting_user = 0;
    batches_jobs(run->batches, &awaiting_user);
    size_t held = run->is_over_budget || awaiting_user ? run->ready.length : 0;
    return g_hash_table_size(run->jobs) - run->suspects.length - awaiting_user - held;
}

static size_t wanted_questions(const Run *run)
{
    if (run->asker->recording)
        return MAX_QUESTIONS_A_ROUND;
    size_t room = batches_size(run->batches) ? batches_size(run->batches) : live_room(run->live);
    size_t in_flight = live_in_flight(run->live);
    size_t waiting = g_hash_table_size(run->jobs) - batches_jobs(run->batches, NULL) - in_flight -
                     run->ready.length - run->arrived.length;
    return waiting > MAX_WAITING_JOBS + in_flight + room ? 0 : room - MIN(room, run->ready.length);
}

/* Whether nothing more can happen as things stand. */
static bool is_idle(const Run *run)
{
    return !run->is_hurried && !active_jobs(run) &&
           (run->is_exhausted || run->ready.length || !wanted_questions(run));
}

static bool take_questions(Run *run, GQueue *taken, GError **error)
{
    const Interview *interview = run->interview;
    if (interview->committed && !interview->committed(interview->context, run->asker->last_number, error))
        return false;
    size_t wanted = run->stopping_since ? 0 : MIN(wanted_questions(run), MAX_QUESTIONS_A_ROUND);
    run->is_exhausted = false;
    while (taken->length < wanted && !run->is_exhausted) {
        Question question = {0};
        if (!interview->next(interview->context, &question, error))
            return false;
        run->is_exhausted = !question.task;
        if (question.task)
            g_queue_push_tail(taken, job_new(run, &question));
    }
    return true;
}

static bool hand_over_answers(Run *run, GQueue *settled, GError **error)
{
    const Interview *interview = run->interview;
    for (Job *job; (job = g_queue_pop_head(settled));) {
        if (!interview->answered(interview->context, &job->question, &job->reply->answer, error))
            return false;
        g_hash_table_remove(run->jobs, job);
        run->is_hurried = true;
    }
    return true;
}

/* Runs a step that calls the task. If the task fails, what it wrote is undone and the run goes on to its end.
 * So this fails only if the ledger does. */
static bool call_task(Run *run, bool (*step)(Run *, GQueue *, GError **), GQueue *jobs, GError **error)
{
    sqlite3 *database = ledger_database(run->asker->ledger);
    if (run->is_task_broken)
        return true;
    if (!sql_execute(database, "SAVEPOINT task", error))
        return false;
    GError *cause = NULL;
    run->is_task_broken = !step(run, jobs, &cause);
    if (!run->is_task_broken)
        return sql_execute(database, "RELEASE task", error);
    run_abort(run, cause);
    g_queue_clear(jobs);
    return sql_execute(database, "ROLLBACK TO task; RELEASE task", error);
}

static bool admit(Run *run, Job *job, GError **error)
{
    bool is_placed = false;
    if (!attempts_recall(job, &is_placed, error))
        return false;
    if (!is_placed && run->asker->recording)
        return attempts_replay(job, error);
    if (!is_placed && !batches_claim(run->batches, job, &is_placed, error))
        return false;
    if (!is_placed)
        g_queue_push_tail(&run->ready, job);
    return true;
}

static bool ask(Run *run, GError **error)
{
    g_auto(GQueue) taken = G_QUEUE_INIT;
    if (!call_task(run, take_questions, &taken, error))
        return false;
    for (const GList *link = taken.head; link; link = link->next)
        if (!admit(run, link->data, error))
            return false;
    if (run->stopping_since || run->asker->recording)
        return true;
    if (!batches_size(run->batches)) {
        live_send(run->live);
        event_base_loop(run->events, EVLOOP_NONBLOCK | EVLOOP_ONCE); /* so that they leave now */
    }
    /* Batches wait until the task has given what it has, so that they are full and find their jobs. */
    if (taken.length && !run->is_exhausted && wanted_questions(run)) {
        run->is_hurried = true;
        return true;
    }
    return batches_step(run->batches, error);
}

/* A reply keeps its place until its round is durable. So a volley is taken in small rounds: the first places
 * are then in use again at once, and the next volley comes spread out. If replies come without a lull, we are
 * the slower side, and larger rounds spare commits. */
static size_t replies_a_round(const Run *run)
{
    return MAX(SMALL_ROUND_REPLIES, run->replies_since_lull / ROUND_GROWTH_REPLIES);
}

static bool record(Run *run, GError **error)
{
    /* A batch's results are in front, and all go into the transaction that closes it. */
    size_t last = run->replies_since_lull + replies_a_round(run);
    for (Job *job; run->replies_since_lull < last && (job = g_queue_pop_head(&run->arrived));) {
        run->replies_since_lull += !job->is_batched;
        run->is_hurried = true;
        if (!attempts_record(job, error))
            return false;
    }
    return (run->stopping_since || attempts_judge_suspects(run, is_idle(run), error)) &&
           call_task(run, hand_over_answers, &run->settled, error);
}

static bool play_round(Run *run, Committer *committer, GError **error)
{
    sqlite3 *database = ledger_database(run->asker->ledger);
    run->is_hurried = false;
    run->is_over_budget = false;
    run->asker->progress.in_flight = g_hash_table_size(run->jobs);
    if (sql_execute(database, "BEGIN", error) && ask(run, error) && record(run, error) &&
        committer_commit(committer, error))
        return true;
    sql_execute(database, "ROLLBACK", NULL);
    return false;
}

static void notice_interrupt(Run *run)
{
    if (!interrupt_count() || run->stopping_since)
        return;
    begin_stopping(run);
    if (live_in_flight(run->live))
        asker_notify(run->asker,
                     "stopping once the %zu answers in flight are in; press Ctrl-C again to drop them",
                     live_in_flight(run->live));
}

static bool is_over(const Run *run)
{
    if (!run->stopping_since)
        return is_idle(run) && !run->suspects.length;
    int64_t patience = (int64_t)(run->error ? FAILED_SECONDS : INTERRUPTED_SECONDS) * G_USEC_PER_SEC;
    return !run->arrived.length && (!live_in_flight(run->live) || interrupt_count() > 1 ||
                                    g_get_monotonic_time() - run->stopping_since > patience);
}

static void on_tick(evutil_socket_t unused G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *is_due)
{
    *(bool *)is_due = true;
}

static void await_work(Run *run)
{
    bool is_due = false;
    struct event *tick = evtimer_new(run->events, on_tick, &is_due);
    evtimer_add(tick, &(struct timeval){.tv_usec = TICK_MICROSECONDS});
    event_base_loop(run->events, EVLOOP_NONBLOCK | EVLOOP_ONCE);
    int64_t start = g_get_monotonic_time();
    while (!is_due && !run->is_hurried && !run->arrived.length)
        event_base_loop(run->events, EVLOOP_ONCE);
    if (g_get_monotonic_time() - start > LULL_MICROSECONDS)
        run->replies_since_lull = 0;
    event_free(tick);
}

static bool play_rounds(Run *run, Committer *committer, GError **error)
{
    for (;;) {
        notice_interrupt(run);
        if (!play_round(run, committer, error))
            return false;
        if (is_over(run))
            break;
        await_work(run);
    }
    /* One more tells the task that its last answers are durable. */
    begin_stopping(run);
    return play_round(run, committer, error);
}

static Stop reason_to_stop(const Run *run)
{
    if (interrupt_count())
        return STOP_INTERRUPTED;
    if (batches_jobs(run->batches, NULL))
        return STOP_WAITING;
    return run->ready.length ? STOP_BUDGET : STOP_FINISHED;
}

static void clear_run(Run *run)
{
    live_free(run->live);
    batches_free(run->batches);
    event_base_free(run->events);
    g_queue_clear(&run->ready);
    g_queue_clear(&run->arrived);
    g_queue_clear(&run->suspects);
    g_queue_clear(&run->settled);
    g_hash_table_unref(run->jobs);
    run->asker->progress.in_flight = 0;
}

bool asker_run(Asker *asker, const Interview *interview, Stop *stop, GError **error)
{
    SignalHandlers handlers = interrupt_catch();
    Run run = {.asker = asker,
               .interview = interview,
               .events = event_base_new(),
               .jobs = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)job_free, NULL)};
    GError *cause = NULL;
    run.live = live_new(&run);
    run.batches = batches_new(&run, &cause);
    Committer *committer =
        run.batches ? committer_new(ledger_database(asker->ledger), run.events, &cause) : NULL;
    if (committer && play_rounds(&run, committer, &cause))
        *stop = reason_to_stop(&run);
    else
        run_abort(&run, cause);
    committer_free(committer);
    clear_run(&run);
    interrupt_release(&handlers);
    if (run.error)
        g_propagate_error(error, run.error);
    return !run.error;
}
