/* Asks through batches. Each step of a batch's life is a round of its own, and so durable before the next:
 *
 *   make up     the book has its name and questions, and its worst cost is set aside
 *   hand over   the book has its remote id; after a crash in between, the service's list is searched for it
 *   collect     its results become attempts, in the transaction that closes it
 *   clean up    its file of requests is removed
 *
 * Calls to the service block. They are few, and while they run there is little else to do.
 */
#include "llm/run.h"

#include "llm/batch_book.h"

#include <xxhash.h>

enum {
    DEFAULT_SIZE = 10000,
    DEFAULT_OPEN = 100,
    TOKEN_BYTES = 4,
    /* Failures in a row that end the run, if the service has never worked in it and if it has. */
    FIRST_CONTACT_FAILURES = 3,
    MAX_FAILURES = 8,
    FIRST_POLL_MICROSECONDS = 20000,
    LAST_POLL_MICROSECONDS = 60 * G_USEC_PER_SEC,
};

struct Batches {
    Run *run;
    BatchBook *book;
    const BatchService *service; /* for new batches, or NULL */
    char *place;
    size_t size, max_open;
    GPtrArray *open, *closed; /* of Batch; the closed ones are still to be cleaned up */
    GHashTable *taken, *notes;
    int64_t queue_tokens; /* what the account seems to allow in its queue */
    int64_t paused_until;
    unsigned failures, full_queues;
    bool has_worked;
};

/* Identifies a question in the book and, in hexadecimal, in a custom_id. */
static int64_t digest_of(const Job *job)
{
    const Question *question = &job->question;
    uint64_t digest = (uint64_t)job->task->prompt << 32 | question->sample;
    digest = XXH3_64bits_withSeed(question->subject, strlen(question->subject), digest);
    for (const char *const *turn = question->turns; turn && *turn; turn++)
        digest = XXH3_64bits_withSeed(*turn, strlen(*turn), digest);
    return (int64_t)digest;
}

static void join(Batch *batch, Job *job)
{
    int64_t digest = digest_of(job);
    g_hash_table_insert(batch->jobs, g_memdup2(&digest, sizeof digest), job);
    job->endpoint = batch->ticket.endpoint;
    job->is_batched = true;
    job_mark_sent(job, batch->sent);
}

static void attach(Batches *batches, Batch *batch)
{
    const GPtrArray *endpoints = batches->run->asker->endpoints;
    batch->ticket.endpoint = endpoints->pdata[0];
    for (unsigned i = 1; i < endpoints->len; i++)
        if (strcmp(((Endpoint *)endpoints->pdata[i])->name, batch->ticket.place) == 0)
            batch->ticket.endpoint = endpoints->pdata[i];
    batch->ticket.notes = batches->notes;
    batch->sent = ++batches->run->sent;
    /* The user may have moved the folder. */
    if (batch->service == &folder_batches && batches->service == &folder_batches) {
        g_free(batch->ticket.place);
        batch->ticket.place = g_strdup(batches->place);
    }
}

static bool take_up_open_batches(Batches *batches, GError **error)
{
    Run *run = batches->run;
    unsigned quirks = 0;
    if (!batch_book_read(batches->book, run->asker->model, batches->open, batches->taken, &quirks, error))
        return false;
    if (batches->service)
        ((Endpoint *)run->asker->endpoints->pdata[0])->quirks |= quirks;
    for (unsigned i = 0; i < batches->open->len; i++)
        attach(batches, batches->open->pdata[i]);
    if (batches->open->len)
        asker_notify(run->asker, "going on with the batches of an earlier run: %u", batches->open->len);
    return batch_book_dollars(batches->book, &run->reserved, error);
}

Batches *batches_new(Run *run, GError **error)
{
    const Asker *asker = run->asker;
    const ModelSettings *settings = &asker->settings;
    const BatchService *service = asker_batch_service(asker);
    size_t size = settings->batch_size ? (size_t)settings->batch_size : DEFAULT_SIZE;
    Batches *batches = g_new(Batches, 1);
    *batches = (Batches){
        .run = run,
        .book = batch_book_open(asker->ledger, error),
        .service = service,
        .place = settings->batch_folder ? g_canonicalize_filename(settings->batch_folder, NULL)
                                        : g_strdup(((Endpoint *)asker->endpoints->pdata[0])->name),
        .size = service ? MIN(size, service->max_questions) : 0,
        .max_open = settings->parallel ? (size_t)settings->parallel : DEFAULT_OPEN,
        .open = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free),
        .closed = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free),
        .taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        .queue_tokens = INT64_MAX / 2,
    };
    if (batches->book && (asker->recording || take_up_open_batches(batches, error)))
        return batches;
    batches_free(batches);
    return NULL;
}

void batches_free(Batches *batches)
{
    if (!batches)
        return;
    batch_book_close(batches->book);
    g_free(batches->place);
    g_ptr_array_unref(batches->open);
    g_ptr_array_unref(batches->closed);
    g_hash_table_unref(batches->taken);
    g_hash_table_unref(batches->notes);
    g_free(batches);
}

size_t batches_size(const Batches *batches)
{
    return batches->size;
}

size_t batches_jobs(const Batches *batches, size_t *awaiting_user)
{
    size_t count = 0;
    for (unsigned i = 0; i < batches->open->len; i++) {
        const Batch *batch = batches->open->pdata[i];
        count += g_hash_table_size(batch->jobs);
        if (awaiting_user && batch->due == INT64_MAX)
            *awaiting_user += g_hash_table_size(batch->jobs);
    }
    return count;
}

static Reply *read_result(const BatchService *service, json_object *line)
{
    Reply *reply = reply_new();
    service->read_result(line, reply);
    return reply;
}

bool batches_claim(Batches *batches, Job *job, bool *is_claimed, GError **error)
{
    BookedQuestion booked;
    bool is_read = batch_book_take_question(batches->book, digest_of(job), &booked, error);
    g_autoptr(json_object) line = booked.result ? json_parse(text_of(booked.result)) : NULL;
    g_free(booked.result);
    *is_claimed = line != NULL;
    if (line) {
        job->endpoint = batches->run->asker->endpoints->pdata[0];
        job->reserved = booked.dollars;
        job_arrive(job, read_result(booked.service, line), booked.service->price_share);
    }
    for (unsigned i = 0; booked.batch && !*is_claimed && i < batches->open->len; i++) {
        Batch *batch = batches->open->pdata[i];
        *is_claimed = batch->number == booked.batch;
        if (*is_claimed) {
            job->quirks |= batch->quirks;
            join(batch, job);
        }
    }
    if (*is_claimed)
        job->room = booked.max_tokens;
    return is_read;
}

static int64_t queued_tokens(const Batches *batches)
{
    int64_t tokens = 0;
    for (unsigned i = 0; i < batches->open->len; i++)
        tokens += ((const Batch *)batches->open->pdata[i])->tokens;
    return tokens;
}

static void pause_for(Batches *batches, unsigned setbacks)
{
    batches->paused_until = g_get_monotonic_time() + (int64_t)(back_off_seconds(setbacks) * G_USEC_PER_SEC);
}

/* Writes requests for the first of the ready jobs, as many as the limits allow. */
static void fill(Batches *batches, Batch *batch)
{
    Run *run = batches->run;
    int64_t token_room = batches->queue_tokens - queued_tokens(batches);
    batch->requests = g_string_new(NULL);
    for (GList *link = run->ready.head; link && (size_t)batch->ticket.question_count < batches->size;
         link = link->next) {
        g_autoptr(json_object) body = job_write_request(link->data, batch->ticket.endpoint);
        Text text = json_format(body);
        int64_t tokens = batch->tokens + (int64_t)text.length / TOKEN_BYTES;
        double dollars =
            batch->dollars + job_worst_cost(link->data, text.length) * batch->service->price_share;
        bool is_first_of_all = !batch->tokens && !batches->open->len;
        if (!run_can_afford(run, dollars) || (tokens > token_room && !is_first_of_all) ||
            batch->requests->len + text.length > batch->service->max_bytes)
            return;
        g_string_append_printf(batch->requests, "{\"custom_id\":\"%s-%016" G_GINT64_MODIFIER "x\",%s",
                               batch->ticket.name, digest_of(link->data), batch->service->before_body);
        g_string_append(g_string_append_len(batch->requests, text.data, (gssize)text.length), "}\n");
        batch->tokens = tokens;
        batch->dollars = dollars;
        batch->ticket.question_count++;
    }
}

static bool make_up(Batches *batches, GError **error)
{
    Run *run = batches->run;
    g_autofree char *name =
        g_strdup_printf(BATCH_NAME_PREFIX "%08x%08x", (unsigned)time(NULL), g_random_int());
    g_autoptr(Batch) batch = batch_new(batches->service, name, batches->place);
    attach(batches, batch);
    batch->ticket.time = time(NULL);
    batch->quirks = batch->ticket.endpoint->quirks;
    fill(batches, batch);
    if (!batch->ticket.question_count)
        return true;
    if (!batch_book_add(batches->book, batch, run->asker->model, error))
        return false;
    for (int64_t i = 0; i < batch->ticket.question_count; i++) {
        Job *job = g_queue_pop_head(&run->ready);
        join(batch, job);
        if (!batch_book_add_question(batches->book, batch, digest_of(job), job->room, error))
            return false;
    }
    run->reserved += batch->dollars;
    run->is_hurried = true;
    g_ptr_array_add(batches->open, g_steal_pointer(&batch));
    return true;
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
        run_fail(batches->run, cause);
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

static bool hand_over(Batches *batches, Batch *batch, GError **error)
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
    g_autoptr(Reply) reply = read_result(batch->service, line);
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
    int64_t others = queued_tokens(batches) - batch->tokens;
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
    run_fail_with(batches->run, ERROR_DENIED, "%s turned down a batch: %s", batch->ticket.place,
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

static bool poll_batch(Batches *batches, Batch *batch, GError **error)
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

/* One that has to be handed over comes first, so that at most one is ever in doubt. */
static Batch *next_due(const Batches *batches)
{
    Batch *earliest = NULL;
    for (unsigned i = 0; i < batches->open->len; i++) {
        Batch *batch = batches->open->pdata[i];
        if (!batch->ticket.remote_id)
            return batch;
        if (!earliest || batch->due < earliest->due)
            earliest = batch;
    }
    return earliest && earliest->due <= g_get_monotonic_time() ? earliest : NULL;
}

bool batches_step(Batches *batches, GError **error)
{
    for (unsigned i = 0; i < batches->closed->len; i++) {
        const Batch *batch = batches->closed->pdata[i];
        if (batch->service->clean_up)
            batch->service->clean_up(&batch->ticket);
    }
    g_ptr_array_set_size(batches->closed, 0);
    if (g_get_monotonic_time() < batches->paused_until)
        return true;
    Batch *batch = next_due(batches);
    if (batch)
        return batch->ticket.remote_id ? poll_batch(batches, batch, error) : hand_over(batches, batch, error);
    return !batches->service || !batches->run->ready.length || batches->open->len >= batches->max_open ||
           make_up(batches, error);
}
