/* A request's way from the event loop to a handler's thread, and the reply's way back.
 *
 * Only the loop's callbacks touch a connection. The handler's thread has the request and the reply's
 * headers to itself until it ends or its reply begins to stream.
 */
#pragma once

#include "server/http/http_server.h"
#include "server/http/workers.h"

#include <event2/buffer.h>
#include <event2/http.h>

typedef struct Client Client;

/* All the exchanges of a server. */
typedef struct {
    HttpServerOptions options;
    struct event_base *base;
    Workers *workers;
    GQueue exchanges;
    GHashTable *clients; /* by their evhttp_connection */
    size_t held_bytes;   /* of all clients */
    atomic_uint slow_count;
    bool closing;
} Traffic;

typedef struct {
    Traffic *traffic;
    struct evhttp_request *http;
    Job job;
    atomic_bool cancelled;

    /* The handler's thread sets these. */
    int status;
    bool streaming;  /* the status and the headers are final, and the loop may send them */
    bool cut_off;    /* the stream is not whole */
    bool head_known; /* the handler of a HEAD request was stopped, since its status is settled */

    /* The loop's own. */
    GList link;
    Client *client; /* NULL once its connection is closed */
    bool head_sent, writing, handled;

    GMutex lock; /* for what follows */
    GCond room;
    struct evbuffer *pending; /* the bytes that the loop has not taken yet */
    struct event *more;       /* tells the loop of them, while streaming */
    bool slow;                /* it counts in slow_count */
} Exchange;

/* ---- On the loop ---- */

/* The callback of evhttp, with the Traffic as its context. */
void traffic_receive(struct evhttp_request *http, void *context);

/* Cancels the exchanges whose client has left, and the slow ones for which there is no room. */
void traffic_inspect(Traffic *traffic);

void traffic_cancel(Traffic *traffic);

/* Its connection is being closed. It may free the exchange. */
void exchange_lose_client(Exchange *exchange);

/* Sends what is left of the reply, once the handler is done. It may free the exchange. */
void exchange_deliver(Exchange *exchange);

/* ---- On either side ---- */

/* Counts it among the slow exchanges, unless they are as many as may be. The lock is held. */
bool exchange_admit_slow(Exchange *exchange);

/* ---- On the handler's thread ---- */

/* An OutputDrain. The first bytes are held back, so that an early failure can still get its status and a
 * small reply its length. After that it blocks while the client is behind. */
bool exchange_write(void *context, Text bytes, GError **error);

/* Parses the request, calls the handler, and completes the reply. */
void exchange_handle(void *context);
