#include "cli/serving.h"

#include "cli/interrupt.h"
#include "cli/run_limits.h"
#include "sparql/execute.h"

#include <stdio.h>
#include <unistd.h>

#define TOKEN_VARIABLE "GPTKB_TOKEN"

enum { MEGABYTE = 1 << 20, MAX_PORT = 65535, MAX_SLOW_REQUESTS = 512, POLL_MICROSECONDS = 25000 };

static struct {
    char *host, *token, *token_file, *timeout, *memory_limit;
    GStrv allowed_services;
    int port, total_megabytes, body_megabytes, slow_requests;
} chosen = {
    .port = 8080,
    .body_megabytes = 16,
    .slow_requests = 128,
};

const GOptionEntry serving_options[] = {
    {"host", 0, 0, G_OPTION_ARG_STRING, &chosen.host, "Listen on this address (127.0.0.1); 0.0.0.0 for all",
     "ADDRESS"},
    {"port", 0, 0, G_OPTION_ARG_INT, &chosen.port, "Listen on this port (8080); 0 for any free one", "N"},
    {"token", 0, 0, G_OPTION_ARG_STRING, &chosen.token,
     "Let the bearer of this token write; or set " TOKEN_VARIABLE, "TOKEN"},
    {"token-file", 0, 0, G_OPTION_ARG_FILENAME, &chosen.token_file, "Read that token from a file", "FILE"},
    {"allow-service", 0, 0, G_OPTION_ARG_STRING_ARRAY, &chosen.allowed_services,
     "Let SERVICE and LOAD reach this address and those under it; repeatable", "URL"},
    {"timeout", 0, 0, G_OPTION_ARG_STRING, &chosen.timeout, "Stop a query after this time (60); 0 for never",
     "SECONDS"},
    {"memory-limit", 0, 0, G_OPTION_ARG_STRING, &chosen.memory_limit,
     "Stop a query that needs more memory (2G); 0 for no limit", "SIZE"},
    {"total-memory", 0, 0, G_OPTION_ARG_INT, &chosen.total_megabytes,
     "Run one slow query at a time while the server uses more (half the machine's)", "MB"},
    {"max-body", 0, 0, G_OPTION_ARG_INT, &chosen.body_megabytes, "Refuse a request with a larger body (16)",
     "MB"},
    {"max-slow", 0, 0, G_OPTION_ARG_INT, &chosen.slow_requests,
     "Run at most so many slow queries and downloads at once (128)", "N"},
    {0},
};

static bool check_range(const char *option, int value, int least, int most, GError **error)
{
    return (value >= least && value <= most) ||
           fail(error, ERROR_USAGE, "--%s must be from %d to %d", option, least, most);
}

static bool check_numbers(GError **error)
{
    return check_range("port", chosen.port, 0, MAX_PORT, error) &&
           check_range("total-memory", chosen.total_megabytes, 0, G_MAXINT, error) &&
           check_range("max-body", chosen.body_megabytes, 1, G_MAXINT, error) &&
           check_range("max-slow", chosen.slow_requests, 1, MAX_SLOW_REQUESTS, error);
}

/* Leaves `*token` NULL if none is given. An empty variable counts as unset. */
static bool read_token(char **token, GError **error)
{
    const char *variable = g_getenv(TOKEN_VARIABLE);
    if (chosen.token && chosen.token_file)
        return fail(error, ERROR_USAGE, "give either --token or --token-file");
    if (chosen.token_file && !g_file_get_contents(chosen.token_file, token, NULL, error))
        return false;
    if (!chosen.token_file && (chosen.token || (variable && *variable)))
        *token = g_strdup(chosen.token ? chosen.token : variable);
    return !*token || (*g_strstrip(*token) && !strpbrk(*token, "\r\n")) ||
           fail(error, ERROR_USAGE, "the token must be one line, and not empty");
}

static size_t machine_memory(void)
{
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

Server *serving_start(const char *path, GStrv compared, GError **error)
{
    g_autofree char *token = NULL;
    if (!check_numbers(error) || !read_token(&token, error))
        return NULL;
    ServerOptions options = {
        .host = chosen.host ? chosen.host : "127.0.0.1",
        .port = chosen.port,
        .token = token,
        .compared = (const char *const *)compared,
        .allowed_services = (const char *const *)chosen.allowed_services,
        .time_limit = (int64_t)DEFAULT_TIME_LIMIT_SECONDS * G_USEC_PER_SEC,
        .memory_limit = DEFAULT_MEMORY_LIMIT_BYTES,
        .max_heap_bytes =
            chosen.total_megabytes ? (size_t)chosen.total_megabytes * MEGABYTE : machine_memory() / 2,
        .max_body_bytes = (size_t)chosen.body_megabytes * MEGABYTE,
        .max_slow_requests = (unsigned)chosen.slow_requests,
    };
    if (!run_limits_parse_time(chosen.timeout, &options.time_limit, error) ||
        !run_limits_parse_memory(chosen.memory_limit, &options.memory_limit, error))
        return NULL;
    Server *server = server_start(path, &options, error);
    if (server) {
        printf("Serving at %s\n", server_address(server));
        fflush(stdout);
    }
    return server;
}

void serving_wait(void)
{
    for (const atomic_bool *interrupted = catch_interrupt(); !*interrupted;)
        g_usleep(POLL_MICROSECONDS);
}
