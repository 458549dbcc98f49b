#include "sparql/service/remote.h"

enum { STATUS_OK = 200, STATUS_PARTIAL = 206, IDLE_SECONDS = 600 };

typedef struct {
    const RunOptions *options;
    MemoryLimit memory;
    Output *body;
    RemoteReply *reply;
} Call;

static bool approve(void *context, const char *url, GError **error)
{
    const Call *call = context;
    return service_policy_check(call->options->services, url, error);
}

static bool go_on(void *context, GError **error)
{
    const Call *call = context;
    return run_options_check(call->options, error);
}

static bool take_head(void *context, const HttpHead *head, GError **error)
{
    RemoteReply *reply = ((Call *)context)->reply;
    reply->url = http_public_url(head->url, NULL);
    reply->content_type = g_strdup(head->content_type);
    /* Virtuoso ends a result that ran into its limits as if it were whole, and says so only here. */
    g_autofree char *time_limit = http_header(head->headers, "x-sql-state");
    g_autofree char *row_limit = http_header(head->headers, "x-sparql-maxrows");
    if (head->status == STATUS_PARTIAL || time_limit || row_limit)
        return fail(error, ERROR_REMOTE, "%s cut its answer off at a limit of its own; ask it for less",
                    reply->url);
    return head->status == STATUS_OK ||
           fail(error, ERROR_REMOTE, "%s answered with HTTP status %d", reply->url, head->status);
}

static bool take_bytes(void *context, Text bytes, GError **error)
{
    Call *call = context;
    memory_count(&call->memory, 0, bytes.length);
    output_text(call->body, bytes);
    return memory_check(&call->memory, 0, error) && output_check(call->body, error);
}

bool remote_fetch(const HttpRequest *request, const RunOptions *options, Output *body, RemoteReply *reply,
                  GError **error)
{
    Call call = {options, {.max_bytes = options->memory_limit}, body, reply};
    const HttpReceiver receiver = {approve, go_on, take_head, take_bytes, &call};
    /* An endpoint is silent while it works, and the deadline is what limits that. */
    HttpRequest patient = *request;
    patient.idle_seconds = IDLE_SECONDS;
    GError *cause = NULL;
    if (http_fetch(&patient, &receiver, &cause))
        return output_flush(body, error);
    /* If we still have time, it is the other side that timed out, and SILENT may let that pass. */
    if (g_error_matches(cause, GPTKB_ERROR, ERROR_TIMEOUT) && run_options_check(options, NULL))
        cause->code = ERROR_REMOTE;
    g_propagate_error(error, cause);
    return false;
}

void remote_reply_clear(RemoteReply *reply)
{
    g_free(reply->url);
    g_free(reply->content_type);
}
