#include "server/pages/results.h"

#include "kb/merged.h"
#include "rdf/escape.h"
#include "rdf/iri.h"
#include "search/search.h"
#include "search/words.h"
#include "server/pages/link.h"
#include "server/pages/pages.h"
#include "server/pages/summary.h"

#include <inttypes.h>

enum { SUGGESTIONS = 10, SHOWN_CLASSES = 3, MAX_QUERY_CHARACTERS = 300, STEM_CHARACTERS = 4 };

/* Relations are not indexed; so many of the most used are gone through. */
enum { SEARCHED_RELATIONS = 30000 };

typedef struct {
    TermId id;
    Link link;
    Text matched; /* another name than the one shown, or empty */
    Text detail;
    uint64_t count; /* of its links, or of a relation's statements */
} Result;

static Text describe_classes(Page *page, TermId id)
{
    Row rows[SHOWN_CLASSES];
    size_t count =
        reading_rows(&page->reading, select_two(ORDER_SPO, id, page->class_relation), 0, SHOWN_CLASSES, rows);
    Text text = TEXT("");
    for (size_t i = 0; i < count; i++) {
        Text class = link_to(page, rows[i].at[2], AS_CLASS).text;
        text = page_format(page, "%s%s%.*s", text.data, i ? ", " : "", TEXT_ARGS(class));
    }
    return text;
}

static Result describe_hit(Page *page, const SearchHit *hit)
{
    Result result = {hit->entity, link_to(page, hit->entity, AS_ENTITY), .count = hit->links,
                     .detail = describe_classes(page, hit->entity)};
    if (!result.detail.length &&
        reading_first(&page->reading, select_two(ORDER_OPS, hit->entity, page->class_relation))) {
        result.link = link_to(page, hit->entity, AS_CLASS);
        result.detail = TEXT("class");
    }
    Term name = page_term(page, hit->name);
    if (term_is_literal(&name) && name.text.length < MAX_QUERY_CHARACTERS / 2 &&
        !text_equal(name.text, result.link.text))
        result.matched = name.text;
    return result;
}

/* The record of merges labels old names, which their successors stand for. */
static void read_searched_graphs(Page *page)
{
    page_read_all_graphs(page);
    Term merges =
        term_iri(page_format(page, "%s" MERGES_GRAPH, page->visit->prefixes->items[PREFIX_GPTKBP].iri.data));
    TermId id = txn_id(page->visit->txn, &merges);
    GArray *graphs = page->reading.graphs;
    for (guint i = graphs->len - 1; i > 0; i--)
        if (g_array_index(graphs, TermId, i) == id)
            g_array_remove_index(graphs, i);
}

/* Fills `results` with those from `offset` on. Gives how many there are, counting up to `limit`. */
static size_t find_entities(Page *page, Text query, size_t offset, size_t limit, GArray *results)
{
    read_searched_graphs(page);
    g_autoptr(GArray) hits = search_find(page->visit->site->search, &page->reading, query, limit);
    for (size_t i = offset; i < MIN(hits->len, offset + PAGE_ITEMS); i++) {
        Result result = describe_hit(page, &g_array_index(hits, SearchHit, i));
        g_array_append_val(results, result);
    }
    return hits->len;
}

/* "birthDate" is found by "birthd", and by "date". */
static void fold_relation(GString *words, GString *spelled, Text name)
{
    g_string_append_c(g_string_append_len(g_string_truncate(spelled, 0), name.data, (gssize)name.length),
                      ' ');
    for (size_t i = 0; i < name.length; i++) {
        if (g_ascii_isupper(name.data[i]))
            g_string_append_c(spelled, ' ');
        g_string_append_c(spelled, name.data[i]);
    }
    words_fold(words, (Text){spelled->str, spelled->len});
}

static void find_relations(Page *page, Text query, GArray *results)
{
    g_autoptr(GArray) relations = summary_relations(page);
    g_autoptr(GString) wanted = g_string_new(NULL);
    g_autoptr(GString) words = g_string_new(NULL);
    g_autoptr(GString) spelled = g_string_new(NULL);
    words_fold(wanted, query);
    for (guint i = 0; i < MIN(relations->len, SEARCHED_RELATIONS) && results->len < SUGGESTIONS; i++) {
        const Tally *tally = &g_array_index(relations, Tally, i);
        fold_relation(words, spelled, iri_local_name(page_term(page, tally->id).text));
        if (!words_match(words, wanted))
            continue;
        Result result = {tally->id, link_to(page, tally->id, AS_RELATION), .detail = TEXT("relation"),
                         .count = tally->count};
        g_array_append_val(results, result);
    }
}

static void add_results(Page *page, const char *name, const GArray *results)
{
    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        View *view = view_append_link(page->view, name, result->link);
        view_set(view, "matched", result->matched);
        view_set(view, "detail", result->detail);
        view_set_count(view, "count", result->count);
    }
}

static GArray *results_new(void)
{
    return g_array_new(false, false, sizeof(Result));
}

static Text read_query(Page *page, Text typed)
{
    Text query = page_shorten(page, typed, MAX_QUERY_CHARACTERS);
    view_set(page->view, "q", query);
    return query;
}

bool handle_search_page(Visit *visit, GError **error)
{
    g_auto(Page) page = page_open(visit);
    Text query = read_query(&page, page_parameter(&page, "q"));
    view_set(page.view, "title", TEXT("Search"));
    g_autoptr(GArray) entities = results_new();
    g_autoptr(GArray) relations = results_new();
    size_t offset = page_offset(&page);
    if (query.length && !offset)
        find_relations(&page, query, relations);
    size_t count = query.length ? find_entities(&page, query, offset, offset + PAGE_ITEMS + 1, entities) : 0;
    add_results(&page, "results", entities);
    add_results(&page, "relations", relations);
    view_set(page.view, "has_relations", relations->len ? TEXT("yes") : TEXT(""));
    view_set(page.view, "is_open_ended", TEXT("yes"));
    g_autofree char *escaped = g_uri_escape_string(query.data, NULL, false);
    page_add_pager(&page, page_format(&page, "search?q=%s", escaped), count);
    return page_send(&page, "search", error);
}

static void write_suggestion(Page *page, Output *output, const Result *result)
{
    const struct {
        const char *opening;
        Text value;
    } fields[] = {{"{\"iri\":", page_term(page, result->id).text},
                  {",\"label\":", result->link.text},
                  {",\"matched\":", result->matched},
                  {",\"detail\":", result->detail},
                  {",\"page\":", result->link.address}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        output_string(output, fields[i].opening);
        output_json_string(output, fields[i].value);
    }
    output_format(output, ",\"count\":%" PRIu64 "}", result->count);
}

bool handle_suggestions(Visit *visit, GError **error)
{
    g_auto(Page) page = page_open(visit);
    Text query = read_query(&page, page_parameter(&page, "q"));
    g_autoptr(GArray) results = results_new();
    if (text_equal(page_parameter(&page, "kind"), TEXT("relation")))
        find_relations(&page, query, results);
    else
        find_entities(&page, query, 0, SUGGESTIONS, results);
    Output *output = response_body(visit->response, "application/json");
    output_char(output, '[');
    for (guint i = 0; i < results->len; i++) {
        output_string(output, i ? ",\n" : "");
        write_suggestion(&page, output, &g_array_index(results, Result, i));
    }
    output_string(output, "]\n");
    return txn_check(visit->txn, error);
}

/* The first letters of the first `word_count` words, which a misspelling mostly leaves alone. */
static Text stems_of(Page *page, Text name, size_t word_count)
{
    g_autoptr(GString) words = g_string_new(NULL);
    words_fold(words, name);
    g_auto(GStrv) split = g_strsplit(words->str, " ", -1);
    Text stems = TEXT("");
    for (size_t i = 0; split[i] && i <= word_count; i++) {
        g_autofree char *stem =
            g_utf8_substring(split[i], 0, MIN(g_utf8_strlen(split[i], -1), STEM_CHARACTERS));
        stems = page_format(page, "%s %s", stems.data, stem);
    }
    return stems;
}

bool results_send_unknown(Page *page, PageKind kind, GError **error)
{
    static const char *const nouns[] = {
        [AS_ENTITY] = "entity", [AS_CLASS] = "class", [AS_RELATION] = "relation"};
    Text name = read_query(page, address_label(page));
    const Text queries[] = {name, stems_of(page, name, SIZE_MAX), stems_of(page, name, 1)};
    g_autoptr(GArray) results = results_new();
    for (size_t i = 0; i < G_N_ELEMENTS(queries) && !results->len; i++)
        if (kind == AS_RELATION)
            find_relations(page, queries[i], results);
        else
            find_entities(page, queries[i], 0, SUGGESTIONS, results);
    add_results(page, "results", results);
    view_set(page->view, "title", name);
    view_set(page->view, "noun", text_of(nouns[kind]));
    view_set(page->view, "has_results", results->len ? TEXT("yes") : TEXT(""));
    response_set_status(page->visit->response, STATUS_NOT_FOUND);
    return page_send(page, "unknown", error);
}
