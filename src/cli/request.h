/* What `gptkb query` and `gptkb update` share: the SPARQL text, and how to run it. */
#pragma once

#include "sparql/parse.h"
#include "sparql/service.h"

/* --base, --timeout, --memory-limit and --plain, for a Usage. */
extern const GOptionEntry request_options[];

typedef struct {
    GString *text;
    char *name; /* of the file, for messages; or NULL */
    char *base; /* or NULL for the KB's address */
    int64_t time_limit;
    bool has_run_options; /* the user gave --timeout, --memory-limit or --plain */
    ServicePolicy *services;
    RunOptions run; /* without a deadline */
} Request;

/* `argument` is SPARQL text, the name of a file, or "-". The options have been parsed. */
bool request_read(Request *request, const char *argument, GError **error);
void request_clear(Request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

/* `address` is the KB's, or NULL for the default. */
Query *request_parse_query(const Request *request, const char *address, GError **error);
Update *request_parse_update(const Request *request, const char *address, GError **error);

/* The options for a run that starts now. */
RunOptions request_start(const Request *request);
