#include "net/transfer.h"

enum { CONNECT_SECONDS = 15, DEFAULT_IDLE_SECONDS = 60 };

static void *start_library(void *unused)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    return unused;
}

void transfer_start_library(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, start_library, NULL);
}

static void set_form(Transfer *transfer, const HttpField *fields)
{
    transfer->form = curl_mime_init(transfer->handle);
    for (const HttpField *field = fields; field->name; field++) {
        curl_mimepart *part = curl_mime_addpart(transfer->form);
        curl_mime_name(part, field->name);
        curl_mime_filename(part, field->file_name);
        curl_mime_data(part, field->value.data, field->value.length);
    }
    curl_easy_setopt(transfer->handle, CURLOPT_MIMEPOST, transfer->form);
}

static void set_headers(Transfer *transfer, const char *const *headers)
{
    /* Waiting for "100 Continue" costs a second with servers that never send it. */
    transfer->headers = curl_slist_append(NULL, "Expect:");
    for (; headers && *headers; headers++)
        transfer->headers = curl_slist_append(transfer->headers, *headers);
    curl_easy_setopt(transfer->handle, CURLOPT_HTTPHEADER, transfer->headers);
}

/* Keeps the lines with their names in lower case. */
static size_t on_header(const char *data, size_t size, size_t count, void *context)
{
    GString *headers = context;
    size_t start = headers->len;
    g_string_append_len(headers, data, (gssize)(size * count));
    for (char *at = headers->str + start; *at && *at != ':'; at++)
        *at = g_ascii_tolower(*at);
    return size * count;
}

static void forget_request(Transfer *transfer)
{
    g_clear_pointer(&transfer->headers, curl_slist_free_all);
    g_clear_pointer(&transfer->form, curl_mime_free);
    transfer->problem[0] = '\0';
}

void transfer_prepare(Transfer *transfer, const HttpRequest *request)
{
    transfer_start_library();
    if (transfer->handle) {
        curl_easy_reset(transfer->handle);
        g_string_truncate(transfer->reply_headers, 0);
    } else {
        transfer->handle = curl_easy_init();
        transfer->reply_headers = g_string_new(NULL);
    }
    forget_request(transfer);

    CURL *handle = transfer->handle;
    long idle_seconds = request->idle_seconds ? request->idle_seconds : DEFAULT_IDLE_SECONDS;
    curl_easy_setopt(handle, CURLOPT_URL, request->url);
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->problem);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, transfer->reply_headers);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, idle_seconds);
    set_headers(transfer, request->headers);
    if (request->form) {
        set_form(transfer, request->form);
    } else if (request->body.data) {
        curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.length);
        curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->body.data);
    }
}

const char *transfer_problem(const Transfer *transfer, CURLcode code)
{
    return transfer->problem[0] ? transfer->problem : curl_easy_strerror(code);
}

void transfer_clear(Transfer *transfer)
{
    g_clear_pointer(&transfer->handle, curl_easy_cleanup);
    if (transfer->reply_headers)
        g_string_free(g_steal_pointer(&transfer->reply_headers), true);
    forget_request(transfer);
}
