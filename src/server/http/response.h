/* What a handler replies with. The body is packed with gzip where the client takes that, and streams
 * once it is large. Every reply may be read by a page of any origin. */
#pragma once

#include "base/output.h"

#include <stdatomic.h>

typedef struct Response Response;

typedef enum {
    STATUS_OK = 200,
    STATUS_CREATED = 201,
    STATUS_NO_CONTENT = 204,
    STATUS_PARTIAL_CONTENT = 206,
    STATUS_FOUND = 302,
    STATUS_NOT_MODIFIED = 304,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_METHOD_NOT_ALLOWED = 405,
    STATUS_NOT_ACCEPTABLE = 406,
    STATUS_PRECONDITION_FAILED = 412,
    STATUS_UNSUPPORTED_MEDIA_TYPE = 415,
    STATUS_RANGE_NOT_SATISFIABLE = 416,
    STATUS_INTERNAL_ERROR = 500,
    STATUS_BAD_GATEWAY = 502,
    STATUS_UNAVAILABLE = 503,
} Status;

/* These two come before the body. The status is 200 unless set. */
void response_set_status(Response *response, Status status);
void response_add_header(Response *response, const char *name, const char *value);

/* The status in case the handler fails, where that does not follow from the error's code. The headers that
 * were added are then kept. */
void response_set_failure_status(Response *response, Status status);

/* Like fail(), with such a status. */
#define response_refuse(response, status, error, ...)                                                        \
    (response_set_failure_status(response, status), fail(error, ERROR_USAGE, __VA_ARGS__))

/* Where to write the body; call it once. The response owns the Output, and flushes it after the handler.
 * A write blocks while the client is behind, and fails once the request is cancelled. */
Output *response_body(Response *response, const char *media_type);

/* Becomes true when the client has left, the server is too busy, or it stops. */
const atomic_bool *response_cancelled(const Response *response);
