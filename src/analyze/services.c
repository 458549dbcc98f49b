#include "analyze/services.h"

#include "kb/vocabulary.h"

enum { MAX_SNIPPET_CHARACTERS = 1000 };

#define WIKI_REFUSAL "check that --contact is your e-mail or web address"

static const Service services[] = {
    {.name = "searxng",
     .path = "/search",
     .parameters = "format=json&q=",
     .refusal = "its settings.yml must list json under search.formats",
     .list = {"results"},
     .title = "title",
     .text = "content",
     .url = "url",
     .rate = 1,
     .max_characters = 400,
     .max_words = 50},
    {.name = "brave",
     .address = "https://api.search.brave.com",
     .path = "/res/v1/web/search",
     .parameters = "count=5&text_decorations=false&spellcheck=false&result_filter=web&q=",
     .key_variable = "BRAVE_API_KEY",
     .key_header = "X-Subscription-Token",
     .refusal = "check BRAVE_API_KEY",
     .list = {"web", "results"},
     .title = "title",
     .text = "description",
     .url = "url",
     .rate = 1,
     .max_characters = 400,
     .max_words = 50},
    {.name = "mediawiki",
     .address = "https://en.wikipedia.org",
     .path = "/w/api.php",
     .parameters =
         "action=query&list=search&format=json&formatversion=2&maxlag=5&srlimit=5&srprop=snippet&srsearch=",
     .refusal = WIKI_REFUSAL,
     .list = {"query", "search"},
     .title = "title",
     .text = "snippet",
     .rate = 3,
     .max_characters = 300,
     .max_words = 50,
     .is_wiki = true},
    /* Without maxlag: Wikidata counts its query service's lag into it, which is meant to slow edits. */
    {.name = "wikidata",
     .address = "https://www.wikidata.org",
     .path = "/w/api.php",
     .parameters = "action=wbsearchentities&format=json&type=item&limit=20&search=",
     .refusal = WIKI_REFUSAL,
     .list = {"search"},
     .title = "label",
     .text = "description",
     .url = "concepturi",
     .rate = 3,
     .max_characters = 250,
     .max_words = 250,
     .is_wiki = true,
     .is_literal = true},
};

const Service *service_find(const char *name, GError **error)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(services); i++)
        if (g_ascii_strcasecmp(name, services[i].name) == 0)
            return &services[i];
    g_set_error(error, GPTKB_ERROR, ERROR_USAGE,
                "say where to find evidence: --search searxng, brave or mediawiki, or --texts FOLDER");
    return NULL;
}

static char *first_characters(const char *text, long count)
{
    return g_utf8_substring(text, 0, MIN(count, g_utf8_strlen(text, -1)));
}

char *service_clean_words(const Service *service, const char *words)
{
    if (service->is_literal)
        return first_characters(words, service->max_characters);
    g_auto(GStrv) parts = g_regex_split_simple("(?:[\\s\"*?~:!<\\\\]|(?<!\\w)[-+])+", words, 0, 0);
    g_autoptr(GString) kept = g_string_new(NULL);
    for (unsigned i = 0, count = 0; parts[i] && count < service->max_words; i++)
        if (*parts[i])
            g_string_append_printf(kept, "%s%s", count++ ? " " : "", parts[i]);
    return first_characters(kept->str, service->max_characters);
}

static void set_line(json_object *snippet, const char *name, const char *text)
{
    g_autoptr(GString) line = g_string_new(NULL);
    label_clean(line, text_of(text ? text : ""));
    g_autofree char *start = first_characters(line->str, MAX_SNIPPET_CHARACTERS);
    json_set_string(snippet, name, start);
}

void snippets_add(json_object *snippets, const char *title, const char *text, const char *url)
{
    json_object *snippet = json_object_new_object();
    set_line(snippet, "title", title);
    set_line(snippet, "text", text);
    set_line(snippet, "url", url);
    json_object_array_add(snippets, snippet);
}

/* Services mark the matches with tags, and escape the rest as HTML. */
static char *without_markup(const char *html)
{
    static const char *const escapes[][2] = {{"&quot;", "\""}, {"&#039;", "'"}, {"&#39;", "'"},
                                             {"&#x27;", "'"},  {"&lt;", "<"},   {"&gt;", ">"},
                                             {"&nbsp;", " "},  {"&amp;", "&"}};
    g_auto(GStrv) parts =
        g_regex_split_simple("</?(?:span|strong)\\b[^>]*>", html ? html : "", G_REGEX_RAW, 0);
    GString *text = g_string_new(NULL);
    for (char **part = parts; *part; part++)
        g_string_append(text, *part);
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(text, escapes[i][0], escapes[i][1], 0);
    return g_string_free(text, false);
}

static void add_result(const Service *service, const char *address, json_object *result,
                       json_object *snippets)
{
    g_autofree char *text = without_markup(json_field_string(result, service->text));
    g_autofree char *page =
        g_strdup_printf("index.php?curid=%" G_GINT64_FORMAT, json_field_count(result, "pageid"));
    g_autofree char *page_address = g_uri_resolve_relative(address, page, G_URI_FLAGS_ENCODED, NULL);
    snippets_add(snippets, json_field_string(result, service->title), text,
                 service->url ? json_field_string(result, service->url) : page_address);
}

Trouble service_trouble(json_object *reply)
{
    static const struct {
        const char *code;
        Trouble trouble;
    } known[] = {
        {"maxlag", TROUBLE_BUSY},
        {"ratelimited", TROUBLE_BUSY},
        {"cirrussearch-too-busy-error", TROUBLE_BUSY},
        {"SUBSCRIPTION_TOKEN_INVALID", TROUBLE_REFUSED}, /* Brave's, with status 422 */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (json_field_is(json_field(reply, "error"), "code", known[i].code))
            return known[i].trouble;
    return json_length(json_field(reply, "unresponsive_engines")) ? TROUBLE_BUSY : TROUBLE_OTHER;
}

/* MediaWiki's errors come with status 200, and so do those of the engines behind SearXNG. Brave leaves out
 * the list when it is empty. */
static bool check_reply(json_object *reply, json_object *results, GError **error)
{
    json_object *problem = json_field(reply, "error");
    if (problem)
        return fail(error, ERROR_REMOTE, "the search failed: %.200s", json_format(problem).data);
    if (!json_length(results) && json_length(json_field(reply, "unresponsive_engines")))
        return fail(error, ERROR_REMOTE, "the search engines did not respond");
    return json_object_is_type(results, json_type_array) || json_field_is(reply, "type", "search") ||
           fail(error, ERROR_REMOTE, "the reply holds no search results");
}

json_object *service_read_reply(const Service *service, const char *address, json_object *reply,
                                GError **error)
{
    json_object *results = json_field(reply, service->list[0]);
    results = service->list[1] ? json_field(results, service->list[1]) : results;
    if (!check_reply(reply, results, error))
        return NULL;
    json_object *snippets = json_object_new_array();
    for (size_t i = 0; i < json_length(results) && (service->is_literal || i < SNIPPET_COUNT); i++)
        add_result(service, address, json_item(results, i), snippets);
    return snippets;
}
