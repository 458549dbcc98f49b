/* The operations of an update request. */
#include "sparql/syntax/build.h"
#include "sparql/syntax/patterns.h"
#include "sparql/syntax/scope.h"
#include "sparql/syntax/select.h"
#include "sparql/syntax/terms.h"
#include "sparql/syntax/triples.h"

/* ---- Templates and data ---- */

/* Adds the triples that come next to `templates`, a List of GraphTemplate. */
static void parse_graph_template(Parser *parser, TripleBlock *block, const Slot *graph, List *templates)
{
    parse_triples(parser, block);
    if (block->triples.count)
        list_add(parser, templates, GraphTemplate, {graph, block->triples.count, block->triples.items});
    block->triples = (List){0};
}

static const Slot *parse_graph_name(Parser *parser, bool ground)
{
    Slot *graph = arena_new(&parser->arena, Slot, 1);
    *graph = ground ? (Slot){.term = parse_iri(parser)} : parse_variable_or_iri(parser);
    if (slot_is_variable(graph))
        scope_bind(parser, graph->variable);
    return graph;
}

static Template parse_quads(Parser *parser, BlankRule blanks, bool ground)
{
    TripleBlock block = {.blanks = blanks, .ground = ground, .number = ++parser->block_count};
    List templates = {0};
    parser_expect(parser, '{');
    parse_graph_template(parser, &block, NULL, &templates);
    while (parser_accept_word(parser, "GRAPH")) {
        const Slot *graph = parse_graph_name(parser, ground);
        parser_expect(parser, '{');
        parse_graph_template(parser, &block, graph, &templates);
        parser_expect(parser, '}');
        parser_accept(parser, '.');
        parse_graph_template(parser, &block, NULL, &templates);
    }
    parser_expect(parser, '}');
    return (Template){templates.count, templates.items};
}

/* ---- INSERT and DELETE ---- */

/* The templates were read first, so their variables have the first numbers, as Template needs. */
static void parse_where(Parser *parser, Operation *operation, Dataset dataset)
{
    const Variables projection = scope_list(parser, 0);
    const Pattern *pattern = parse_group(parser);
    if (operation->target.kind != TERM_NONE && !dataset.given) {
        Pattern *graph = build_pattern(parser, PATTERN_GRAPH, 1, &pattern);
        graph->graph.term = operation->target;
        pattern = graph;
    }
    Query *query = arena_new(&parser->arena, Query, 1);
    query->form = QUERY_SELECT;
    query->dataset = dataset;
    query->root = build_select(parser, pattern, projection);
    query_set_context(query, parser);
    operation->where = query;
}

/* What follows the word DELETE if `deletes`, else INSERT. */
static void parse_templates_and_where(Parser *parser, Operation *operation, bool deletes)
{
    if (deletes)
        operation->deleted = parse_quads(parser, BLANKS_REFUSED, false);
    if (!deletes || parser_accept_word(parser, "INSERT"))
        operation->inserted = parse_quads(parser, BLANKS_IN_TEMPLATE, false);
    const Dataset dataset = parse_dataset(parser, "USING");
    parser_expect_word(parser, "WHERE");
    parse_where(parser, operation, dataset);
}

static void parse_insert(Parser *parser, Operation *operation)
{
    if (parser_accept_word(parser, "DATA"))
        operation->inserted = parse_quads(parser, BLANKS_IN_DATA, true);
    else
        parse_templates_and_where(parser, operation, false);
}

static void parse_delete(Parser *parser, Operation *operation)
{
    if (parser_accept_word(parser, "DATA")) {
        operation->deleted = parse_quads(parser, BLANKS_REFUSED, true);
    } else if (parser_accept_word(parser, "WHERE")) {
        /* The same text is the template and the pattern. */
        const Token start = parser->token;
        operation->deleted = parse_quads(parser, BLANKS_REFUSED, false);
        parser_rewind(parser, &start);
        parse_where(parser, operation, (Dataset){0});
    } else {
        parse_templates_and_where(parser, operation, true);
    }
}

static void parse_with(Parser *parser, Operation *operation)
{
    operation->target = parse_iri(parser);
    const bool deletes = parser_accept_word(parser, "DELETE");
    if (!deletes && !parser_accept_word(parser, "INSERT"))
        parser_expected(parser, "DELETE or INSERT");
    parse_templates_and_where(parser, operation, deletes);
}

/* ---- Whole graphs ---- */

static void parse_target_graph(Parser *parser, Operation *operation)
{
    parser_expect_word(parser, "GRAPH");
    operation->target = parse_iri(parser);
}

static void parse_load(Parser *parser, Operation *operation)
{
    operation->source = parse_iri(parser);
    if (parser_accept_word(parser, "INTO"))
        parse_target_graph(parser, operation);
}

static void parse_graph_choice(Parser *parser, Operation *operation)
{
    if (parser_accept_word(parser, "NAMED"))
        operation->choice = GRAPHS_NAMED;
    else if (parser_accept_word(parser, "ALL"))
        operation->choice = GRAPHS_ALL;
    else if (parser_at_word(parser, "GRAPH"))
        parse_target_graph(parser, operation);
    else if (!parser_accept_word(parser, "DEFAULT"))
        parser_expected(parser, "GRAPH, DEFAULT, NAMED or ALL");
}

static Term parse_graph_or_default(Parser *parser)
{
    if (parser_accept_word(parser, "DEFAULT"))
        return (Term){0};
    parser_accept_word(parser, "GRAPH");
    return parse_iri(parser);
}

static void parse_transfer(Parser *parser, Operation *operation)
{
    operation->source = parse_graph_or_default(parser);
    parser_expect_word(parser, "TO");
    operation->target = parse_graph_or_default(parser);
}

/* ---- Requests ---- */

static const struct {
    const char *keyword;
    OperationKind kind;
    void (*parse)(Parser *parser, Operation *operation);
} forms[] = {
    {"INSERT", OPERATION_MODIFY, parse_insert},       {"DELETE", OPERATION_MODIFY, parse_delete},
    {"WITH", OPERATION_MODIFY, parse_with},           {"LOAD", OPERATION_LOAD, parse_load},
    {"CLEAR", OPERATION_CLEAR, parse_graph_choice},   {"DROP", OPERATION_DROP, parse_graph_choice},
    {"CREATE", OPERATION_CREATE, parse_target_graph}, {"ADD", OPERATION_ADD, parse_transfer},
    {"MOVE", OPERATION_MOVE, parse_transfer},         {"COPY", OPERATION_COPY, parse_transfer},
};

static Operation parse_operation(Parser *parser)
{
    Operation operation = {0};
    scope_reset(parser);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (parser_accept_word(parser, forms[i].keyword)) {
            operation.kind = forms[i].kind;
            operation.silent = operation.kind != OPERATION_MODIFY && parser_accept_word(parser, "SILENT");
            forms[i].parse(parser, &operation);
            return operation;
        }
    parser_expected(parser, "an update, such as INSERT, DELETE, LOAD or DROP");
    return operation;
}

static void parse_request(Parser *parser, Update *update)
{
    List operations = {0};
    do {
        parse_prologue(parser);
        if (!parser_at(parser, TOKEN_END))
            list_add(parser, &operations, Operation, parse_operation(parser));
    } while (parser_accept(parser, ';'));
    if (!parser_at(parser, TOKEN_END))
        parser_expected(parser, "';' or the end of the text");
    update->operation_count = operations.count;
    update->operations = operations.items;
}

Update *update_parse(Text text, const ParseOptions *options, GError **error)
{
    Parser parser;
    parser_start(&parser, text, options, SIZE_MAX);
    g_autoptr(Update) update = g_new0(Update, 1);
    parse_request(&parser, update);
    return parser_finish(&parser, &update->arena, error) ? g_steal_pointer(&update) : NULL;
}

void update_free(Update *update)
{
    if (update)
        arena_clear(&update->arena);
    g_free(update);
}
