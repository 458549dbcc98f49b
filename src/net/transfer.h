/* What http.c and http_pool.c share: a libcurl handle that is set up for one request. */
#pragma once

#include "net/http.h"

#include <curl/curl.h>

typedef struct {
    CURL *handle;
    struct curl_slist *headers;
    curl_mime *form;
    GString *reply_headers; /* for http_header() */
    char problem[CURL_ERROR_SIZE];
} Transfer;

void transfer_start_library(void);

/* Sets up a zeroed or used transfer. The body is borrowed. It follows no redirect. */
void transfer_prepare(Transfer *transfer, const HttpRequest *request);

/* Why it ended in `code`. */
const char *transfer_problem(const Transfer *transfer, CURLcode code);

void transfer_clear(Transfer *transfer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Transfer, transfer_clear)
