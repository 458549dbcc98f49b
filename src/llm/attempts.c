/* What becomes of a question after each attempt.
 *
 * A question must not be marked as failed because its service is down, and one question that always breaks
 * the service must not stop the run. An error does not say which of the two it is. So a job that is out of
 * attempts becomes a suspect, and fails only once the service is seen to answer questions sent after it.
 * Many suspects with no such answer are an outage, which ends the run and leaves them all open. But they may
 * be all that is left to ask, so if a later run finds the same few, they fail.
 */
#include "llm/ledger_write.h"
#include "llm/run.h"

enum {
    MAX_PAID_ATTEMPTS = 3,
    MAX_FAILURES = 7,
    MIN_ROOM = 256,
    MAX_ROOM = 1 << 20,
    OUTAGE_SUSPECTS = 16,
    /* At the end of a layer no later question may be left to clear the service. */
    STRAGGLER_SUSPECTS = 3,
};

/* Marks a suspect's last attempt in the ledger, when it has ended a run. */
#define OUTAGE_MARK "perhaps an outage: "

static const struct {
    Quirk quirk;
    const char *notice;
} adjustments[] = {
    {QUIRK_NO_LOGPROBS, "gives no logprobs; going on without them"},
    {QUIRK_NO_TOP_P, "refuses top_p; going on without it"},
    {QUIRK_NO_TEMPERATURE, "refuses the temperature; going on with its own"},
    {QUIRK_NO_SCHEMA, "takes no JSON schema; the instructions will spell it out"},
    {QUIRK_NO_FORMAT, "has no JSON mode; going on without it"},
    {QUIRK_NO_SYSTEM, "takes no system message; the instructions will be the user's first turn"},
    {QUIRK_COMPLETION_TOKENS, NULL},
};

static bool write_attempt(Job *job, Outcome outcome, GError **error)
{
    Asker *asker = job->run->asker;
    Answer *answer = &job->reply->answer;
    Attempt attempt = {job->task->prompt, &job->question, job->room, job->quirks, asker->price.is_known};
    answer->outcome = outcome;
    if (!ledger_add(asker->ledger, &attempt, answer, error))
        return false;
    asker->last_number = answer->number;
    asker->progress.requests++;
    asker->progress.dollars += answer->dollars;
    asker->progress.tokens.input += answer->tokens.input;
    asker->progress.tokens.cached += answer->tokens.cached;
    asker->progress.tokens.output += answer->tokens.output;
    if (outcome != OUTCOME_RETRIED)
        g_queue_push_tail(&job->run->settled, job);
    return true;
}

static void replace_reply(Job *job, Reply *reply)
{
    reply_free(job->reply);
    job->reply = reply;
}

static bool ask_again(Job *job)
{
    g_queue_push_head(&job->run->ready, job);
    job->run->is_hurried = true;
    return true;
}

static bool is_usable(const Job *job, const Answer *answer)
{
    const Interview *interview = job->run->interview;
    return !interview->usable || interview->usable(interview->context, &job->question, answer);
}

/* A truncated answer that the task can use stands after all; it is written again, at no cost. */
static bool give_up(Job *job, GError **error)
{
    if (!job->fallback)
        return write_attempt(job, OUTCOME_FAILED, error);
    if (!write_attempt(job, OUTCOME_RETRIED, error))
        return false;
    replace_reply(job, g_steal_pointer(&job->fallback));
    return write_attempt(job, OUTCOME_ANSWERED, error);
}

/* Prepares the attempt that follows an answer that did not stand. */
static void learn_from(Job *job, const Answer *answer)
{
    job->paid_attempts++;
    if (!answer->truncated) {
        job->quirks |= QUIRK_SCHEMA_TOLD;
        return;
    }
    if (is_usable(job, answer)) {
        reply_free(job->fallback);
        job->fallback =
            reply_new_copy(&(Answer){.text = answer->text, .truncated = true, .time = answer->time});
    }
    job->outgrown = job->room;
    /* With no text at all, reasoning took the whole room. */
    job->room = MIN(job->room * (answer->text.length ? 2 : 4), MAX_ROOM);
}

static bool record_answer(Job *job, GError **error)
{
    Answer *answer = &job->reply->answer;
    job->run->last_success = MAX(job->run->last_success, job->last_sent);
    job->run->asker->has_answered = true;
    bool is_last = job->paid_attempts + 1 >= MAX_PAID_ATTEMPTS;
    bool is_enough = !answer->truncated || is_last || job->question.task->may_be_cut;
    if (!answer->problem && is_enough && is_usable(job, answer)) {
        /* Room that had to shrink for one question would have to for the next. */
        if (job->room < job->task->room && !answer->truncated)
            job->task->room = job->room;
        return write_attempt(job, OUTCOME_ANSWERED, error);
    }
    if (!answer->problem && answer->truncated)
        reply_set_problem(job->reply, TROUBLE_NONE, "the answer was cut short at %u tokens", job->room);
    else if (!answer->problem)
        reply_set_problem(job->reply, TROUBLE_NONE, "the answer is not in the form that was asked for");
    if (is_last)
        return give_up(job, error);
    if (!write_attempt(job, OUTCOME_RETRIED, error))
        return false;
    learn_from(job, answer);
    return ask_again(job);
}

static bool suspect(Job *job)
{
    g_queue_push_tail(&job->run->suspects, job);
    return true;
}

static bool record_failure(Job *job, GError **error)
{
    job->failures++;
    /* Batches are far apart, so the same error in each of them is no passing outage. */
    bool is_own_fault = job->is_batched && job->reply->trouble == TROUBLE_BROKEN;
    if (job->failures > MAX_FAILURES || (job->failures == MAX_FAILURES && is_own_fault))
        return give_up(job, error);
    if (job->failures == MAX_FAILURES)
        return suspect(job);
    if (!write_attempt(job, OUTCOME_RETRIED, error))
        return false;
    if (job->is_batched)
        return ask_again(job);
    double asked = job->reply->wait_seconds;
    job_delay(job, asked >= 0 ? asked : back_off_seconds(job->failures));
    return true;
}

/* Takes on one quirk that the rejection hints at, if there is any left to try. */
static bool adjust(Job *job)
{
    Request request = job_request(job);
    unsigned quirks = job->reply->hinted_quirks & request_possible_quirks(&request);
    for (size_t i = 0; i < G_N_ELEMENTS(adjustments); i++) {
        if (!(quirks & adjustments[i].quirk))
            continue;
        if (adjustments[i].notice && !(job->endpoint->quirks & adjustments[i].quirk))
            asker_notify(job->run->asker, "%s %s", job->run->asker->model, adjustments[i].notice);
        job->endpoint->quirks |= adjustments[i].quirk;
        return true;
    }
    return false;
}

static bool shrink(Job *job, GError **error)
{
    unsigned room = job->room / 2;
    if (job->outgrown && room <= job->outgrown)
        return give_up(job, error);
    if (room < MIN_ROOM)
        return suspect(job);
    job->room = room;
    return ask_again(job);
}

bool attempts_record(Job *job, GError **error)
{
    job->run->reserved -= job->reserved;
    job->reserved = 0;
    const Answer *answer = &job->reply->answer;
    switch (job->reply->trouble) {
    case TROUBLE_NONE: return record_answer(job, error);
    case TROUBLE_UNREACHABLE: return ask_again(job);
    case TROUBLE_WAIT: return job->is_batched ? record_failure(job, error) : ask_again(job);
    case TROUBLE_UNAVAILABLE:
    case TROUBLE_BROKEN: return record_failure(job, error);
    case TROUBLE_TOO_LARGE: return shrink(job, error);
    case TROUBLE_FILTERED: return give_up(job, error);
    case TROUBLE_REJECTED: return adjust(job) ? ask_again(job) : suspect(job);
    case TROUBLE_FATAL:
        run_abort_with(job->run, ERROR_DENIED, "%s: %s", job->endpoint->name, answer->problem);
    }
    /* The question stays open, but what it cost is on the books. */
    return !answer->tokens.input || write_attempt(job, OUTCOME_RETRIED, error);
}

/* Whether the suspects may be bad questions that hold up all the others. */
static bool may_be_stuck(const Run *run)
{
    return run->asker->has_answered && run->suspects.length <= MAX_WAITING_JOBS;
}

/* Whether nothing shows that the service has worked since this job was first sent. */
static bool may_be_outage(const Job *job)
{
    return job->first_sent > job->run->last_success && !job->has_failed_before &&
           !(job->has_ended_a_run && may_be_stuck(job->run));
}

static bool judge_cleared_suspects(Run *run, GError **error)
{
    for (unsigned count = run->suspects.length; count > 0; count--) {
        Job *job = g_queue_pop_head(&run->suspects);
        if (job->last_sent > run->last_success)
            suspect(job);
        /* The service may have just come back, so one that was not rejected gets a last attempt. */
        else if (!(job->failures == MAX_FAILURES
                       ? write_attempt(job, OUTCOME_RETRIED, error) && ask_again(job)
                       : give_up(job, error)))
            return false;
    }
    return true;
}

/* A suspect that shows an outage, or NULL. */
static const Job *find_outage(const Run *run, bool is_idle)
{
    unsigned count = 0;
    for (const GList *link = run->suspects.head; link; link = link->next) {
        const Job *job = link->data;
        if (!may_be_outage(job))
            continue;
        count++;
        bool may_straggle = run->asker->has_answered && job->reply->trouble != TROUBLE_UNAVAILABLE;
        if (is_idle ? count > STRAGGLER_SUSPECTS || !may_straggle
                    : count >= OUTAGE_SUSPECTS && !may_be_stuck(run))
            return job;
    }
    return NULL;
}

static bool stop_for_outage(Run *run, const Job *witness, GError **error)
{
    const char *advice =
        "; when the service works, run the command again: questions that get only errors once "
        "more then count as failed";
    run_abort_with(run, ERROR_REMOTE, "%s answers no question: %s%s", witness->endpoint->name,
                   witness->reply->answer.problem, may_be_stuck(run) ? advice : "");
    for (const GList *link = run->suspects.head; link; link = link->next) {
        Job *job = link->data;
        reply_set_problem(job->reply, job->reply->trouble, OUTAGE_MARK "%s", job->reply->answer.problem);
        if (!write_attempt(job, OUTCOME_RETRIED, error))
            return false;
    }
    return true;
}

bool attempts_judge_suspects(Run *run, bool is_idle, GError **error)
{
    if (!judge_cleared_suspects(run, error))
        return false;
    const Job *witness = find_outage(run, is_idle);
    if (witness)
        return stop_for_outage(run, witness, error);
    while (is_idle && run->suspects.length)
        if (!give_up(g_queue_pop_head(&run->suspects), error))
            return false;
    return true;
}

static bool recall_attempt(void *context, const LedgerEntry *entry, GError **error G_GNUC_UNUSED)
{
    Job *job = context;
    const Asker *asker = job->run->asker;
    const Answer *answer = &entry->answer;
    bool is_retried = asker->settings.retry_failed && answer->number <= asker->last_old_number;
    replace_reply(job, NULL);
    job->has_ended_a_run |= answer->problem && g_str_has_prefix(answer->problem, OUTAGE_MARK);
    if (answer->outcome == OUTCOME_ANSWERED || (answer->outcome == OUTCOME_FAILED && !is_retried)) {
        job->reply = reply_new_copy(answer);
    } else if (answer->outcome == OUTCOME_FAILED) {
        job->paid_attempts = job->failures = job->outgrown = 0;
        job->room = job->task->room;
        job->has_failed_before = true;
    } else if (answer->tokens.input + answer->tokens.output > 0) {
        learn_from(job, answer);
    } else if (asker->settings.batch_folder) {
        /* There each attempt is a run of its own. Elsewhere old errors may be those of an outage. */
        job->failures = MIN(job->failures + 1, MAX_FAILURES - 1);
    }
    return true;
}

bool attempts_recall(Job *job, bool *is_settled, GError **error)
{
    Asker *asker = job->run->asker;
    if (!job->task->prompt &&
        !ledger_add_prompt(asker->ledger, job->question.task, asker->model, &job->task->prompt, error))
        return false;
    if (!ledger_each_attempt(asker->ledger, job->task->prompt, &job->question, recall_attempt, job, error))
        return false;
    *is_settled = job->reply != NULL;
    if (*is_settled)
        g_queue_push_tail(&job->run->settled, job);
    return true;
}

static bool replay_attempt(void *context, const LedgerEntry *entry, GError **error)
{
    Job *job = context;
    Outcome outcome = entry->answer.outcome;
    replace_reply(job, reply_new_copy(&entry->answer));
    Answer *answer = &job->reply->answer;
    if (!answer->time)
        answer->time = time(NULL);
    if (outcome == OUTCOME_ANSWERED && !is_usable(job, answer)) {
        reply_set_problem(job->reply, TROUBLE_NONE,
                          "the recorded answer is not in the form that was asked for");
        outcome = OUTCOME_FAILED;
    }
    return write_attempt(job, outcome, error);
}

bool attempts_replay(Job *job, GError **error)
{
    const Interview *interview = job->run->interview;
    if (!recording_find(job->run->asker->recording, &job->question, replay_attempt, job, error))
        return false;
    if (job->reply)
        return true;
    g_autofree char *text =
        interview->compose ? interview->compose(interview->context, &job->question) : NULL;
    if (text)
        return replay_attempt(job, &(LedgerEntry){.answer.text = text_of(text)}, error);
    job->reply =
        reply_new_copy(&(Answer){.outcome = OUTCOME_UNRECORDED, .problem = "it is not in the recording"});
    g_queue_push_tail(&job->run->settled, job);
    return true;
}
