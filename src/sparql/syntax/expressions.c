#include "sparql/syntax/expressions.h"

#include "sparql/evaluator.h"
#include "sparql/functions/functions.h"
#include "sparql/syntax/build.h"
#include "sparql/syntax/patterns.h"
#include "sparql/syntax/scope.h"
#include "sparql/syntax/terms.h"

static const char *const aggregate_names[] = {
    [AGGREGATE_COUNT] = "COUNT",
    [AGGREGATE_SUM] = "SUM",
    [AGGREGATE_AVG] = "AVG",
    [AGGREGATE_MIN] = "MIN",
    [AGGREGATE_MAX] = "MAX",
    [AGGREGATE_SAMPLE] = "SAMPLE",
    [AGGREGATE_GROUP_CONCAT] = "GROUP_CONCAT",
};

static const struct {
    int token;
    ExpressionKind kind;
} comparisons[] = {
    {'=', EXPRESSION_EQUAL},   {TOKEN_NOT_EQUAL, EXPRESSION_NOT_EQUAL},
    {'<', EXPRESSION_LESS},    {TOKEN_LESS_OR_EQUAL, EXPRESSION_LESS_OR_EQUAL},
    {'>', EXPRESSION_GREATER}, {TOKEN_GREATER_OR_EQUAL, EXPRESSION_GREATER_OR_EQUAL},
};

static const Expression *negate(Parser *parser, const Expression *operand)
{
    return build_expression(parser, EXPRESSION_NOT, 1, &operand);
}

static const Expression *operate(Parser *parser, char sign, size_t count, const Expression *const *operands)
{
    Expression *call = build_expression(parser, EXPRESSION_CALL, count, operands);
    call->function = function_find_operator(sign, count);
    return call;
}

static const Expression *parse_bracketed(Parser *parser)
{
    parser_expect(parser, '(');
    const Expression *expression = parse_expression(parser);
    parser_expect(parser, ')');
    return expression;
}

static void parse_list(Parser *parser, List *expressions)
{
    parser_expect(parser, '(');
    if (!parser_at(parser, ')'))
        do
            list_add(parser, expressions, const Expression *, parse_expression(parser));
        while (parser_accept(parser, ','));
    parser_expect(parser, ')');
}

/* ---- Primaries ---- */

static const Expression *parse_mention(Parser *parser, ExpressionKind kind)
{
    const char *place = parser->token.start;
    Expression *expression = build_expression(parser, kind, 0, NULL);
    expression->variable = parse_variable(parser);
    if (parser->aggregation)
        list_add(parser, &parser->aggregation->mentions, Mention, {expression, place});
    return expression;
}

static const Expression *parse_bound(Parser *parser)
{
    parser_expect(parser, '(');
    const Expression *bound = parse_mention(parser, EXPRESSION_BOUND);
    parser_expect(parser, ')');
    return bound;
}

static const Expression *parse_exists(Parser *parser)
{
    const ScopeMark mark = scope_mark(parser);
    Aggregation *aggregation = g_steal_pointer(&parser->aggregation);
    Expression *exists = build_expression(parser, EXPRESSION_EXISTS, 0, NULL);
    parser_expect_word(parser, "EXISTS");
    exists->pattern = parse_group(parser);
    exists->variable = scope_new_hidden(parser);
    build_attach(parser, exists, exists->pattern);
    parser->aggregation = aggregation;
    scope_cut(parser, mark);
    return exists;
}

static void check_argument_count(Parser *parser, const Expression *call, const char *place)
{
    const char *name = function_name(call->function);
    size_t least = function_min_arguments(call->function);
    size_t most = function_max_arguments(call->function);
    if (call->argument_count >= least && call->argument_count <= most)
        return;
    if (least == most)
        parser_fail(parser, ERROR_SYNTAX, place, "%s takes %zu argument%s, not %zu", name, least,
                    least == 1 ? "" : "s", call->argument_count);
    else
        parser_fail(parser, ERROR_SYNTAX, place, "%s takes %zu or %zu arguments, not %zu", name, least, most,
                    call->argument_count);
}

static Expression *parse_call(Parser *parser, const Function *function, const char *place)
{
    List arguments = {0};
    parse_list(parser, &arguments);
    Expression *call = build_expression(parser, EXPRESSION_CALL, arguments.count, arguments.items);
    call->function = function;
    if (function) {
        check_argument_count(parser, call, place);
        parser->volatile_count += function_is_volatile(function);
    }
    return call;
}

static const Expression *parse_constant_or_call(Parser *parser)
{
    const char *place = parser->token.start;
    if (!parser_at_constant(parser))
        parser_expected(parser, "an expression");
    Term term = parse_constant(parser);
    Expression *expression = term.kind == TERM_IRI && parser_at(parser, '(')
                                 ? parse_call(parser, function_find_cast(term.text), place)
                                 : build_expression(parser, EXPRESSION_CONSTANT, 0, NULL);
    expression->term = term;
    return expression;
}

/* ---- Aggregates ---- */

/* The AggregateKind that the next token names, or -1. */
static int find_aggregate(const Parser *parser)
{
    for (size_t i = 0; i < G_N_ELEMENTS(aggregate_names); i++)
        if (parser_at_word(parser, aggregate_names[i]))
            return (int)i;
    return -1;
}

static Aggregate parse_aggregate_arguments(Parser *parser, AggregateKind kind)
{
    Aggregate aggregate = {.kind = kind, .separator = TEXT(" ")};
    parser_expect(parser, '(');
    aggregate.distinct = parser_accept_word(parser, "DISTINCT");
    if (kind != AGGREGATE_COUNT || !parser_accept(parser, '*'))
        aggregate.argument = parse_expression(parser);
    if (kind == AGGREGATE_GROUP_CONCAT && parser_accept(parser, ';')) {
        parser_expect_word(parser, "SEPARATOR");
        parser_expect(parser, '=');
        aggregate.separator = parse_quoted(parser);
    }
    parser_expect(parser, ')');
    return aggregate;
}

static const Expression *parse_aggregate(Parser *parser, AggregateKind kind)
{
    const char *place = parser->token.start;
    if (!parser->aggregation) {
        parser_fail(parser, ERROR_SYNTAX, place,
                    "%s can stand only in SELECT, HAVING or ORDER BY, and not inside another aggregate",
                    aggregate_names[kind]);
        return parse_constant_or_call(parser);
    }
    const size_t volatile_count = parser->volatile_count;
    Aggregation *aggregation = g_steal_pointer(&parser->aggregation);
    parser_advance(parser);
    Aggregate aggregate = parse_aggregate_arguments(parser, kind);
    parser->aggregation = aggregation;

    Text source = parser_text_since(parser, place);
    Expression *result = names_find(aggregation->written, source);
    if (result && parser->volatile_count == volatile_count)
        return result;
    result = build_expression(parser, EXPRESSION_VARIABLE, 0, NULL);
    result->variable = aggregate.result = scope_new_hidden(parser);
    list_add(parser, &aggregation->aggregates, Aggregate, aggregate);
    names_set(parser, &aggregation->written, source, result);
    return result;
}

static const Expression *parse_builtin(Parser *parser)
{
    const Token word = parser->token;
    if (parser_accept_word(parser, "BOUND"))
        return parse_bound(parser);
    if (parser_accept_word(parser, "NOT"))
        return negate(parser, parse_exists(parser));
    if (parser_at_word(parser, "EXISTS"))
        return parse_exists(parser);
    int aggregate = find_aggregate(parser);
    if (aggregate >= 0)
        return parse_aggregate(parser, (AggregateKind)aggregate);
    const Function *function = function_find_builtin(word.body);
    if (!function)
        return parse_constant_or_call(parser);
    parser_advance(parser);
    return parse_call(parser, function, word.start);
}

static const Expression *parse_primary(Parser *parser)
{
    switch (parser->token.kind) {
    case '(': return parse_bracketed(parser);
    case TOKEN_VARIABLE: return parse_mention(parser, EXPRESSION_VARIABLE);
    case TOKEN_WORD: return parse_builtin(parser);
    default: return parse_constant_or_call(parser);
    }
}

/* ---- Operators, from the tightest to the loosest ---- */

static const Expression *parse_unary(Parser *parser)
{
    const int sign = parser->token.kind;
    if (parser_accept(parser, '!'))
        return negate(parser, parse_primary(parser));
    if (parser_accept(parser, '+') || parser_accept(parser, '-'))
        return operate(parser, (char)sign, 1, (const Expression *[]){parse_primary(parser)});
    return parse_primary(parser);
}

static const Expression *parse_product(Parser *parser)
{
    const Expression *product = parse_unary(parser);
    for (;;) {
        const int sign = parser->token.kind;
        if (!parser_accept(parser, '*') && !parser_accept(parser, '/'))
            return product;
        product = operate(parser, (char)sign, 2, (const Expression *[]){product, parse_unary(parser)});
    }
}

static const Expression *parse_sum(Parser *parser)
{
    const Expression *sum = parse_product(parser);
    while (*parser->token.start == '+' || *parser->token.start == '-') {
        /* In "?a -1" the sign belongs to the number, which is then added. */
        char sign = parser_accept(parser, '-') ? '-' : '+';
        if (sign == '+')
            parser_accept(parser, '+');
        sum = operate(parser, sign, 2, (const Expression *[]){sum, parse_product(parser)});
    }
    return sum;
}

static const Expression *parse_in(Parser *parser, const Expression *sought)
{
    List operands = {0};
    list_add(parser, &operands, const Expression *, sought);
    parser_expect_word(parser, "IN");
    parse_list(parser, &operands);
    return build_expression(parser, EXPRESSION_IN, operands.count, operands.items);
}

static const Expression *parse_comparison(Parser *parser)
{
    const Expression *left = parse_sum(parser);
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++)
        if (parser_accept(parser, comparisons[i].token))
            return build_expression(parser, comparisons[i].kind, 2,
                                    (const Expression *[]){left, parse_sum(parser)});
    if (parser_accept_word(parser, "NOT"))
        return negate(parser, parse_in(parser, left));
    return parser_at_word(parser, "IN") ? parse_in(parser, left) : left;
}

static const Expression *parse_operands(Parser *parser, ExpressionKind kind, int separator,
                                        const Expression *(*parse_operand)(Parser *parser))
{
    const Expression *first = parse_operand(parser);
    if (!parser_at(parser, separator))
        return first;
    List operands = {0};
    list_add(parser, &operands, const Expression *, first);
    while (parser_accept(parser, separator))
        list_add(parser, &operands, const Expression *, parse_operand(parser));
    return build_logic(parser, kind, &operands);
}

static const Expression *parse_conjunction(Parser *parser)
{
    return parse_operands(parser, EXPRESSION_AND, TOKEN_AND, parse_comparison);
}

const Expression *parse_expression(Parser *parser)
{
    return parse_operands(parser, EXPRESSION_OR, TOKEN_OR, parse_conjunction);
}

bool parser_at_constraint(const Parser *parser)
{
    if (!parser_at(parser, TOKEN_WORD))
        return parser_at(parser, '(') || parser_at_iri(parser);
    return parser_at_word(parser, "BOUND") || parser_at_word(parser, "NOT") ||
           parser_at_word(parser, "EXISTS") || find_aggregate(parser) >= 0 ||
           function_find_builtin(parser->token.body);
}

const Expression *parse_constraint(Parser *parser)
{
    const bool named = parser_at_iri(parser);
    if (!parser_at_constraint(parser))
        parser_expected(parser, "'(' or a function");
    const Expression *expression = parse_primary(parser);
    if (named && expression->kind != EXPRESSION_CALL)
        parser_expected(parser, "'('");
    return expression;
}

const Expression *parse_key(Parser *parser)
{
    return parser_at(parser, TOKEN_VARIABLE) ? parse_primary(parser) : parse_constraint(parser);
}
