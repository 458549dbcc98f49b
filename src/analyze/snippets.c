/* Asks a search service: one request at a time, at its rate, waiting when it says so, and never twice. */
#include "analyze/services.h"

#include "llm/sql.h"
#include "net/http_pool.h"

enum { MAX_ATTEMPTS = 3, MAX_WAIT_SECONDS = 120, MAX_REPLY_BYTES = 8 << 20, IDLE_SECONDS = 30 };
enum {
    STATUS_OK = 200,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_TOO_MANY = 429,
    STATUS_SERVER = 500
};

struct SnippetSource {
    sqlite3 *texts; /* if set, nothing else is */
    const Service *service;
    sqlite3 *cache;
    char *address;        /* up to the parameters */
    char *public_address; /* without a password */
    char *language;       /* as parameters, or "" */
    char *headers[4];
    int64_t interval, next_time; /* microseconds */
};

static bool set_address(SnippetSource *source, const SnippetSettings *settings, GError **error)
{
    const Service *service = source->service;
    const char *address = settings->address ? settings->address : service->address;
    if (service->is_wiki && (!settings->contact || !*settings->contact))
        return fail(
            error, ERROR_USAGE,
            "wikis ask programs to say who runs them: give --contact with your e-mail or web address");
    g_autoptr(GUri) parts = address ? g_uri_parse(address, G_URI_FLAGS_ENCODED, NULL) : NULL;
    if (parts && !g_uri_get_query(parts) && !g_uri_get_fragment(parts)) {
        bool has_path = strlen(g_uri_get_path(parts)) > 1;
        source->address =
            g_uri_resolve_relative(address, has_path ? address : service->path, G_URI_FLAGS_ENCODED, NULL);
        source->public_address = http_public_url(source->address, NULL);
    }
    return source->public_address ||
           fail(error, ERROR_USAGE, "%s needs an http or https address without a query, as --%s-url",
                service->name, service->is_literal ? "wikidata" : "search");
}

static bool set_headers(SnippetSource *source, const char *contact, GError **error)
{
    const Service *service = source->service;
    const char *key = service->key_variable ? g_getenv(service->key_variable) : NULL;
    if (service->key_variable && (!key || !*key || strpbrk(key, "\r\n")))
        return fail(error, ERROR_USAGE, "%s needs a key in %s", service->name, service->key_variable);
    if (contact && strpbrk(contact, "\r\n"))
        return fail(error, ERROR_USAGE, "--contact takes one line");
    source->headers[0] = g_strdup("Accept: application/json");
    source->headers[1] = g_strdup_printf("User-Agent: " PACKAGE_NAME "/" PACKAGE_VERSION " (bot%s%s) libcurl",
                                         contact ? "; " : "", contact ? contact : "");
    source->headers[2] = key ? g_strdup_printf("%s: %s", service->key_header, key) : NULL;
    return true;
}

SnippetSource *snippet_source_new(const SnippetSettings *settings, Ledger *ledger, GError **error)
{
    g_autoptr(SnippetSource) source = g_new0(SnippetSource, 1);
    if (settings->folder)
        return (source->texts = texts_index(settings->folder, error)) ? g_steal_pointer(&source) : NULL;
    source->service = service_find(settings->service, error);
    if (!source->service || !set_address(source, settings, error) ||
        !set_headers(source, settings->contact, error))
        return NULL;
    g_autofree char *code = g_uri_escape_string(settings->language ? settings->language : "", NULL, false);
    source->language = *code ? g_strdup_printf("language=%s&uselang=%s&", code, code) : g_strdup("");
    source->interval =
        (int64_t)(G_USEC_PER_SEC / (settings->rate > 0 ? settings->rate : source->service->rate));
    source->cache = ledger_database(ledger);
    return sql_execute(
               source->cache,
               "CREATE TABLE IF NOT EXISTS searches (address TEXT, parameters TEXT, snippets TEXT NOT NULL,"
               " PRIMARY KEY (address, parameters))",
               error)
               ? g_steal_pointer(&source)
               : NULL;
}

void snippet_source_free(SnippetSource *source)
{
    if (!source)
        return;
    sqlite3_close(source->texts);
    g_free(source->address);
    g_free(source->public_address);
    g_free(source->language);
    for (size_t i = 0; i < G_N_ELEMENTS(source->headers); i++)
        g_free(source->headers[i]);
    g_free(source);
}

/* ---- One request ---- */

typedef struct {
    int status;
    double wait; /* the seconds that the service asks for, or a negative number */
    GString *body;
    bool is_busy; /* so another try may succeed */
} Reply;

static bool take_head(void *context, const HttpHead *head, G_GNUC_UNUSED GError **error)
{
    Reply *reply = context;
    reply->status = head->status;
    reply->wait = http_reply_wait(&(HttpReply){.headers = head->headers});
    /* Brave gives the seconds to the end of each of its windows, the shortest first. */
    g_autofree char *reset = http_header(head->headers, "x-ratelimit-reset");
    if (reply->wait < 0 && reset && head->status == STATUS_TOO_MANY)
        reply->wait = g_ascii_strtod(reset, NULL);
    return true;
}

static bool take_body(void *context, Text bytes, G_GNUC_UNUSED GError **error)
{
    g_string_append_len(((Reply *)context)->body, bytes.data, (gssize)bytes.length);
    return true;
}

static json_object *read_reply(const SnippetSource *source, Reply *reply, GError **error)
{
    g_autoptr(json_object) document = json_parse((Text){reply->body->str, reply->body->len});
    Trouble trouble = service_trouble(document);
    int status = reply->status;
    reply->is_busy =
        trouble == TROUBLE_BUSY || reply->wait >= 0 || status == STATUS_TOO_MANY || status >= STATUS_SERVER;
    if (status == STATUS_OK)
        return service_read_reply(source->service, source->public_address, document, error);
    if (trouble == TROUBLE_REFUSED || status == STATUS_UNAUTHORIZED || status == STATUS_FORBIDDEN)
        g_set_error(error, GPTKB_ERROR, ERROR_DENIED, "%s refused with status %d; %s", source->public_address,
                    status, source->service->refusal);
    else
        g_set_error(error, GPTKB_ERROR, ERROR_REMOTE, "%s answered with status %d", source->public_address,
                    status);
    return NULL;
}

static json_object *request(SnippetSource *source, const char *url, Reply *reply, GError **error)
{
    g_usleep((gulong)MAX(source->next_time - g_get_monotonic_time(), 0));
    HttpRequest request = {.url = url,
                           .headers = (const char *const *)source->headers,
                           .max_bytes = MAX_REPLY_BYTES,
                           .idle_seconds = IDLE_SECONDS};
    bool has_reply =
        http_fetch(&request, &(HttpReceiver){.head = take_head, .body = take_body, .context = reply}, error);
    source->next_time = g_get_monotonic_time() + source->interval;
    if (!has_reply) {
        reply->is_busy = true;
        (*error)->code = ERROR_REMOTE;
        return NULL;
    }
    return read_reply(source, reply, error);
}

static json_object *request_patiently(SnippetSource *source, const char *parameters, GError **error)
{
    g_autofree char *url = g_strconcat(source->address, "?", parameters, NULL);
    for (int attempt = 1;; attempt++) {
        g_autoptr(GString) body = g_string_new(NULL);
        Reply reply = {.wait = -1, .body = body};
        json_object *snippets = request(source, url, &reply, error);
        if (snippets || (*error)->code != ERROR_REMOTE)
            return snippets;
        if (reply.wait > MAX_WAIT_SECONDS) {
            (*error)->code = ERROR_DENIED;
            g_prefix_error(error, "try again in %.0f seconds: ", reply.wait);
            return NULL;
        }
        source->next_time +=
            reply.wait >= 0 ? (int64_t)(reply.wait * G_USEC_PER_SEC) : source->interval << attempt;
        if (!reply.is_busy || attempt == MAX_ATTEMPTS)
            return NULL;
        g_clear_error(error);
    }
}

/* ---- The cache ---- */

static sqlite3_stmt *prepare_for(SnippetSource *source, const char *sql, const char *parameters,
                                 GError **error)
{
    sqlite3_stmt *statement = sql_prepare(source->cache, sql, error);
    if (statement) {
        sql_bind_string(statement, 1, source->public_address);
        sql_bind_string(statement, 2, parameters);
    }
    return statement;
}

static json_object *recall(SnippetSource *source, const char *parameters, GError **error)
{
    g_autoptr(sqlite3_stmt) select = prepare_for(
        source, "SELECT snippets FROM searches WHERE address = ? AND parameters = ?", parameters, error);
    return select && sql_next(select, error) ? json_parse(sql_text(select, 0)) : NULL;
}

static bool remember(SnippetSource *source, const char *parameters, json_object *snippets, GError **error)
{
    g_autoptr(sqlite3_stmt) insert =
        prepare_for(source, "REPLACE INTO searches VALUES (?, ?, ?)", parameters, error);
    if (insert)
        sql_bind_text(insert, 3, json_format(snippets));
    return insert && sql_run(insert, error);
}

json_object *snippets_find(SnippetSource *source, const char *words, GError **error)
{
    if (source->texts)
        return texts_search(source->texts, words, error);
    g_autofree char *clean = service_clean_words(source->service, words);
    if (!*clean) {
        g_set_error(error, GPTKB_ERROR, ERROR_REMOTE, "'%s' has no words to search for", words);
        return NULL;
    }
    g_autofree char *escaped = g_uri_escape_string(clean, NULL, false);
    g_autofree char *parameters = g_strconcat(source->language, source->service->parameters, escaped, NULL);
    g_autoptr(json_object) snippets = recall(source, parameters, error);
    if (snippets || *error)
        return g_steal_pointer(&snippets);
    snippets = request_patiently(source, parameters, error);
    return snippets && remember(source, parameters, snippets, error) ? g_steal_pointer(&snippets) : NULL;
}
