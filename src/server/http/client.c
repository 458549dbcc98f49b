#include "server/http/client.h"

#include <event2/bufferevent.h>

enum {
    MAX_HELD_BODIES = 16,            /* of the largest size, or as many bytes in smaller ones */
    SMALL_REQUEST_BYTES = 128 << 10, /* these are never refused */
};

void client_release(Client *client)
{
    client->traffic->held_bytes -= client->held_bytes;
    client->held_bytes = 0;
}

static void on_input(G_GNUC_UNUSED struct evbuffer *input, const struct evbuffer_cb_info *change,
                     void *context)
{
    Client *client = context;
    Traffic *traffic = client->traffic;
    if (client->refused || !change->n_added)
        return;
    client->held_bytes += change->n_added;
    traffic->held_bytes += change->n_added;
    if (client->held_bytes > SMALL_REQUEST_BYTES &&
        traffic->held_bytes > MAX_HELD_BODIES * traffic->options.max_body_bytes) {
        /* evhttp then drops the body as it comes, answers 413 and closes the connection. */
        evhttp_connection_set_max_body_size(client->connection, 0);
        client->refused = true;
        client_release(client);
    }
}

static void on_closed(G_GNUC_UNUSED struct evhttp_connection *connection, void *context)
{
    Client *client = context;
    if (client->exchange)
        exchange_lose_client(client->exchange);
    evbuffer_remove_cb(bufferevent_get_input(client->channel), on_input, client);
    client_release(client);
    g_hash_table_remove(client->traffic->clients, client->connection);
    g_free(client);
}

/* It runs before the first read. By now evhttp has made the connection, which it shows only as the context
 * of the channel's callbacks; or it has failed to, and has let go of the channel. */
static void on_connected(G_GNUC_UNUSED evutil_socket_t socket, G_GNUC_UNUSED short events, void *context)
{
    Client *client = context;
    struct bufferevent *channel = client->channel;
    void *connection;
    bufferevent_getcb(channel, NULL, NULL, NULL, &connection);
    if (connection) {
        client->connection = connection;
        g_hash_table_insert(client->traffic->clients, connection, client);
        evhttp_connection_set_closecb(connection, on_closed, client);
        evbuffer_add_cb(bufferevent_get_input(channel), on_input, client);
    } else {
        g_free(client);
    }
    bufferevent_decref(channel);
}

struct bufferevent *client_accept(struct event_base *base, void *context)
{
    Client *client = g_new(Client, 1);
    *client = (Client){.traffic = context, .channel = bufferevent_socket_new(base, -1, 0)};
    if (!client->channel || event_base_once(base, -1, EV_TIMEOUT, on_connected, client, NULL) != 0)
        g_error("there is no memory for a connection");
    bufferevent_incref(client->channel);
    return client->channel;
}

Client *client_of(const Traffic *traffic, struct evhttp_request *http)
{
    return g_hash_table_lookup(traffic->clients, evhttp_request_get_connection(http));
}
