/* One address of a model's service, with the key for it. Nothing else knows the key. */
#pragma once

#include "llm/provider.h"
#include "net/http.h"

typedef struct {
    const Provider *provider;
    char *name; /* the address, safe to show and to store */
    char *base, *query;
    char *chat_url;
    GStrv headers;           /* the first is Content-Type, for JSON */
    GStrv secrets;           /* what endpoint_hide_secrets() hides */
    const char *missing_key; /* the variable to set, if the service is known to need a key and has none */
    unsigned quirks;
} Endpoint;

Endpoint *endpoint_new(const Provider *provider, const char *address, GError **error);
void endpoint_free(Endpoint *endpoint);

/* Fails if asking is sure to be refused for want of a key. */
bool endpoint_check_key(const Endpoint *endpoint, GError **error);

/* Takes keys out of the reply's problem; some services repeat a wrong key. */
void endpoint_hide_secrets(const Endpoint *endpoint, Reply *reply);

/* Makes a blocking request for `path`, which is below the base and may have a query, and appends the reply's
 * body to `body`. What may pass fails with ERROR_REMOTE, ERROR_TIMEOUT or, for a rate limit, ERROR_BUSY; what
 * will not, with ERROR_NOT_FOUND or ERROR_DENIED. An interrupt gives ERROR_CANCELLED. */
bool endpoint_fetch(const Endpoint *endpoint, const char *path, HttpRequest request, GString *body,
                    GError **error);

/* Like endpoint_fetch(), for a reply that is JSON. */
json_object *endpoint_call(const Endpoint *endpoint, const char *path, HttpRequest request, GError **error);
