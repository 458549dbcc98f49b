#include "server/http/exchange.h"

#include "base/compress.h"
#include "server/http/accept.h"

/* Below this, packing saves no packet. */
enum { MIN_GZIP_BYTES = 1024 };

struct Response {
    Exchange *exchange;
    struct evkeyvalq *headers;
    Status failure_status; /* or 0 */
    bool may_pack;         /* until the first bytes settle it */
    Output *body;
    Compressor *compressor; /* writes to `packed`; or NULL */
    Output *packed;
};

static const Status error_statuses[] = {
    [ERROR_USAGE] = STATUS_BAD_REQUEST,     [ERROR_SYNTAX] = STATUS_BAD_REQUEST,
    [ERROR_INVALID] = STATUS_BAD_REQUEST,   [ERROR_NOT_FOUND] = STATUS_NOT_FOUND,
    [ERROR_DENIED] = STATUS_FORBIDDEN,      [ERROR_LIMIT] = STATUS_BAD_REQUEST,
    [ERROR_MEMORY] = STATUS_UNAVAILABLE,    [ERROR_TIMEOUT] = STATUS_UNAVAILABLE,
    [ERROR_CANCELLED] = STATUS_UNAVAILABLE, [ERROR_BUSY] = STATUS_UNAVAILABLE,
    [ERROR_REMOTE] = STATUS_BAD_GATEWAY,
};

void response_set_status(Response *response, Status status)
{
    response->exchange->status = (int)status;
}

void response_set_failure_status(Response *response, Status status)
{
    response->failure_status = status;
}

void response_add_header(Response *response, const char *name, const char *value)
{
    evhttp_add_header(response->headers, name, value);
}

const atomic_bool *response_cancelled(const Response *response)
{
    return &response->exchange->cancelled;
}

static void begin_packing(Response *response)
{
    response_add_header(response, "Content-Encoding", "gzip");
    response->packed = output_new(exchange_write, response->exchange);
    response->compressor = compressor_new(COMPRESSION_GZIP, response->packed);
}

/* The first bytes are either the whole body or a full buffer. */
static bool drain_body(void *context, Text bytes, GError **error)
{
    Response *response = context;
    if (response->may_pack && bytes.length >= MIN_GZIP_BYTES)
        begin_packing(response);
    response->may_pack = false;
    if (!response->compressor)
        return exchange_write(response->exchange, bytes, error);
    Output *plain = compressor_output(response->compressor);
    output_text(plain, bytes);
    return output_check(plain, error);
}

static void set_content_type(Response *response, const char *media_type)
{
    g_autofree char *with_charset =
        g_str_has_prefix(media_type, "text/") ? g_strconcat(media_type, "; charset=utf-8", NULL) : NULL;
    response_add_header(response, "Content-Type", with_charset ? with_charset : media_type);
    response_add_header(response, "X-Content-Type-Options", "nosniff");
}

Output *response_body(Response *response, const char *media_type)
{
    set_content_type(response, media_type);
    response_add_header(response, "Vary", "Accept, Accept-Encoding");
    const char *codings =
        evhttp_find_header(evhttp_request_get_input_headers(response->exchange->http), "Accept-Encoding");
    /* Ranges count the bytes as they are. */
    response->may_pack = codings && accept_match(codings, "gzip").quality > 0 &&
                         !evhttp_find_header(response->headers, "Accept-Ranges");
    response->body = output_new(drain_body, response);
    return response->body;
}

static bool flush_body(Response *response, GError **error)
{
    return (!response->body || output_flush(response->body, error)) &&
           (!response->compressor || compressor_finish(response->compressor, error));
}

static Status status_of(const GError *error)
{
    bool is_listed = error->domain == GPTKB_ERROR && (size_t)error->code < G_N_ELEMENTS(error_statuses) &&
                     error_statuses[error->code];
    return is_listed ? error_statuses[error->code] : STATUS_INTERNAL_ERROR;
}

static void replace_with_error(Response *response, const GError *error)
{
    Exchange *exchange = response->exchange;
    if (!response->failure_status) {
        evhttp_clear_headers(response->headers);
        response_add_header(response, "Access-Control-Allow-Origin", "*");
    }
    response_set_status(response, response->failure_status ? response->failure_status : status_of(error));
    bool is_cancelled = g_error_matches(error, GPTKB_ERROR, ERROR_CANCELLED);
    if (is_cancelled)
        response_add_header(response, "Retry-After", "5");
    set_content_type(response, "text/plain");
    evbuffer_drain(exchange->pending, evbuffer_get_length(exchange->pending));
    evbuffer_add_printf(exchange->pending, "%s\n",
                        is_cancelled ? "the server is too busy, or is stopping; try again shortly"
                                     : error->message);
}

/* evhttp would send it even in reply to HEAD. */
static void drop_body(Response *response)
{
    Exchange *exchange = response->exchange;
    size_t length = evbuffer_get_length(exchange->pending);
    g_autofree char *digits = g_strdup_printf("%zu", length);
    if (!exchange->head_known && exchange->status != STATUS_NO_CONTENT &&
        exchange->status != STATUS_NOT_MODIFIED && !evhttp_find_header(response->headers, "Content-Length"))
        response_add_header(response, "Content-Length", digits);
    evbuffer_drain(exchange->pending, length);
}

static bool call_handler(Response *response, GError **error)
{
    Exchange *exchange = response->exchange;
    if (exchange->cancelled)
        return fail(error, ERROR_CANCELLED, "the request was cancelled");
    const char *coding =
        evhttp_find_header(evhttp_request_get_input_headers(exchange->http), "Content-Encoding");
    if (coding && g_ascii_strcasecmp(coding, "identity") != 0)
        return response_refuse(response, STATUS_UNSUPPORTED_MEDIA_TYPE, error,
                               "the body must not be packed; send it without a Content-Encoding");
    const HttpServerOptions *options = &exchange->traffic->options;
    g_autoptr(Request) request = request_new(exchange->http, error);
    return request && options->handle(options->context, request, response, error) &&
           flush_body(response, error);
}

void exchange_handle(void *context)
{
    Exchange *exchange = context;
    Response response = {exchange, .headers = evhttp_request_get_output_headers(exchange->http)};
    response_add_header(&response, "Access-Control-Allow-Origin", "*");

    g_autoptr(GError) error = NULL;
    if (!call_handler(&response, &error) && !exchange->head_known) {
        if (exchange->streaming)
            exchange->cut_off = true;
        else
            replace_with_error(&response, error);
    }
    if (evhttp_request_get_command(exchange->http) == EVHTTP_REQ_HEAD)
        drop_body(&response);
    output_free(response.body);
    compressor_free(response.compressor);
    output_free(response.packed);
}
