/* The steps of a batch that call its service: handing it over, and polling until it can be collected. */
#include "llm/batches.h"

enum {
    /* Failures in a row that end the run, if the service has never worked in it and if it has. */
    FIRST_CONTACT_FAILURES = 3,
    MAX_FAILURES = 8,
    FIRST_POLL_MICROSECONDS = 20000,
    LAST_POLL_MICROSECONDS = 60 * G_USEC_PER_SEC,
};

static void pause_for(Batches *batches, unsigned setbacks)
{
    batches->paused_until = g_get_monotonic_time() + (int64_t)(back_off_seconds(setbacks) * G_USEC_PER_SEC);
}

/* The jobs that are still in it become ready, as if they had never been sent. */
static bool close_batch(Batches *batches, Batch *batch, GError **error)
{
    Run *run = batches->run;
    g_autoptr(GList) jobs = g_hash_table_get_values(batch->jobs);
    for (const GList *link = jobs; link; link = link->next)
        g_queue_push_head(&run->ready, link->data);
    run->reserved -= batch->dollars;
    run->is_hurried = true;
    unsigned index = 0;
    g_ptr_array_find(batches->open, batch, &index);
    g_ptr_array_add(batches->closed, g_ptr_array_steal_index(batches->open, index));
    return batch_book_close_batch(batches->book, batch, error);
}

/* Takes the error of a call to the service, and gives whether to try again later. */
static bool bear(Batches *batches, GError *cause)
{
    ErrorCode code = cause->domain == GPTKB_ERROR ? (ErrorCode)cause->code : ERROR_IO;
    unsigned allowed = batches->has_worked ? MAX_FAILURES : FIRST_CONTACT_FAILURES;
    batches->failures++;
    if (code != ERROR_CANCELLED && code != ERROR_BUSY &&
        ((code != ERROR_REMOTE && code != ERROR_TIMEOUT) || batches->failures >= allowed)) {
        run_abort(batches->run, cause);
        return code == ERROR_REMOTE || code == ERROR_TIMEOUT;
    }
    if (code == ERROR_BUSY && batches->failures % MAX_FAILURES == 0)
        asker_notify(batches->run->asker, "waiting: %s", cause->message);
    pause_for(batches, batches->failures);
    g_error_free(cause);
    return true;
}

static void note_success(Batches *batches)
{
    batches->has_worked = true;
    batches->failures = 0;
}

bool batches_hand_over(Batches *batches, Batch *batch, GError **error)
{
    BatchTicket *ticket = &batch->ticket;
    GError *cause = NULL;
    if (batch->is_in_doubt && !batch->service->find(ticket, batches->taken, &cause)) {
        /* A server with no list of batches has none of ours. */
        if (!g_error_matches(cause, GPTKB_ERROR, ERROR_NOT_FOUND)) {
            bear(batches, cause);
            return true;
        }
        g_clear_error(&cause);
    }
    if (!ticket->remote_id && !batch->requests)
        return close_batch(batches, batch, error);
    if (!ticket->remote_id && !batch->service->submit(ticket, batch->requests, &cause)) {
        batch->is_in_doubt = true;
        return bear(batches, cause) || close_batch(batches, batch, error);
    }
    note_success(batches);
    asker_notify(batches->run->asker, "batch %s is at %s; questions: %d", ticket->remote_id, ticket->place,
                 (int)ticket->question_count);
    if (batch->requests)
        g_string_free(g_steal_pointer(&batch->requests), true);
    g_hash_table_add(batches->taken, g_strdup(ticket->remote_id));
    batches->run->is_hurried = true;
    return batch_book_set_remote_id(batches->book, batch, error);
}

/* An answer that no task is waiting for is paid for all the same, so it is kept until one asks. */
static bool take_result(Batches *batches, Batch *batch, Text text, GHashTable *seen, GError **error)
{
    g_autoptr(json_object) line = json_parse(text);
    const char *id = json_field_string(line, "custom_id");
    if (!id || !g_str_has_prefix(id, batch->ticket.name) || strlen(id) <= BATCH_NAME_LENGTH ||
        !g_hash_table_add(seen, g_strdup(id)))
        return true;
    int64_t digest = (int64_t)g_ascii_strtoull(id + BATCH_NAME_LENGTH + 1, NULL, 16);
    g_autoptr(Reply) reply = batch_read_result(batch->service, line);
    Job *job = g_hash_table_lookup(batch->jobs, &digest);
    if (job) {
        g_hash_table_remove(batch->jobs, &digest);
        job_arrive(job, g_steal_pointer(&reply), batch->service->price_share);
        return true;
    }
    if (reply->trouble != TROUBLE_NONE)
        return true;
    double dollars =
        price_of(&batches->run->asker->price, reply->answer.tokens) * batch->service->price_share;
    batches->run->reserved += dollars;
    return batch_book_keep_result(batches->book, batch, digest, text, dollars, error);
}

static gboolean miss_result(void *digest G_GNUC_UNUSED, void *job, void *unused G_GNUC_UNUSED)
{
    Reply *reply = reply_new();
    reply_set_problem(reply, TROUBLE_UNAVAILABLE, "its batch ended with no result for it");
    job_arrive(job, reply, 0);
    return true;
}

static bool collect(Batches *batches, Batch *batch, Text results, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Text rest = results; rest.length;)
        if (!take_result(batches, batch, json_take_line(&rest), seen, error))
            return false;
    /* It was found by its looks, and is somebody else's; the search goes on. */
    if (batch->service == &anthropic_batches && results.length && !g_hash_table_size(seen)) {
        g_clear_pointer(&batch->ticket.remote_id, g_free);
        batch->is_in_doubt = true;
        return batch_book_set_remote_id(batches->book, batch, error);
    }
    g_hash_table_foreach_remove(batch->jobs, miss_result, NULL);
    batches->full_queues = 0;
    /* Others share the queue, so there may be more room by now. */
    batches->queue_tokens = MIN(batches->queue_tokens + batch->tokens / 16, INT64_MAX / 2);
    return close_batch(batches, batch, error);
}

/* The limit lies between what else we have queued and that plus this batch. */
static bool hold_back(Batches *batches, Batch *batch, GError **error)
{
    int64_t others = batches_queued_tokens(batches) - batch->tokens;
    if (!batches->full_queues++)
        asker_notify(batches->run->asker, "the account's batch queue is full; sending less at a time");
    batches->queue_tokens = MIN(batches->queue_tokens, others ? others : batch->tokens / 2);
    if (!others && batch->ticket.question_count == 1)
        pause_for(batches, batches->full_queues);
    return close_batch(batches, batch, error);
}

static bool fail_invalid(Batches *batches, Batch *batch, const char *reason, GError **error)
{
    g_autoptr(Reply) reply = reply_new();
    reply_set_problem(reply, TROUBLE_FATAL, "%s", reason);
    endpoint_hide_secrets(batch->ticket.endpoint, reply);
    run_abort_with(batches->run, ERROR_DENIED, "%s turned down a batch: %s", batch->ticket.place,
                   reply->answer.problem);
    return close_batch(batches, batch, error);
}

/* A batch is missing for the wrong address or key too, and then asking again would pay twice. */
static bool bear_failed_poll(Batches *batches, Batch *batch, GError *cause, GError **error)
{
    if (g_error_matches(cause, GPTKB_ERROR, ERROR_NOT_FOUND) ||
        g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
        if (batches->run->asker->settings.retry_failed) {
            g_error_free(cause);
            return close_batch(batches, batch, error);
        }
        g_prefix_error(&cause,
                       "a batch that went to %s is not there; give the address and key of that time, or "
                       "--retry-failed to ask its questions again: ",
                       batch->ticket.place);
    }
    bear(batches, cause);
    return true;
}

/* The wait grows with the batch's age. A folder is looked at once a run. */
static void schedule_poll(Batches *batches, Batch *batch)
{
    int64_t steps = ++batch->polls;
    int64_t wait = MIN(FIRST_POLL_MICROSECONDS * steps * steps, LAST_POLL_MICROSECONDS);
    batch->due = batch->service == &folder_batches ? INT64_MAX : g_get_monotonic_time() + wait;
    batches->run->is_hurried = true;
}

bool batches_poll(Batches *batches, Batch *batch, GError **error)
{
    BatchState state = BATCH_RUNNING;
    g_autoptr(GString) results = g_string_new(NULL);
    GError *cause = NULL;
    if (!batch->service->poll(&batch->ticket, &state, results, &cause))
        return bear_failed_poll(batches, batch, cause, error);
    note_success(batches);
    switch (state) {
    case BATCH_ENDED: return collect(batches, batch, (Text){results->str, results->len}, error);
    case BATCH_QUEUE_FULL: return hold_back(batches, batch, error);
    case BATCH_INVALID: return fail_invalid(batches, batch, results->str, error);
    case BATCH_RUNNING: schedule_poll(batches, batch);
    }
    return true;
}
