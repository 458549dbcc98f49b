/* What a handler is asked. All that it borrows from the request lasts until it returns. */
#pragma once

#include "base/arena.h"

#include <event2/http.h>

typedef enum {
    METHOD_GET = EVHTTP_REQ_GET,
    METHOD_HEAD = EVHTTP_REQ_HEAD,
    METHOD_POST = EVHTTP_REQ_POST,
    METHOD_PUT = EVHTTP_REQ_PUT,
    METHOD_DELETE = EVHTTP_REQ_DELETE,
    METHOD_OPTIONS = EVHTTP_REQ_OPTIONS,
} Method;

/* Both are decoded, and followed by a NUL. They may hold any bytes. */
typedef struct {
    Text name, value;
} Parameter;

typedef struct {
    Method method;
    const char *path; /* as it was sent, with its escapes */
    Text body;
    GArray *parameters; /* of Parameter: those of the URL, then any from request_read_form() */
    Arena arena;        /* for the handler too */
    struct evhttp_request *http;
} Request;

Request *request_new(struct evhttp_request *http, GError **error);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

/* Adds the parameters of a body in application/x-www-form-urlencoded. */
bool request_read_form(Request *request, GError **error);

/* The first value of that name. Its data is NULL if there is none. */
Text request_parameter(const Request *request, const char *name);
size_t request_parameter_count(const Request *request, const char *name);

/* NULL if there is no such header. */
const char *request_header(const Request *request, const char *name);

/* Whether Content-Type is `media_type`, whatever its parameters. */
bool request_has_type(const Request *request, const char *media_type);

/* The address at which the client sees the server's root, ending in a slash. It is made from Host and
 * from a proxy's X-Forwarded-Proto, -Host and -Prefix, so it is only as true as the client wants. */
Text request_root(Request *request);

/* The value of a parameter such as "charset" in a header's value, without quotes; or NULL. */
char *header_parameter(const char *header, const char *name);
