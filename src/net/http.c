/* Redirects are followed here and not by libcurl, which would send our headers along and ask nobody. */
#include "net/http.h"

#include "net/transfer.h"

enum { MAX_REDIRECTS = 10, CHECK_MILLISECONDS = 50, STATUS_SEE_OTHER = 303 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURLU, curl_url_cleanup)

/* One request of a chain of redirects. */
typedef struct {
    Transfer transfer;
    const HttpRequest *request;
    const HttpReceiver *receiver;
    const char *public_url;
    uint64_t received_bytes;
    bool is_announced;
    GError *error;
} Hop;

static char *url_part(CURLU *url, CURLUPart which)
{
    char *part = NULL;
    curl_url_get(url, which, &part, 0);
    char *copy = g_strdup(part);
    curl_free(part);
    return copy;
}

static CURLU *parse_url(const char *text, GError **error)
{
    g_autoptr(CURLU) url = curl_url();
    CURLUcode code = curl_url_set(url, CURLUPART_URL, text, 0);
    g_autofree char *scheme = url_part(url, CURLUPART_SCHEME);
    if (code == CURLUE_OK && (g_strcmp0(scheme, "http") == 0 || g_strcmp0(scheme, "https") == 0))
        return g_steal_pointer(&url);
    /* What cannot be parsed cannot be stripped of its secrets either. */
    g_set_error(error, GPTKB_ERROR, ERROR_INVALID, "'%s' is not an http:// or https:// address",
                strpbrk(text, "@?") ? "..." : text);
    return NULL;
}

/* The address without its secrets, and without its path unless `with_path`. */
static char *strip_url(CURLU *whole, bool with_path)
{
    static const CURLUPart hidden[] = {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY,
                                       CURLUPART_FRAGMENT};
    g_autoptr(CURLU) url = curl_url_dup(whole);
    for (size_t i = 0; i < G_N_ELEMENTS(hidden); i++)
        curl_url_set(url, hidden[i], NULL, 0);
    if (!with_path)
        curl_url_set(url, CURLUPART_PATH, NULL, 0);
    return url_part(url, CURLUPART_URL);
}

char *http_public_url(const char *url, GError **error)
{
    g_autoptr(CURLU) parsed = parse_url(url, error);
    return parsed ? strip_url(parsed, true) : NULL;
}

bool http_same_origin(const char *a, const char *b)
{
    g_autoptr(CURLU) url_a = parse_url(a, NULL);
    g_autoptr(CURLU) url_b = parse_url(b, NULL);
    if (!url_a || !url_b)
        return false;
    g_autofree char *origin_a = strip_url(url_a, false);
    g_autofree char *origin_b = strip_url(url_b, false);
    return g_ascii_strcasecmp(origin_a, origin_b) == 0;
}

static int status_of(const Hop *hop)
{
    long status = 0;
    curl_easy_getinfo(hop->transfer.handle, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

static bool is_redirect(int status)
{
    return (status >= 301 && status <= STATUS_SEE_OTHER) || status == 307 || status == 308;
}

static bool announce(Hop *hop)
{
    if (hop->is_announced)
        return true;
    hop->is_announced = true;
    const char *type = NULL;
    curl_off_t length = -1;
    curl_easy_getinfo(hop->transfer.handle, CURLINFO_CONTENT_TYPE, &type);
    curl_easy_getinfo(hop->transfer.handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    HttpHead head = {status_of(hop), hop->request->url, type ? type : "", length,
                     hop->transfer.reply_headers->str};
    if (hop->receiver->head)
        return hop->receiver->head(hop->receiver->context, &head, &hop->error);
    return head.status / 100 == 2 ||
           fail(&hop->error, ERROR_REMOTE, "%s answered with HTTP status %d", hop->public_url, head.status);
}

static bool take_bytes(Hop *hop, Text bytes)
{
    hop->received_bytes += bytes.length;
    if (hop->request->max_bytes && hop->received_bytes > hop->request->max_bytes)
        return fail(&hop->error, ERROR_LIMIT, "the reply of %s is longer than %" G_GUINT64_FORMAT " bytes",
                    hop->public_url, hop->request->max_bytes);
    return is_redirect(status_of(hop)) ||
           (announce(hop) && hop->receiver->body(hop->receiver->context, bytes, &hop->error));
}

static size_t on_bytes(const char *data, size_t size, size_t count, void *hop)
{
    return take_bytes(hop, (Text){data, size * count}) ? size * count : 0;
}

/* Like curl_easy_perform(), which would look for a cancellation only once a second. */
static CURLcode perform(Hop *hop)
{
    const HttpReceiver *receiver = hop->receiver;
    CURLM *multi = curl_multi_init();
    curl_multi_add_handle(multi, hop->transfer.handle);
    int count = 0;
    while ((!receiver->go_on || receiver->go_on(receiver->context, &hop->error)) &&
           curl_multi_perform(multi, &count) == CURLM_OK && count > 0)
        curl_multi_poll(multi, NULL, 0, CHECK_MILLISECONDS, NULL);
    const CURLMsg *message = curl_multi_info_read(multi, &count);
    CURLcode code = message ? message->data.result : CURLE_ABORTED_BY_CALLBACK;
    curl_multi_remove_handle(multi, hop->transfer.handle);
    curl_multi_cleanup(multi);
    return code;
}

/* Makes one request. If the reply is a redirect, sets `location`. */
static bool make_hop(Hop *hop, char **location)
{
    transfer_prepare(&hop->transfer, hop->request);
    curl_easy_setopt(hop->transfer.handle, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(hop->transfer.handle, CURLOPT_WRITEDATA, hop);
    CURLcode code = perform(hop);
    if (hop->error)
        return false;
    if (code != CURLE_OK)
        return fail(&hop->error, code == CURLE_OPERATION_TIMEDOUT ? ERROR_TIMEOUT : ERROR_REMOTE,
                    "the request to %s failed: %s", hop->public_url, transfer_problem(&hop->transfer, code));
    if (!is_redirect(status_of(hop)))
        return announce(hop);
    const char *target = NULL;
    curl_easy_getinfo(hop->transfer.handle, CURLINFO_REDIRECT_URL, &target);
    *location = g_strdup(target);
    return target || fail(&hop->error, ERROR_REMOTE, "%s redirects to nowhere", hop->public_url);
}

/* The headers that any server may see. */
static GStrv harmless_headers(const char *const *headers)
{
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (; headers && *headers; headers++)
        if (g_str_has_prefix(*headers, "Accept") || g_str_has_prefix(*headers, "Content-Type:"))
            g_strv_builder_add(kept, *headers);
    return g_strv_builder_end(kept);
}

static bool fetch_following(HttpRequest request, const HttpReceiver *receiver, int redirects, GError **error)
{
    g_autoptr(CURLU) parsed = parse_url(request.url, error);
    if (!parsed)
        return false;
    g_autofree char *url = url_part(parsed, CURLUPART_URL);
    g_autofree char *public_url = strip_url(parsed, true);
    if (redirects > MAX_REDIRECTS)
        return fail(error, ERROR_REMOTE, "gave up after %d redirects, at %s", MAX_REDIRECTS, public_url);
    if (receiver->approve && !receiver->approve(receiver->context, url, error))
        return false;

    request.url = url;
    g_autofree char *location = NULL;
    Hop hop = {.request = &request, .receiver = receiver, .public_url = public_url};
    bool is_made = make_hop(&hop, &location);
    int status = status_of(&hop);
    transfer_clear(&hop.transfer);
    if (!is_made)
        g_propagate_error(error, hop.error);
    if (!location)
        return is_made;

    g_auto(GStrv) harmless = harmless_headers(request.headers);
    if (!http_same_origin(url, location))
        request.headers = (const char *const *)harmless;
    if (status == STATUS_SEE_OTHER) {
        request.method = NULL;
        request.body = (Text){0};
        request.form = NULL;
    }
    request.url = location;
    return fetch_following(request, receiver, redirects + 1, error);
}

bool http_fetch(const HttpRequest *request, const HttpReceiver *receiver, GError **error)
{
    return fetch_following(*request, receiver, 0, error);
}

char *http_header(const char *headers, const char *name)
{
    g_autofree char *start = g_strconcat("\n", name, ":", NULL);
    const char *value = strstr(headers, start);
    if (!value)
        return NULL;
    value += strlen(start);
    return g_strstrip(g_strndup(value, strcspn(value, "\r\n")));
}
