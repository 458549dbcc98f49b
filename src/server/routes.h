/* Which handler answers which address. */
#pragma once

#include "server/site.h"

/* The HTTP server's handler, with the Site as its context. */
bool routes_dispatch(void *site, Request *request, Response *response, GError **error);

Handler handle_sparql;      /* endpoint.c */
Handler handle_graph_store; /* graph_store.c */
Handler handle_dump;        /* downloads.c */
