/* Splits a body in multipart/form-data (RFC 7578). */
#pragma once

#include "server/http/request.h"

typedef struct {
    const char *content_type; /* this and the next are NULL if the part does not say */
    const char *file_name;
    Text body;
} Part;

/* An array of Part, which borrow from the request. */
GArray *multipart_split(Request *request, GError **error);
