#include "sparql/syntax/build.h"

/* Stands before each node, and keeps it aligned. */
typedef struct {
    size_t depth, size;
} Measure;

static Measure *measure_of(const void *node)
{
    return (Measure *)node - 1;
}

void build_attach(Parser *parser, void *node, const void *part)
{
    Measure *measure = measure_of(node);
    measure->depth = MAX(measure->depth, measure_of(part)->depth + 1);
    measure->size = MIN(measure->size + measure_of(part)->size, SPARQL_MAX_PATTERNS + 1);
    if (measure->depth > SPARQL_MAX_DEPTH)
        parser_fail(parser, ERROR_LIMIT, parser->previous_end,
                    "more than %d operations are chained or nested here", SPARQL_MAX_DEPTH);
}

/* A zeroed node of `size` bytes, followed by a copy of the pointers to its children. */
static void *new_node(Parser *parser, size_t size, size_t child_count, const void *children)
{
    Measure *measure = arena_array(&parser->arena, 1, sizeof *measure + size + child_count * sizeof(void *));
    *measure = (Measure){.depth = 1, .size = 1};
    char *node = (char *)(measure + 1);
    if (child_count)
        memcpy(node + size, children, child_count * sizeof(void *));
    return node;
}

Pattern *build_pattern(Parser *parser, PatternKind kind, size_t child_count, const Pattern *const *children)
{
    Pattern *pattern = new_node(parser, sizeof *pattern, child_count, children);
    pattern->kind = kind;
    pattern->child_count = child_count;
    pattern->children = (const Pattern *const *)(pattern + 1);
    for (size_t i = 0; i < child_count; i++)
        build_attach(parser, pattern, children[i]);
    return pattern;
}

Expression *build_expression(Parser *parser, ExpressionKind kind, size_t argument_count,
                             const Expression *const *arguments)
{
    Expression *expression = new_node(parser, sizeof *expression, argument_count, arguments);
    expression->kind = kind;
    expression->argument_count = argument_count;
    expression->arguments = (const Expression *const *)(expression + 1);
    for (size_t i = 0; i < argument_count; i++)
        build_attach(parser, expression, arguments[i]);
    return expression;
}

Path *build_path(Parser *parser, PathKind kind, size_t part_count, const Path *const *parts)
{
    Path *path = new_node(parser, sizeof *path, part_count, parts);
    path->kind = kind;
    path->part_count = part_count;
    path->parts = (const Path *const *)(path + 1);
    for (size_t i = 0; i < part_count; i++)
        build_attach(parser, path, parts[i]);
    return path;
}

void build_count_patterns(Parser *parser, size_t count)
{
    parser->pattern_count += count;
    if (parser->pattern_count > SPARQL_MAX_PATTERNS)
        parser_fail(parser, ERROR_LIMIT, parser->previous_end,
                    "the query has more than %d groups, triple patterns and path steps", SPARQL_MAX_PATTERNS);
}

size_t build_path_size(const Path *path)
{
    return measure_of(path)->size;
}

const Pattern *build_join(Parser *parser, const List *patterns)
{
    if (patterns->count == 1)
        return list_at(patterns, const Pattern *, 0);
    return build_pattern(parser, patterns->count ? PATTERN_JOIN : PATTERN_TRIPLES, patterns->count,
                         patterns->items);
}

const Pattern *build_extend(Parser *parser, const Pattern *pattern, const List *assignments)
{
    if (!assignments->count)
        return pattern;
    Pattern *extend = build_pattern(parser, PATTERN_EXTEND, 1, &pattern);
    extend->extend.count = assignments->count;
    extend->extend.items = assignments->items;
    for (size_t i = 0; i < assignments->count; i++)
        build_attach(parser, extend, extend->extend.items[i].expression);
    return extend;
}

const Pattern *build_filter(Parser *parser, const Pattern *pattern, const List *conditions)
{
    if (!conditions->count)
        return pattern;
    Pattern *filter = build_pattern(parser, PATTERN_FILTER, 1, &pattern);
    filter->condition = build_logic(parser, EXPRESSION_AND, conditions);
    build_attach(parser, filter, filter->condition);
    return filter;
}

const Expression *build_logic(Parser *parser, ExpressionKind kind, const List *operands)
{
    if (operands->count > 1)
        return build_expression(parser, kind, operands->count, operands->items);
    return operands->count ? list_at(operands, const Expression *, 0) : NULL;
}
