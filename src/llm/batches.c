/* Puts jobs into batches, and decides which step is due. */
#include "llm/batches.h"

#include <xxhash.h>

enum {
    DEFAULT_SIZE = 10000,
    DEFAULT_OPEN = 100,
    TOKEN_BYTES = 4,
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
        job->is_batched = true;
        job_arrive(job, batch_read_result(booked.service, line), booked.service->price_share);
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

int64_t batches_queued_tokens(const Batches *batches)
{
    int64_t tokens = 0;
    for (unsigned i = 0; i < batches->open->len; i++)
        tokens += ((const Batch *)batches->open->pdata[i])->tokens;
    return tokens;
}

/* Writes requests for the first of the ready jobs, as many as the limits allow. */
static void fill(Batches *batches, Batch *batch)
{
    Run *run = batches->run;
    int64_t token_room = batches->queue_tokens - batches_queued_tokens(batches);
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
        return batch->ticket.remote_id ? batches_poll(batches, batch, error)
                                       : batches_hand_over(batches, batch, error);
    return !batches->service || !batches->run->ready.length || batches->open->len >= batches->max_open ||
           make_up(batches, error);
}
