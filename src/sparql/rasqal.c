#include "sparql/rasqal.h"

#include "rdf/raptor.h"
#include "redland/model.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(librdf_uri, librdf_free_uri)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(librdf_node, librdf_free_node)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(librdf_query, librdf_free_query)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(librdf_query_results, librdf_free_query_results)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(librdf_stream, librdf_free_stream)

typedef struct {
    Query *query;
    GArray *terms; /* row by row */
    size_t row_count;
} Answer;

/* Declares the usual prefixes on the first line. Rasqal takes neither one twice nor a BASE after them. */
static char *with_prefixes(const char *text, const Prefixes *prefixes)
{
    GString *whole = g_string_new(NULL);
    for (size_t i = 0; i < PREFIX_COUNT; i++) {
        const Prefix *prefix = &prefixes->items[i];
        g_autofree char *declared = g_strdup_printf("(?i:BASE)\\s*<|(?i:PREFIX)\\s+%s:", prefix->name.data);
        if (!g_regex_match_simple(declared, text, G_REGEX_RAW, 0))
            g_string_append_printf(whole, "PREFIX %s: <%s> ", prefix->name.data, prefix->iri.data);
    }
    return g_string_free(g_string_append(whole, text), false);
}

static void add_term(Answer *answer, librdf_node *node)
{
    const Term view = term_of_raptor(node);
    const Term term = term_copy(&answer->query->arena, &view);
    g_array_append_val(answer->terms, term);
}

static void read_solutions(Answer *answer, librdf_query_results *results)
{
    Query *query = answer->query;
    const int count = MAX(0, librdf_query_results_get_bindings_count(results));
    const char **names = arena_new(&query->arena, const char *, (size_t)count);
    for (int i = 0; i < count; i++)
        names[i] = arena_copy(&query->arena, text_of(librdf_query_results_get_binding_name(results, i))).data;
    query->form = QUERY_SELECT;
    query->variable_count = (size_t)count;
    query->variable_names = names;
    for (; !librdf_query_results_finished(results); librdf_query_results_next(results), answer->row_count++)
        for (int i = 0; i < count; i++) {
            g_autoptr(librdf_node) node = librdf_query_results_get_binding_value(results, i);
            add_term(answer, node);
        }
}

static void read_graph(Answer *answer, librdf_query_results *results)
{
    static const char *const names[] = {"subject", "predicate", "object"};
    static const TriplePattern template = {{.variable = 0}, {.variable = 1}, {.variable = 2}};
    Query *query = answer->query;
    query->form = QUERY_CONSTRUCT;
    query->variable_count = G_N_ELEMENTS(names);
    query->variable_names = names;
    query->template_count = 1;
    query->template = &template;
    g_autoptr(librdf_stream) stream = librdf_query_results_as_stream(results);
    for (; stream && !librdf_stream_end(stream); librdf_stream_next(stream), answer->row_count++) {
        librdf_statement *statement = librdf_stream_get_object(stream);
        add_term(answer, librdf_statement_get_subject(statement));
        add_term(answer, librdf_statement_get_predicate(statement));
        add_term(answer, librdf_statement_get_object(statement));
    }
}

/* Selects all the variables from a VALUES block of the rows. */
static const Pattern *select_rows(const Answer *answer)
{
    Arena *arena = &answer->query->arena;
    const size_t count = answer->query->variable_count;
    Variable *variables = arena_new(arena, Variable, count);
    for (size_t i = 0; i < count; i++)
        variables[i] = (Variable)i;
    Term *terms = arena_new(arena, Term, answer->terms->len);
    for (size_t i = 0; i < answer->terms->len; i++)
        terms[i] = g_array_index(answer->terms, Term, i);

    Pattern *values = arena_new(arena, Pattern, 1);
    *values = (Pattern){.kind = PATTERN_VALUES, .values = {{count, variables}, answer->row_count, terms}};
    const Pattern **children = arena_new(arena, const Pattern *, 1);
    children[0] = values;
    Pattern *select = arena_new(arena, Pattern, 1);
    *select = (Pattern){PATTERN_SELECT, 1, children,
                        .select = {.projection = {count, variables}, .limit = NO_LIMIT}};
    return select;
}

static Query *read_answer(librdf_query_results *results)
{
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(Term));
    Answer answer = {.query = g_new0(Query, 1), .terms = terms};
    if (librdf_query_results_is_boolean(results)) {
        answer.query->form = QUERY_ASK;
        answer.row_count = librdf_query_results_get_boolean(results) > 0;
    } else if (librdf_query_results_is_graph(results)) {
        read_graph(&answer, results);
    } else {
        read_solutions(&answer, results);
    }
    answer.query->root = select_rows(&answer);
    return answer.query;
}

Query *answer_with_rasqal(const char *kb_path, const char *text, const char *base, const Prefixes *prefixes,
                          GError **error)
{
    g_autoptr(librdf_model) model = redland_open(kb_path, STORE_EXISTING, error);
    if (!model)
        return NULL;
    g_autofree char *whole = with_prefixes(text, prefixes);
    g_autoptr(librdf_uri) base_uri = librdf_new_uri(redland_world(), (const unsigned char *)base);
    g_autoptr(librdf_query) query =
        librdf_new_query(redland_world(), "sparql11-query", NULL, (const unsigned char *)whole, base_uri);
    g_autoptr(librdf_query_results) results = query ? librdf_model_query_execute(model, query) : NULL;
    if (results)
        return read_answer(results);
    redland_fail(error);
    g_prefix_error(error, "Rasqal cannot run this query: ");
    return NULL;
}
