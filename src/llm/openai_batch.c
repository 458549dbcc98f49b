/* OpenAI's and Azure's Files and Batch APIs. A batch carries our name for it in its metadata. */
#include "llm/batch_service.h"

static bool upload(BatchTicket *ticket, const GString *requests, GError **error)
{
    g_autofree char *file_name = g_strconcat(ticket->name, ".jsonl", NULL);
    const HttpField form[] = {
        {"purpose", NULL, TEXT("batch")}, {"file", file_name, {requests->str, requests->len}}, {0}};
    g_autoptr(json_object) file =
        endpoint_call(ticket->endpoint, "/files", (HttpRequest){.form = form}, error);
    ticket->file_id = g_strdup(json_field_string(file, "id"));
    return file && (ticket->file_id || fail(error, ERROR_REMOTE, "%s gave the file no id", ticket->place));
}

static bool submit(BatchTicket *ticket, GString *requests, GError **error)
{
    if (!ticket->file_id && !upload(ticket, requests, error))
        return false;
    g_autoptr(json_object) order = json_object_new_object();
    json_set_string(order, "input_file_id", ticket->file_id);
    json_set_string(order, "endpoint", "/v1/chat/completions");
    json_set_string(order, "completion_window", "24h");
    json_set_string(json_set(order, "metadata", json_object_new_object()), PACKAGE_NAME, ticket->name);
    GError *cause = NULL;
    g_autoptr(json_object) batch =
        endpoint_call(ticket->endpoint, "/batches", (HttpRequest){.body = json_format(order)}, &cause);
    if (batch)
        return batch_take_id(ticket, batch, error);
    /* A fresh upload can take a moment to become visible. */
    if (strstr(cause->message, "Cannot find file"))
        cause->code = ERROR_REMOTE;
    g_propagate_error(error, cause);
    return false;
}

/* The order of the list is not documented, so no batch is too old to look further. */
static Listed recognise(const BatchTicket *ticket, json_object *batch)
{
    return json_field_is(json_field(batch, "metadata"), PACKAGE_NAME, ticket->name) ? LISTED_OURS
                                                                                    : LISTED_OTHER;
}

static bool find(BatchTicket *ticket, GHashTable *taken, GError **error)
{
    return batch_search(ticket, "/batches", "after", taken, recognise, error);
}

static bool download(const BatchTicket *ticket, const char *file_id, GString *results, GError **error)
{
    if (!file_id || !*file_id)
        return true;
    g_autofree char *path = batch_path("/files/", file_id, "/content");
    if (!endpoint_fetch(ticket->endpoint, path, (HttpRequest){0}, results, error))
        return false;
    g_string_append_c(results, '\n');
    return true;
}

static BatchState read_failure(json_object *batch, GString *reason)
{
    json_object *first = json_item(json_field(json_field(batch, "errors"), "data"), 0);
    if (json_field_is(first, "code", "token_limit_exceeded"))
        return BATCH_QUEUE_FULL;
    const char *message = json_field_string(first, "message");
    g_string_append(reason, message ? message : "no reason was given");
    return BATCH_INVALID;
}

static bool poll(BatchTicket *ticket, BatchState *state, GString *results, GError **error)
{
    static const char *const endings[] = {"completed", "expired", "cancelled", "failed", NULL};
    g_autofree char *path = batch_path("/batches/", ticket->remote_id, "");
    g_autoptr(json_object) batch = endpoint_call(ticket->endpoint, path, (HttpRequest){0}, error);
    if (!batch)
        return false;
    if (!ticket->file_id)
        ticket->file_id = g_strdup(json_field_string(batch, "input_file_id"));
    const char *written = json_field_string(batch, "status");
    g_autofree char *status = g_ascii_strdown(written ? written : "", -1);
    *state = g_strv_contains(endings, status) ? BATCH_ENDED : BATCH_RUNNING;
    if (*state == BATCH_RUNNING)
        return true;
    if (!download(ticket, json_field_string(batch, "output_file_id"), results, error) ||
        !download(ticket, json_field_string(batch, "error_file_id"), results, error))
        return false;
    if (strcmp(status, "failed") == 0 && !results->len)
        *state = read_failure(batch, results);
    return true;
}

void openai_read_result(json_object *line, Reply *reply)
{
    json_object *response = json_field(line, "response");
    json_object *body = json_field(response, "body");
    provider_read_reply(&openai_provider, (int)json_field_count(response, "status_code"),
                        body && !json_field(line, "error") ? body : line, TEXT("the result has no answer"),
                        reply);
}

/* Azure allows an account only 500 of these files. */
static void clean_up(const BatchTicket *ticket)
{
    if (!ticket->file_id)
        return;
    g_autofree char *path = batch_path("/files/", ticket->file_id, "");
    json_object_put(endpoint_call(ticket->endpoint, path, (HttpRequest){.method = "DELETE"}, NULL));
}

const BatchService openai_batches = {
    .name = "openai",
    .max_questions = OPENAI_MAX_QUESTIONS,
    .max_bytes = OPENAI_MAX_BYTES,
    .price_share = 0.5,
    .before_body = OPENAI_BEFORE_BODY,
    .submit = submit,
    .find = find,
    .poll = poll,
    .read_result = openai_read_result,
    .clean_up = clean_up,
};
