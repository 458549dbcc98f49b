/* Carries a reply's bytes to the socket: in one piece if they are few, else as a stream.
 *
 * A stream has one batch with the connection and one gathering in `pending`. The loop takes the next
 * when the socket has taken the last, so a reply of any size needs two batches of memory.
 */
#include "server/http/client.h"

#include <event2/bufferevent.h>
#include <event2/http_struct.h>

enum { BATCH_BYTES = 256 << 10 };

/* evhttp reads on whenever it sends. It would then time a long download out, drop a client that has only
 * closed its own half, and buffer whatever else comes. It resumes by itself once the reply is sent. */
static void pause_reading(const Exchange *exchange)
{
    bufferevent_disable(exchange->client->channel, EV_READ);
}

static void prepare_head(Exchange *exchange)
{
    if (exchange->traffic->closing)
        evhttp_add_header(evhttp_request_get_output_headers(exchange->http), "Connection", "close");
    bufferevent_set_max_single_write(exchange->client->channel, 2 * BATCH_BYTES);
    exchange->head_sent = true;
}

static void on_batch_sent(struct evhttp_connection *connection, void *exchange);

static void send_batch(Exchange *exchange)
{
    if (!exchange->head_sent) {
        prepare_head(exchange);
        evhttp_send_reply_start(exchange->http, exchange->status, NULL);
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&exchange->lock);
    exchange->writing = evbuffer_get_length(exchange->pending) > 0;
    evhttp_send_reply_chunk_with_cb(exchange->http, exchange->pending, on_batch_sent, exchange);
    pause_reading(exchange);
    g_cond_signal(&exchange->room);
}

static void on_batch_sent(G_GNUC_UNUSED struct evhttp_connection *connection, void *exchange)
{
    send_batch(exchange);
}

static void on_more(G_GNUC_UNUSED evutil_socket_t socket, G_GNUC_UNUSED short events, void *context)
{
    Exchange *exchange = context;
    if (exchange->client && !exchange->writing && !exchange->handled)
        send_batch(exchange);
}

static bool is_chunked(const Exchange *exchange)
{
    return exchange->http->major == 1 && exchange->http->minor >= 1;
}

static void cut_off_stream(Exchange *exchange)
{
    /* The missing last chunk tells an HTTP/1.1 client. An older one takes a closed connection for the
     * end, so it gets a reset, which is what connecting to AF_UNSPEC sends. */
    if (!is_chunked(exchange))
        (void)!connect(bufferevent_getfd(exchange->client->channel),
                       &(struct sockaddr){.sa_family = AF_UNSPEC}, sizeof(struct sockaddr));
    evhttp_connection_free(exchange->client->connection);
}

static void end_stream(Exchange *exchange)
{
    send_batch(exchange);
    /* Without chunks there may be nothing left to send, and then ending frees the exchange. */
    bool has_last_chunk = exchange->http->chunked;
    evhttp_send_reply_end(exchange->http);
    if (has_last_chunk)
        pause_reading(exchange);
}

void exchange_deliver(Exchange *exchange)
{
    if (exchange->cut_off) {
        cut_off_stream(exchange);
    } else if (exchange->streaming) {
        end_stream(exchange);
    } else {
        prepare_head(exchange);
        evhttp_send_reply(exchange->http, exchange->status, NULL, exchange->pending);
        pause_reading(exchange);
    }
}

static void begin_stream(Exchange *exchange)
{
    /* evhttp would honour an old client's keep-alive by announcing a length of 0. */
    if (!is_chunked(exchange))
        evhttp_remove_header(evhttp_request_get_input_headers(exchange->http), "Connection");
    exchange->streaming = true;
    exchange->more = event_new(exchange->traffic->base, -1, 0, on_more, exchange);
    event_active(exchange->more, 0, 0);
    workers_attend_loop(exchange->traffic->workers);
}

static bool is_batch_full(const Exchange *exchange)
{
    return evbuffer_get_length(exchange->pending) >= BATCH_BYTES;
}

bool exchange_write(void *context, Text bytes, GError **error)
{
    Exchange *exchange = context;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&exchange->lock);
    if (!exchange->streaming && is_batch_full(exchange)) {
        if (evhttp_request_get_command(exchange->http) == EVHTTP_REQ_HEAD) {
            exchange->head_known = true;
            return fail(error, ERROR_CANCELLED, "a HEAD request needs no more of the body");
        }
        if (!exchange->cancelled && exchange_admit_slow(exchange))
            begin_stream(exchange);
        else
            exchange->cancelled = true;
    }
    while (is_batch_full(exchange) && !exchange->cancelled)
        g_cond_wait(&exchange->room, &exchange->lock);
    if (exchange->cancelled)
        return fail(error, ERROR_CANCELLED, "the reply was cancelled");
    if (evbuffer_add(exchange->pending, bytes.data, bytes.length) != 0)
        return fail(error, ERROR_MEMORY, "there is no memory for the reply");
    if (exchange->streaming)
        event_active(exchange->more, 0, 0);
    return true;
}
