/* The HTTP client. http_fetch() makes one request and blocks; net/http_pool.h makes many at once.
 *
 * Only http and https are spoken. Of the headers, only Accept* and Content-Type follow a redirect to another
 * origin, so a key never does. Messages show an address without its password and query.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <stdint.h>

/* One field of a multipart form. */
typedef struct {
    const char *name;
    const char *file_name; /* or NULL for a plain field */
    Text value;
} HttpField;

typedef struct {
    const char *url;
    const char *method;         /* NULL for POST if there is a body or a form, else GET */
    const char *const *headers; /* "Name: value", ending in NULL; or NULL */
    Text body;
    const HttpField *form; /* ends in a field with no name; or NULL */
    uint64_t max_bytes;    /* of the reply's body, once decompressed; 0 for no limit */
    unsigned idle_seconds; /* how long the server may be silent; 0 for a minute */
} HttpRequest;

/* What comes before a reply's body. The strings last as long as the callback that gets them. */
typedef struct {
    int status;
    const char *url;          /* where it came from, after redirects */
    const char *content_type; /* "" if it has none */
    int64_t length;           /* the bytes that were announced, or -1 */
    const char *headers;      /* for http_header() */
} HttpHead;

/* The value of the header with this lower-case name, or NULL. */
char *http_header(const char *headers, const char *name);

/* Only `body` must be set. A callback that fails ends the request with its error. */
typedef struct {
    /* Called before each address is contacted, those of redirects included. The address is normalised. */
    bool (*approve)(void *context, const char *url, GError **error);
    /* Called several times a second, also while the server is silent. */
    bool (*go_on)(void *context, GError **error);
    /* Called once, before the body. Without it, any status but 2xx is an ERROR_REMOTE. */
    bool (*head)(void *context, const HttpHead *head, GError **error);
    /* Takes the next bytes of the body. It is an OutputDrain, and may block. */
    bool (*body)(void *context, Text bytes, GError **error);
    void *context;
} HttpReceiver;

/* Fails with ERROR_INVALID for a bad address, ERROR_LIMIT past max_bytes, ERROR_TIMEOUT or ERROR_REMOTE.
 * Any thread may call it. */
bool http_fetch(const HttpRequest *request, const HttpReceiver *receiver, GError **error);

/* `url` without user, password, query and fragment: safe to show and to store.
 * NULL, with ERROR_INVALID, unless it is an http or https address. */
char *http_public_url(const char *url, GError **error);

/* Whether both are http(s) addresses with one scheme, host and port. */
bool http_same_origin(const char *a, const char *b);
