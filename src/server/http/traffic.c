/* The life of exchanges, and the share that each gets.
 *
 * Every request starts at once. One that runs long or streams is slow, and only so many may be. One too
 * many is cancelled and gets a 503, so however many slow ones there are, quick ones are still served.
 */
#include "base/parallel.h"
#include "server/http/client.h"

#include <event2/bufferevent.h>

enum { SLOW_MICROSECONDS = 50000, MAX_EXCHANGES = 4096 };

static void free_exchange(Exchange *exchange)
{
    g_queue_unlink(&exchange->traffic->exchanges, &exchange->link);
    if (exchange->client) {
        exchange->client->exchange = NULL;
        client_release(exchange->client);
    }
    if (exchange->more)
        event_free(exchange->more);
    event_free(exchange->job.done);
    evbuffer_free(exchange->pending);
    g_free(exchange);
}

static void cancel(Exchange *exchange)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&exchange->lock);
    exchange->cancelled = true;
    g_cond_signal(&exchange->room);
}

static void on_reply_sent(G_GNUC_UNUSED struct evhttp_request *http, void *exchange)
{
    free_exchange(exchange);
}

/* evhttp frees the request with the connection only if its reply has been ended. */
void exchange_lose_client(Exchange *exchange)
{
    exchange->client = NULL;
    if (exchange->handled)
        free_exchange(exchange);
    else
        cancel(exchange);
}

static void on_handled(G_GNUC_UNUSED evutil_socket_t socket, G_GNUC_UNUSED short events, void *context)
{
    Exchange *exchange = context;
    exchange->handled = true;
    if (exchange->slow)
        exchange->traffic->slow_count--;
    if (exchange->client) {
        exchange_deliver(exchange);
    } else {
        evhttp_request_free(exchange->http);
        free_exchange(exchange);
    }
}

void traffic_receive(struct evhttp_request *http, void *context)
{
    Traffic *traffic = context;
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){
        .traffic = traffic,
        .http = http,
        .job = {.run = exchange_handle,
                .context = exchange,
                .done = event_new(traffic->base, -1, 0, on_handled, exchange)},
        .cancelled = traffic->closing || traffic->exchanges.length >= MAX_EXCHANGES,
        .status = HTTP_OK,
        .link.data = exchange,
        .client = client_of(traffic, http),
        .pending = evbuffer_new(),
    };
    g_queue_push_tail_link(&traffic->exchanges, &exchange->link);
    exchange->client->exchange = exchange;
    evhttp_request_set_on_complete_cb(http, on_reply_sent, exchange);
    if (exchange->cancelled) {
        /* It only writes the refusal, which needs no thread. */
        exchange_handle(exchange);
        on_handled(-1, 0, exchange);
    } else {
        workers_submit(traffic->workers, &exchange->job);
    }
}

bool exchange_admit_slow(Exchange *exchange)
{
    Traffic *traffic = exchange->traffic;
    unsigned count = traffic->slow_count;
    while (!exchange->slow && count < traffic->options.max_slow_requests)
        exchange->slow = atomic_compare_exchange_weak(&traffic->slow_count, &count, count + 1);
    return exchange->slow;
}

/* evhttp does not read while a request is being handled, so it would not notice. */
static bool has_client_left(const Exchange *exchange)
{
    evutil_socket_t socket = bufferevent_getfd(exchange->client->channel);
    ssize_t count = recv(socket, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT);
    return count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

static bool may_go_on(Exchange *exchange)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&exchange->lock);
    return !exchange->cancelled && !has_client_left(exchange) && exchange_admit_slow(exchange);
}

/* Each request may be within its own limit while together they exhaust the machine. */
static bool is_memory_short(const Traffic *traffic)
{
    g_autofree char *status = NULL;
    if (traffic->slow_count < 2 || !g_file_get_contents("/proc/self/status", &status, NULL, NULL))
        return false;
    const char *line = strstr(status, "RssAnon:");
    return line &&
           g_ascii_strtoull(line + strlen("RssAnon:"), NULL, 10) * 1024 > traffic->options.max_heap_bytes;
}

void traffic_inspect(Traffic *traffic)
{
    bool only_oldest = is_memory_short(traffic), is_oldest = true;
    for (GList *link = traffic->exchanges.head; link; link = link->next) {
        Exchange *exchange = link->data;
        if (workers_running_time(traffic->workers, &exchange->job) < SLOW_MICROSECONDS)
            continue;
        if ((only_oldest && !is_oldest) || !may_go_on(exchange))
            cancel(exchange);
        else if (traffic->slow_count > parallel_width())
            workers_demote(traffic->workers, &exchange->job); /* or they would leave the quick ones no core */
        is_oldest = false;
    }
}

void traffic_cancel(Traffic *traffic)
{
    for (GList *link = traffic->exchanges.head, *next; link; link = next) {
        Exchange *exchange = link->data;
        next = link->next;
        if (exchange->handled && exchange->cancelled)
            evhttp_connection_free(exchange->client->connection);
        else
            cancel(exchange);
    }
}
