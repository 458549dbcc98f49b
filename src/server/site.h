/* What the handlers share. */
#pragma once

#include "rdf/prefixes.h"
#include "server/dumps.h"
#include "server/http/request.h"
#include "server/http/response.h"
#include "server/memo.h"
#include "server/template.h"
#include "sparql/execute.h"

typedef struct {
    char *name;
    Store *store;
} ComparedKb;

/* Its fields do not change while the server runs. */
typedef struct {
    char *path; /* of the KB's folder */
    Store *store;
    GArray *compared; /* of ComparedKb: this KB and those shown beside it; or none */
    SearchIndex *search;
    Memos *memos;
    Dumps *dumps;
    Templates *templates;
    ServicePolicy *services; /* NULL if SERVICE and LOAD may reach nothing */
    char *token_digest;      /* NULL if nobody may write */
    int64_t time_limit;      /* microseconds */
    size_t memory_limit;
} Site;

/* One request, as its handler sees it. */
typedef struct {
    const Site *site;
    Request *request;
    Response *response;
    const char *rest; /* what the route's * stands for in the path, with its escapes; otherwise "" */

    /* A snapshot taken for this request, and the prefixes under the base address that it sees. */
    Txn *txn;
    const Prefixes *prefixes;
} Visit;

/* It may block. A failure becomes a plain-text error reply, with the status that suits its code. */
typedef bool Handler(Visit *visit, GError **error);

/* The site's limits, counted from now, for work that ends when the request is cancelled. */
RunOptions visit_run_options(const Visit *visit);

/* Replaces visit->txn with a write transaction, for the handler to commit. The request must have passed
 * visit_authorize(). */
bool visit_begin_write(Visit *visit, GError **error);

/* Fails with a 401 or 403 unless the request has the site's token. */
bool visit_authorize(Visit *visit, GError **error);

/* What Site.token_digest is made with. */
char *token_digest(const char *token);
