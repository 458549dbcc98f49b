#include "sparql/syntax/patterns.h"

#include "sparql/syntax/build.h"
#include "sparql/syntax/expressions.h"
#include "sparql/syntax/scope.h"
#include "sparql/syntax/select.h"
#include "sparql/syntax/terms.h"
#include "sparql/syntax/triples.h"

/* What has been read of a group. It stands for the join of `patterns` and `block`, then `assignments`. */
typedef struct {
    ScopeMark mark;
    List patterns;
    TripleBlock block;
    List assignments;
    List conditions; /* they apply to the whole group, wherever they stand */
} Group;

/* Gives all but the conditions as one pattern, and leaves the group empty. */
static const Pattern *take_pattern(Parser *parser, Group *group)
{
    triple_block_flush(parser, &group->block);
    const Pattern *pattern = build_extend(parser, build_join(parser, &group->patterns), &group->assignments);
    group->patterns.count = 0;
    group->assignments = (List){0};
    return pattern;
}

/* Ends a run of BINDs, so that the group can be joined with more. */
static void close_assignments(Parser *parser, Group *group)
{
    if (group->assignments.count)
        list_add(parser, &group->patterns, const Pattern *, take_pattern(parser, group));
}

static void join(Parser *parser, Group *group, const Pattern *pattern)
{
    close_assignments(parser, group);
    triple_block_flush(parser, &group->block);
    list_add(parser, &group->patterns, const Pattern *, pattern);
}

/* ---- VALUES ---- */

static void parse_data_value(Parser *parser, List *terms)
{
    list_add(parser, terms, Term, parser_accept_word(parser, "UNDEF") ? (Term){0} : parse_constant(parser));
}

static void parse_data_row(Parser *parser, List *terms, size_t width)
{
    const char *place = parser->token.start;
    const size_t start = terms->count;
    parser_expect(parser, '(');
    while (!parser_accept(parser, ')') && !parser->error)
        parse_data_value(parser, terms);
    if (terms->count - start != width)
        parser_fail(parser, ERROR_SYNTAX, place, "each row needs one value for each variable: %zu, not %zu",
                    width, terms->count - start);
}

const Pattern *parse_values(Parser *parser)
{
    const ScopeMark mark = scope_mark(parser);
    const bool bracketed = parser_accept(parser, '(');
    while (!parser->error && (bracketed ? !parser_accept(parser, ')') : scope_mark(parser) == mark)) {
        const char *place = parser->token.start;
        scope_assign(parser, mark, parse_variable(parser), place);
    }

    Pattern *pattern = build_pattern(parser, PATTERN_VALUES, 0, NULL);
    pattern->values.variables = scope_list(parser, mark);
    List terms = {0};
    parser_expect(parser, '{');
    for (; !parser_accept(parser, '}') && !parser->error; pattern->values.row_count++) {
        if (bracketed)
            parse_data_row(parser, &terms, pattern->values.variables.count);
        else
            parse_data_value(parser, &terms);
    }
    pattern->values.terms = terms.items;
    build_count_patterns(parser, 1);
    return pattern;
}

/* ---- The elements of a group, each after its keyword ---- */

static const Pattern *parse_unfiltered_group(Parser *parser, List *conditions);

static void parse_union(Parser *parser, Group *group)
{
    List branches = {0};
    do
        list_add(parser, &branches, const Pattern *, parse_group(parser));
    while (parser_accept_word(parser, "UNION"));
    join(parser, group,
         branches.count == 1 ? list_at(&branches, const Pattern *, 0)
                             : build_pattern(parser, PATTERN_UNION, branches.count, branches.items));
}

static void parse_optional(Parser *parser, Group *group)
{
    List conditions = {0};
    const Pattern *left = take_pattern(parser, group);
    const Pattern *right = parse_unfiltered_group(parser, &conditions);
    Pattern *pattern = build_pattern(parser, PATTERN_LEFT_JOIN, 2, (const Pattern *[]){left, right});
    pattern->condition = build_logic(parser, EXPRESSION_AND, &conditions);
    if (pattern->condition)
        build_attach(parser, pattern, pattern->condition);
    join(parser, group, pattern);
}

static void parse_minus(Parser *parser, Group *group)
{
    const ScopeMark mark = scope_mark(parser);
    const Pattern *left = take_pattern(parser, group);
    const Pattern *right = parse_group(parser);
    scope_cut(parser, mark);
    join(parser, group, build_pattern(parser, PATTERN_MINUS, 2, (const Pattern *[]){left, right}));
}

static void parse_graph(Parser *parser, Group *group)
{
    Slot graph = parse_variable_or_iri(parser);
    if (slot_is_variable(&graph))
        scope_bind(parser, graph.variable);
    Pattern *pattern = build_pattern(parser, PATTERN_GRAPH, 1, (const Pattern *[]){parse_group(parser)});
    pattern->graph = graph;
    join(parser, group, pattern);
}

static void parse_service(Parser *parser, Group *group)
{
    const bool silent = parser_accept_word(parser, "SILENT");
    const Slot endpoint = parse_variable_or_iri(parser);
    const ScopeMark mark = scope_mark(parser);
    const char *start = parser->token.start;
    Pattern *pattern = build_pattern(parser, PATTERN_SERVICE, 1, (const Pattern *[]){parse_group(parser)});
    pattern->service.silent = silent;
    pattern->service.endpoint = endpoint;
    pattern->service.variables = scope_list(parser, mark);
    pattern->service.source = parser_text_since(parser, start);
    pattern->service.prologue = prologue_for(parser, pattern->service.source);
    join(parser, group, pattern);
}

static void parse_filter(Parser *parser, Group *group)
{
    list_add(parser, &group->conditions, const Expression *, parse_constraint(parser));
}

static void parse_bind(Parser *parser, Group *group)
{
    parser_expect(parser, '(');
    const Expression *expression = parse_expression(parser);
    parser_expect_word(parser, "AS");
    const char *place = parser->token.start;
    const Variable variable = parse_variable(parser);
    scope_assign(parser, group->mark, variable, place);
    parser_expect(parser, ')');
    list_add(parser, &group->assignments, Assignment, {variable, expression});
}

static void parse_inline_values(Parser *parser, Group *group)
{
    join(parser, group, parse_values(parser));
}

static const struct {
    const char *keyword;
    void (*parse)(Parser *parser, Group *group);
} elements[] = {
    {"OPTIONAL", parse_optional}, {"MINUS", parse_minus}, {"GRAPH", parse_graph},
    {"SERVICE", parse_service},   {"BIND", parse_bind},   {"VALUES", parse_inline_values},
};

static void parse_element(Parser *parser, Group *group)
{
    if (parser_accept_word(parser, "FILTER")) {
        parse_filter(parser, group);
        return;
    }
    /* Any other element ends the basic graph pattern. */
    group->block.number = ++parser->block_count;
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++)
        if (parser_accept_word(parser, elements[i].keyword)) {
            elements[i].parse(parser, group);
            return;
        }
    if (parser_at(parser, '{'))
        parse_union(parser, group);
    else
        parser_expected(parser, "a pattern or '}'");
}

/* ---- Groups ---- */

static const Pattern *parse_elements(Parser *parser, List *conditions)
{
    Group group = {.mark = scope_mark(parser)};
    group.block = (TripleBlock){
        .blanks = BLANKS_AS_VARIABLES, .number = ++parser->block_count, .patterns = &group.patterns};
    while (!parser_at(parser, '}') && !parser->error) {
        if (parser_at_triples(parser)) {
            close_assignments(parser, &group);
            parse_triples(parser, &group.block);
        } else {
            parse_element(parser, &group);
            parser_accept(parser, '.');
        }
    }
    *conditions = group.conditions;
    return take_pattern(parser, &group);
}

static const Pattern *parse_unfiltered_group(Parser *parser, List *conditions)
{
    parser_expect(parser, '{');
    build_count_patterns(parser, 1);
    const Pattern *pattern =
        parser_accept_word(parser, "SELECT") ? parse_subquery(parser) : parse_elements(parser, conditions);
    parser_expect(parser, '}');
    return pattern;
}

const Pattern *parse_group(Parser *parser)
{
    List conditions = {0};
    const Pattern *pattern = parse_unfiltered_group(parser, &conditions);
    return build_filter(parser, pattern, &conditions);
}
