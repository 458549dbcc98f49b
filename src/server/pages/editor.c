/* The query editor. Scripts turn its form into YASGUI; without them, the results are made here. */
#include "base/lines.h"
#include "base/resource.h"
#include "server/pages/link.h"
#include "server/pages/pages.h"
#include "sparql/parse.h"

enum { MAX_ROWS = 1000 };

#define EXAMPLES "sparql-examples"
#define FIRST_QUERY "SELECT ?subject ?relation ?object {\n  ?subject ?relation ?object\n}\nLIMIT 20\n"

/* What the example's line "# Needs ..." says, if it takes more than a served KB. */
static Text needs_of(Text example)
{
    for (Text line; lines_next(&example, &line);)
        if (text_has_prefix(line, TEXT("# Needs ")))
            return text_from(line, strlen("# "));
    return TEXT("");
}

/* A file TOPIC-NAME.rq opens with its title as a comment. */
static void add_gallery(Page *page)
{
    g_auto(GStrv) paths = resource_paths(EXAMPLES);
    Text topic = {0};
    View *group = NULL;
    for (char **path = paths; *path; path++) {
        if (!g_str_has_suffix(*path, ".rq"))
            continue;
        const char *file = *path + sizeof EXAMPLES;
        Text name = arena_copy(page->arena, (Text){file, strlen(file) - strlen(".rq")});
        Text own_topic = {name.data, strcspn(name.data, "-")}, text = resource_text(*path), title = {0};
        if (!text_equal(own_topic, topic)) {
            group = view_append(page->view, "topics");
            view_set(group, "topic", topic = own_topic);
        }
        lines_next(&text, &title);
        View *example = view_append(group, "examples");
        view_set(example, "name", name);
        view_set(example, "text", text_has_prefix(title, TEXT("# ")) ? text_from(title, 2) : name);
        view_set(example, "needs", needs_of(text));
        view_set(example, "is_current", text_equal(name, page_parameter(page, "example")) ? name : TEXT(""));
    }
}

/* The endpoint knows them anyway, but with them the query also runs elsewhere. */
static Text with_prefixes(Page *page, const char *query)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0; i < PREFIX_COUNT; i++) {
        const Prefix *prefix = &page->visit->prefixes->items[i];
        const char *use = page_format(page, "(?<![\\w:])%s:", prefix->name.data).data;
        const char *declaration = page_format(page, "PREFIX %s:", prefix->name.data).data;
        if (g_regex_match_simple(use, query, 0, 0) && !strstr(query, declaration))
            g_string_append_printf(lines, "PREFIX %s: <%s>\n", prefix->name.data, prefix->iri.data);
    }
    const char *body = query;
    while (*body == '#' && strchr(body, '\n'))
        body = strchr(body, '\n') + 1;
    return page_format(page, "%.*s%s%s", (int)(body - query), query, lines->str, body);
}

static Text open_example(Page *page, Text example)
{
    g_autoptr(GString) query = g_string_new(example.data);
    g_string_replace(query, DEFAULT_BASE, page_setting(page, SETTING_BASE).data, 0);
    return with_prefixes(page, query->str);
}

static Text read_query(Page *page)
{
    Text query = page_parameter(page, "query");
    Text example =
        resource_text(page_format(page, EXAMPLES "/%s.rq", page_parameter(page, "example").data).data);
    if (query.length || example.length)
        view_set(page->view, "is_chosen", TEXT("yes"));
    if (query.length || (example.length && !needs_of(example).length))
        view_set(page->view, "runs_at_once", TEXT("yes"));
    return query.length ? query : example.length ? open_example(page, example) : TEXT(FIRST_QUERY);
}

typedef struct {
    Page *page;
    size_t column_count, row_count;
} Results;

static bool add_row(void *context, const Term *terms, GError **error)
{
    Results *results = context;
    Page *page = results->page;
    if (results->row_count++ == MAX_ROWS)
        return fail(error, ERROR_LIMIT, "Only the first %d rows are shown. The downloads have all.",
                    MAX_ROWS);
    View *row = view_append(page->view, "rows");
    for (size_t i = 0; i < results->column_count; i++) {
        Term term = terms[i].kind == TERM_NONE ? terms[i] : term_copy(page->arena, &terms[i]);
        view_append_link(row, "cells", link_to_term(page, &term));
    }
    return true;
}

static bool add_triple(void *context, const Quad *quad, GError **error)
{
    return add_row(context, (Term[]){quad->subject, quad->predicate, quad->object}, error);
}

static void add_column(Results *results, const char *name)
{
    Page *page = results->page;
    view_set(view_append(page->view, "columns"), "name", arena_copy(page->arena, text_of(name)));
    results->column_count++;
}

static bool add_results(Page *page, const Query *query, GError **error)
{
    Txn *txn = page->visit->txn;
    RunOptions options = visit_run_options(page->visit);
    options.search = page->visit->site->search;
    Results results = {.page = page};
    view_set(page->view, "has_run", TEXT("yes"));
    if (query->form == QUERY_SELECT) {
        Variables projection = query->root->select.projection;
        for (size_t i = 0; i < projection.count; i++)
            add_column(&results, query->variable_names[projection.items[i]]);
        return query_select(query, txn, &options, add_row, &results, error);
    }
    if (query->form == QUERY_ASK) {
        bool answer = false;
        add_column(&results, "answer");
        return query_ask(query, txn, &options, &answer, error) &&
               add_row(&results, (Term[]){term_string(answer ? TEXT("yes") : TEXT("no"))}, error);
    }
    add_column(&results, "subject");
    add_column(&results, "relation");
    add_column(&results, "object");
    return query_graph(query, txn, &options, add_triple, &results, error);
}

static void run_query(Page *page, Text text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Query) query =
        query_parse(text, &(ParseOptions){.address = page_setting(page, SETTING_BASE).data}, &error);
    if (!query || !add_results(page, query, &error))
        view_set(page->view, "problem", arena_copy(page->arena, text_of(error->message)));
}

bool handle_editor_page(Visit *visit, GError **error)
{
    g_auto(Page) page = page_open(visit);
    Text query = read_query(&page);
    view_set(page.view, "title", TEXT("Query"));
    view_set(page.view, "query", query);
    view_set(page.view, "has_editor",
             resource_text("web/static/yasgui/yasgui.min.js").data ? TEXT("yes") : TEXT(""));
    for (size_t i = 0; i < PREFIX_COUNT; i++) {
        View *prefix = view_append(page.view, "prefixes");
        view_set(prefix, "name", visit->prefixes->items[i].name);
        view_set(prefix, "iri", visit->prefixes->items[i].iri);
    }
    add_gallery(&page);
    if (page_parameter(&page, "run").length)
        run_query(&page, query);
    return page_send(&page, "editor", error);
}
