/* The four forms of a query. */
#include "sparql/syntax/scope.h"
#include "sparql/syntax/select.h"
#include "sparql/syntax/terms.h"
#include "sparql/syntax/triples.h"

static void parse_template(Parser *parser, Query *query, Selection *selection)
{
    const ScopeMark mark = scope_mark(parser);
    TripleBlock block = {.blanks = BLANKS_IN_TEMPLATE};
    parser_expect(parser, '{');
    parse_triples(parser, &block);
    parser_expect(parser, '}');
    query->template_count = block.triples.count;
    query->template = block.triples.items;
    selection->projection = scope_list(parser, mark);
    scope_cut(parser, mark);
}

static void parse_construct(Parser *parser, Query *query, Selection *selection)
{
    const bool has_template = parser_at(parser, '{');
    if (has_template)
        parse_template(parser, query, selection);
    query->dataset = parse_dataset(parser, "FROM");
    if (!has_template) {
        /* In CONSTRUCT WHERE, the same text is the template and the pattern. */
        parser_expect_word(parser, "WHERE");
        const Token start = parser->token;
        parse_template(parser, query, selection);
        parser_rewind(parser, &start);
    }
}

static void parse_described(Parser *parser, Query *query, Selection *selection)
{
    const char *place = parser->token.start;
    if (parser_accept(parser, '*')) {
        selection->star = place;
        return;
    }
    List iris = {0};
    List variables = {0};
    do {
        Slot slot = parse_variable_or_iri(parser);
        if (slot_is_variable(&slot))
            list_add(parser, &variables, Variable, slot.variable);
        else
            list_add(parser, &iris, Term, slot.term);
    } while (parser_at(parser, TOKEN_VARIABLE) || parser_at_iri(parser));
    query->described_count = iris.count;
    query->described = iris.items;
    selection->projection = (Variables){variables.count, variables.items};
}

static void parse_query(Parser *parser, Query *query)
{
    Selection selection = {0};
    parse_prologue(parser);
    if (parser_accept_word(parser, "SELECT")) {
        query->form = QUERY_SELECT;
        parse_select_clause(parser, &selection);
    } else if (parser_accept_word(parser, "CONSTRUCT")) {
        query->form = QUERY_CONSTRUCT;
        parse_construct(parser, query, &selection);
    } else if (parser_accept_word(parser, "DESCRIBE")) {
        query->form = QUERY_DESCRIBE;
        parse_described(parser, query, &selection);
    } else if (parser_accept_word(parser, "ASK")) {
        query->form = QUERY_ASK;
    } else {
        parser_expected(parser, "SELECT, ASK, CONSTRUCT or DESCRIBE");
    }
    if (query->form != QUERY_CONSTRUCT)
        query->dataset = parse_dataset(parser, "FROM");
    const bool has_where =
        query->form != QUERY_DESCRIBE || parser_at_word(parser, "WHERE") || parser_at(parser, '{');
    query->root = parse_selected(parser, &selection, has_where);
    query_set_context(query, parser);
}

Query *query_parse(Text text, const ParseOptions *options, GError **error)
{
    Parser parser;
    parser_start(&parser, text, options, SPARQL_MAX_QUERY_BYTES);
    g_autoptr(Query) query = g_new0(Query, 1);
    parse_query(&parser, query);
    return parser_finish(&parser, &query->arena, error) ? g_steal_pointer(&query) : NULL;
}

void query_free(Query *query)
{
    if (query)
        arena_clear(&query->arena);
    g_free(query);
}
