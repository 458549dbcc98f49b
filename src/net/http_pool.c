#include "net/http_pool.h"

#include "net/transfer.h"

#include <sys/resource.h>

/* Open files that are left to the rest of the program. */
enum { SPARE_FILES = 64 };

/* A request's handle and buffers, which later requests use again. */
typedef struct {
    Transfer transfer;
    GString *sent, *body;
    uint64_t max_bytes;
    HttpDone done;
    void *context;
} Slot;

struct HttpPool {
    struct event_base *events;
    struct event *timer;
    CURLM *multi;
    GHashTable *watches; /* an event for each socket */
    GPtrArray *slots, *idle_slots;
};

static void free_slot(void *data)
{
    Slot *slot = data;
    transfer_clear(&slot->transfer);
    g_string_free(slot->sent, true);
    g_string_free(slot->body, true);
    g_free(slot);
}

static Slot *take_slot(HttpPool *pool)
{
    if (pool->idle_slots->len)
        return g_ptr_array_steal_index(pool->idle_slots, pool->idle_slots->len - 1);
    Slot *slot = g_new0(Slot, 1);
    slot->sent = g_string_new(NULL);
    slot->body = g_string_new(NULL);
    g_ptr_array_add(pool->slots, slot);
    return slot;
}

static void finish(HttpPool *pool, CURL *handle, CURLcode code)
{
    char *private = NULL;
    long status = 0;
    long sent_bytes = 0;
    curl_easy_getinfo(handle, CURLINFO_PRIVATE, &private);
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(handle, CURLINFO_REQUEST_SIZE, &sent_bytes);
    curl_multi_remove_handle(pool->multi, handle);

    Slot *slot = (Slot *)private;
    HttpReply reply = {.status = (int)status,
                       .body = {slot->body->str, slot->body->len},
                       .headers = slot->transfer.reply_headers->str};
    if (code != CURLE_OK) {
        reply.problem =
            code == CURLE_WRITE_ERROR ? "the reply is too long" : transfer_problem(&slot->transfer, code);
        reply.is_unreachable = sent_bytes == 0 || code == CURLE_COULDNT_CONNECT;
        reply.is_late = code == CURLE_OPERATION_TIMEDOUT && !reply.is_unreachable;
    }
    slot->done(slot->context, &reply);
    g_ptr_array_add(pool->idle_slots, slot);
}

/* The timer's socket is -1, which is also CURL_SOCKET_TIMEOUT. */
static void on_event(evutil_socket_t socket, short what, void *data)
{
    HttpPool *pool = data;
    int count = 0;
    int ready = (what & EV_READ ? CURL_CSELECT_IN : 0) | (what & EV_WRITE ? CURL_CSELECT_OUT : 0);
    curl_multi_socket_action(pool->multi, socket, ready, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(pool->multi, &count));)
        finish(pool, message->easy_handle, message->data.result);
}

static int watch_socket(CURL *handle G_GNUC_UNUSED, curl_socket_t socket, int what, void *data,
                        void *unused G_GNUC_UNUSED)
{
    HttpPool *pool = data;
    g_hash_table_remove(pool->watches, GINT_TO_POINTER(socket));
    if (what == CURL_POLL_REMOVE)
        return 0;
    int kinds = EV_PERSIST | (what & CURL_POLL_IN ? EV_READ : 0) | (what & CURL_POLL_OUT ? EV_WRITE : 0);
    struct event *watch = event_new(pool->events, socket, (short)kinds, on_event, pool);
    g_hash_table_insert(pool->watches, GINT_TO_POINTER(socket), watch);
    return event_add(watch, NULL);
}

static int set_timer(CURLM *multi G_GNUC_UNUSED, long milliseconds, void *data)
{
    HttpPool *pool = data;
    struct timeval delay = {milliseconds / 1000, milliseconds % 1000 * 1000};
    return milliseconds < 0 ? evtimer_del(pool->timer) : evtimer_add(pool->timer, &delay);
}

size_t http_pool_capacity(void)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    getrlimit(RLIMIT_NOFILE, &files);
    return files.rlim_cur > SPARE_FILES ? files.rlim_cur - SPARE_FILES : 1;
}

HttpPool *http_pool_new(struct event_base *events)
{
    transfer_start_library();
    HttpPool *pool = g_new(HttpPool, 1);
    *pool = (HttpPool){
        .events = events,
        .timer = evtimer_new(events, on_event, pool),
        .multi = curl_multi_init(),
        .watches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)event_free),
        .slots = g_ptr_array_new_with_free_func(free_slot),
        .idle_slots = g_ptr_array_new(),
    };
    curl_multi_setopt(pool->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(pool->multi, CURLMOPT_SOCKETDATA, pool);
    curl_multi_setopt(pool->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(pool->multi, CURLMOPT_TIMERDATA, pool);
    /* By default idle connections are closed whenever few requests are in flight, as between layers. */
    curl_multi_setopt(pool->multi, CURLMOPT_MAXCONNECTS, (long)MIN(http_pool_capacity(), G_MAXINT));
    return pool;
}

void http_pool_free(HttpPool *pool)
{
    if (!pool)
        return;
    g_ptr_array_unref(pool->idle_slots);
    g_ptr_array_unref(pool->slots);
    curl_multi_cleanup(pool->multi);
    g_hash_table_unref(pool->watches);
    event_free(pool->timer);
    g_free(pool);
}

static size_t on_body(const char *data, size_t size, size_t count, void *context)
{
    Slot *slot = context;
    g_string_append_len(slot->body, data, (gssize)(size * count));
    return slot->max_bytes && slot->body->len > slot->max_bytes ? 0 : size * count;
}

void http_pool_start(HttpPool *pool, const HttpRequest *request, HttpDone done, void *context)
{
    Slot *slot = take_slot(pool);
    slot->max_bytes = request->max_bytes;
    slot->done = done;
    slot->context = context;
    g_string_truncate(slot->body, 0);
    g_string_overwrite_len(slot->sent, 0, request->body.data ? request->body.data : "",
                           (gssize)request->body.length);

    HttpRequest copy = *request;
    copy.body.data = request->body.data ? slot->sent->str : NULL;
    transfer_prepare(&slot->transfer, &copy);
    CURL *handle = slot->transfer.handle;
    curl_easy_setopt(handle, CURLOPT_PRIVATE, slot);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 0L);
    curl_easy_setopt(handle, CURLOPT_TIMEOUT, (long)request->idle_seconds);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, slot);
    curl_multi_add_handle(pool->multi, handle);
}

double http_reply_wait(const HttpReply *reply)
{
    g_autofree char *milliseconds = http_header(reply->headers, "retry-after-ms");
    if (milliseconds)
        return g_ascii_strtod(milliseconds, NULL) / 1000;
    g_autofree char *after = http_header(reply->headers, "retry-after");
    if (!after)
        return -1;
    if (g_ascii_isdigit(*after))
        return g_ascii_strtod(after, NULL);
    return difftime(curl_getdate(after, NULL), time(NULL));
}
