#include "server/site.h"

RunOptions visit_run_options(const Visit *visit)
{
    const Site *site = visit->site;
    return (RunOptions){
        .deadline = site->time_limit ? g_get_monotonic_time() + site->time_limit : 0,
        .memory_limit = site->memory_limit,
        .cancelled = response_cancelled(visit->response),
        .services = site->services,
    };
}

static bool is_within_limits(void *options, GError **error)
{
    return run_options_check(options, error);
}

bool visit_begin_write(Visit *visit, GError **error)
{
    txn_free(visit->txn);
    RunOptions options = visit_run_options(visit);
    visit->txn = txn_begin_write_while(visit->site->store, is_within_limits, &options, error);
    return visit->txn != NULL;
}

char *token_digest(const char *token)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1);
}

/* Digests all have one length, and the time taken does not tell where two differ. */
static bool is_token(const Site *site, const char *candidate)
{
    g_autofree char *digest = token_digest(candidate);
    volatile int difference = 0;
    for (size_t i = 0; digest[i]; i++)
        difference |= digest[i] ^ site->token_digest[i];
    return difference == 0;
}

bool visit_authorize(Visit *visit, GError **error)
{
    if (!visit->site->token_digest)
        return fail(error, ERROR_DENIED, "this server is read-only, since it was started without a token");
    const Text scheme = TEXT("Bearer ");
    const char *header = request_header(visit->request, "Authorization");
    if (header && g_ascii_strncasecmp(header, scheme.data, scheme.length) == 0 &&
        is_token(visit->site, header + scheme.length + strspn(header + scheme.length, " ")))
        return true;
    response_add_header(visit->response, "WWW-Authenticate", "Bearer");
    return response_refuse(visit->response, STATUS_UNAUTHORIZED, error,
                           "writing needs the server's token, in the header 'Authorization: Bearer TOKEN'");
}
