/* A connection, and the bytes that it has sent for a request which is not answered yet.
 *
 * evhttp gathers a whole request before it shows it, and limits only each one's size. So the bytes are
 * counted as they arrive, and a large request is refused while all together are too many.
 */
#pragma once

#include "server/http/exchange.h"

struct Client {
    Traffic *traffic;
    struct bufferevent *channel;
    struct evhttp_connection *connection;
    Exchange *exchange; /* or NULL */
    size_t held_bytes;
    bool refused;
};

/* The callback with which evhttp makes a connection's bufferevent, with the Traffic as its context. */
struct bufferevent *client_accept(struct event_base *base, void *context);

Client *client_of(const Traffic *traffic, struct evhttp_request *http);

/* Its request's bytes have been freed. */
void client_release(Client *client);
