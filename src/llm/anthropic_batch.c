/* Anthropic's Message Batches. They have no metadata, so after a crash a batch is recognised by its time and
 * size; its results' ids then show whether it was ours. */
#include "llm/batch_service.h"

#define BATCHES "/messages/batches"

enum { CLOCK_SLACK_SECONDS = 900 };

static bool submit(BatchTicket *ticket, GString *requests, GError **error)
{
    g_autofree char *lines = g_strndup(requests->str, requests->len - 1);
    g_autofree char *order = g_strconcat("{\"requests\":[", g_strdelimit(lines, "\n", ','), "]}", NULL);
    g_autoptr(json_object) batch =
        endpoint_call(ticket->endpoint, BATCHES, (HttpRequest){.body = text_of(order)}, error);
    return batch && batch_take_id(ticket, batch, error);
}

static Listed recognise(const BatchTicket *ticket, json_object *batch)
{
    static const char *const states[] = {"processing", "succeeded", "errored", "canceled", "expired"};
    const char *written = json_field_string(batch, "created_at");
    g_autoptr(GDateTime) created = written ? g_date_time_new_from_iso8601(written, NULL) : NULL;
    if (created && g_date_time_to_unix(created) < ticket->time - CLOCK_SLACK_SECONDS)
        return LISTED_TOO_OLD;
    int64_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        count += json_field_count(json_field(batch, "request_counts"), states[i]);
    return count == ticket->question_count ? LISTED_OURS : LISTED_OTHER;
}

static bool find(BatchTicket *ticket, GHashTable *taken, GError **error)
{
    return batch_search(ticket, BATCHES, "after_id", taken, recognise, error);
}

static bool poll(BatchTicket *ticket, BatchState *state, GString *results, GError **error)
{
    g_autofree char *path = batch_path(BATCHES "/", ticket->remote_id, "");
    g_autoptr(json_object) batch = endpoint_call(ticket->endpoint, path, (HttpRequest){0}, error);
    if (!batch)
        return false;
    *state = json_field_is(batch, "processing_status", "ended") ? BATCH_ENDED : BATCH_RUNNING;
    /* This is what results_url names, but the key goes only to the address that the user gave. */
    g_autofree char *results_path = g_strconcat(path, "/results", NULL);
    return *state == BATCH_RUNNING ||
           endpoint_fetch(ticket->endpoint, results_path, (HttpRequest){0}, results, error);
}

/* A result has only the type of its error. */
static int status_of(json_object *cause)
{
    static const struct {
        const char *type;
        int status;
    } statuses[] = {{"invalid_request_error", 400}, {"rate_limit_error", 429}, {"overloaded_error", 529}};
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
        if (json_field_is(cause, "type", statuses[i].type))
            return statuses[i].status;
    return 0;
}

static void read_result(json_object *line, Reply *reply)
{
    json_object *result = json_field(line, "result");
    json_object *failure = json_field(result, "error");
    if (json_field_is(result, "type", "succeeded"))
        anthropic_provider.read_answer(json_field(result, "message"), reply);
    else if (failure)
        reply_read_error(reply, status_of(json_field(failure, "error")), failure, TEXT("the request failed"));
    else
        reply_set_problem(reply, TROUBLE_UNAVAILABLE, "its batch expired or was cancelled");
}

const BatchService anthropic_batches = {
    .name = "anthropic",
    .max_questions = 100000,
    .max_bytes = 250000000,
    .price_share = 0.5,
    .before_body = "\"params\":",
    .submit = submit,
    .find = find,
    .poll = poll,
    .read_result = read_result,
};
