#include "sparql/syntax/select.h"

#include "sparql/syntax/build.h"
#include "sparql/syntax/patterns.h"
#include "sparql/syntax/scope.h"
#include "sparql/syntax/terms.h"

typedef struct {
    Variable variable;
    const char *place;
    const Expression *expression; /* or NULL for a bare variable */
    size_t mention_end;           /* the mentions so far, those of this column included */
} Column;

typedef struct {
    const Expression *expression;
    bool descending;
} Ordering;

/* What follows the WHERE clause, as written. */
typedef struct {
    bool grouped;
    List keys, key_assignments;
    List conditions;
    size_t having_start, order_start; /* in the mentions */
    List orderings;
    uint64_t offset, limit;
} Modifiers;

/* ---- Reading ---- */

static Column parse_column(Parser *parser, Selection *selection)
{
    Column column = {0};
    const bool assigned = parser_accept(parser, '(');
    if (assigned) {
        column.expression = parse_expression(parser);
        parser_expect_word(parser, "AS");
    }
    column.place = parser->token.start;
    column.variable = parse_variable(parser);
    column.mention_end = selection->aggregation.mentions.count;
    if (assigned)
        parser_expect(parser, ')');
    return column;
}

void parse_select_clause(Parser *parser, Selection *selection)
{
    selection->distinct = parser_accept_word(parser, "DISTINCT") || parser_accept_word(parser, "REDUCED");
    const char *place = parser->token.start;
    if (parser_accept(parser, '*')) {
        selection->star = place;
        return;
    }
    parser->aggregation = &selection->aggregation;
    while (parser_at(parser, TOKEN_VARIABLE) || parser_at(parser, '('))
        list_add(parser, &selection->columns, Column, parse_column(parser, selection));
    parser->aggregation = NULL;
    if (!selection->columns.count || parser_at_constraint(parser))
        parser_expected(parser, "a variable or (expression AS ?name)");
}

static void parse_group_key(Parser *parser, Modifiers *modifiers, ScopeMark mark)
{
    const bool bracketed = parser_accept(parser, '(');
    const Expression *expression = bracketed ? parse_expression(parser) : parse_key(parser);
    const bool bare = expression->kind == EXPRESSION_VARIABLE;
    const bool named = bracketed && parser_accept_word(parser, "AS");
    const char *place = parser->token.start;
    Variable key = named ? parse_variable(parser) : bare ? expression->variable : scope_new_hidden(parser);
    if (!bare || key != expression->variable) {
        scope_assign(parser, mark, key, place);
        list_add(parser, &modifiers->key_assignments, Assignment, {key, expression});
    }
    if (bracketed)
        parser_expect(parser, ')');
    for (size_t i = 0; i < modifiers->keys.count; i++)
        if (list_at(&modifiers->keys, Variable, i) == key)
            return;
    list_add(parser, &modifiers->keys, Variable, key);
}

static bool at_key(const Parser *parser)
{
    return parser_at(parser, TOKEN_VARIABLE) || parser_at_constraint(parser);
}

static Ordering parse_ordering(Parser *parser)
{
    const bool descending = parser_accept_word(parser, "DESC");
    if ((descending || parser_accept_word(parser, "ASC")) && !parser_at(parser, '('))
        parser_expected(parser, "'('");
    return (Ordering){parse_key(parser), descending};
}

static void parse_slice(Parser *parser, Modifiers *modifiers)
{
    const bool limited = parser_accept_word(parser, "LIMIT");
    modifiers->limit = limited ? parse_count(parser) : NO_LIMIT;
    if (parser_accept_word(parser, "OFFSET"))
        modifiers->offset = parse_count(parser);
    if (!limited && parser_accept_word(parser, "LIMIT"))
        modifiers->limit = parse_count(parser);
}

static Modifiers parse_modifiers(Parser *parser, Aggregation *aggregation, ScopeMark mark)
{
    Modifiers modifiers = {.having_start = aggregation->mentions.count};
    if (parser_accept_word(parser, "GROUP")) {
        parser_expect_word(parser, "BY");
        do
            parse_group_key(parser, &modifiers, mark);
        while (at_key(parser));
    }
    parser->aggregation = aggregation;
    if (parser_accept_word(parser, "HAVING"))
        do
            list_add(parser, &modifiers.conditions, const Expression *, parse_constraint(parser));
        while (parser_at_constraint(parser));
    modifiers.order_start = aggregation->mentions.count;
    if (parser_accept_word(parser, "ORDER")) {
        parser_expect_word(parser, "BY");
        do
            list_add(parser, &modifiers.orderings, Ordering, parse_ordering(parser));
        while (at_key(parser) || parser_at_word(parser, "ASC") || parser_at_word(parser, "DESC"));
    }
    parser->aggregation = NULL;
    names_clear(&aggregation->written);
    parse_slice(parser, &modifiers);
    modifiers.grouped = modifiers.keys.count || aggregation->aggregates.count;
    return modifiers;
}

/* ---- Translating ---- */

static void require_key(Parser *parser, ScopeMark mark, Variable variable, const char *place)
{
    if (!scope_contains(parser, mark, variable))
        parser_fail(parser, ERROR_SYNTAX, place,
                    "?%s has no single value in a group; put it in GROUP BY or inside an aggregate",
                    scope_name(parser, variable));
}

/* Checks that a grouped query selects only what its groups have, and gives the Assignments. */
static List assign_columns(Parser *parser, const Selection *selection, bool grouped, ScopeMark mark)
{
    List assignments = {0};
    size_t checked = 0;
    for (size_t i = 0; i < selection->columns.count; i++) {
        const Column *column = &list_at(&selection->columns, Column, i);
        for (; grouped && checked < column->mention_end; checked++) {
            const Mention *mention = &list_at(&selection->aggregation.mentions, Mention, checked);
            require_key(parser, mark, mention->expression->variable, mention->place);
        }
        if (column->expression) {
            scope_assign(parser, mark, column->variable, column->place);
            list_add(parser, &assignments, Assignment, {column->variable, column->expression});
        } else if (grouped) {
            require_key(parser, mark, column->variable, column->place);
        }
    }
    if (grouped && selection->star)
        parser_fail(parser, ERROR_SYNTAX, selection->star, "with groups, name what to select instead of *");
    return assignments;
}

/* In HAVING and ORDER BY, a variable that the groups do not have stands for a SAMPLE of it. */
static void sample_mentions(Parser *parser, Aggregation *aggregation, size_t start, ScopeMark mark)
{
    for (size_t i = start; i < aggregation->mentions.count && !parser->error; i++) {
        Expression *mention = list_at(&aggregation->mentions, Mention, i).expression;
        if (scope_contains(parser, mark, mention->variable))
            continue;
        Expression *argument = build_expression(parser, EXPRESSION_VARIABLE, 0, NULL);
        argument->variable = mention->variable;
        mention->variable = scope_new_hidden(parser);
        list_add(parser, &aggregation->aggregates, Aggregate,
                 {.kind = AGGREGATE_SAMPLE, .argument = argument, .result = mention->variable});
    }
}

static const Pattern *build_group(Parser *parser, const Pattern *pattern, const Modifiers *modifiers,
                                  const Aggregation *aggregation, Variables in_scope)
{
    pattern = build_extend(parser, pattern, &modifiers->key_assignments);
    Pattern *group = build_pattern(parser, PATTERN_GROUP, 1, &pattern);
    group->group.keys = (Variables){modifiers->keys.count, modifiers->keys.items};
    group->group.implicit = !modifiers->keys.count;
    group->group.aggregate_count = aggregation->aggregates.count;
    group->group.aggregates = aggregation->aggregates.items;
    for (size_t i = 0; i < aggregation->aggregates.count; i++) {
        Aggregate *aggregate = &list_at(&aggregation->aggregates, Aggregate, i);
        if (aggregate->argument)
            build_attach(parser, group, aggregate->argument);
        else
            aggregate->in_scope = in_scope;
    }
    return group;
}

/* Whether HAVING reads a variable that came into scope since `mark`. */
static bool having_reads(const Parser *parser, const Modifiers *modifiers, const List *mentions,
                         ScopeMark mark)
{
    for (size_t i = modifiers->having_start; i < modifiers->order_start; i++)
        if (scope_contains(parser, mark, list_at(mentions, Mention, i).expression->variable))
            return true;
    return false;
}

/* Gives the OrderKeys, and adds an assignment for each that is more than a variable. */
static List name_orderings(Parser *parser, const List *orderings, List *assignments)
{
    List keys = {0};
    for (size_t i = 0; i < orderings->count && !parser->error; i++) {
        const Ordering *ordering = &list_at(orderings, Ordering, i);
        Variable variable = ordering->expression->variable;
        if (ordering->expression->kind != EXPRESSION_VARIABLE) {
            variable = scope_new_hidden(parser);
            list_add(parser, assignments, Assignment, {variable, ordering->expression});
        }
        list_add(parser, &keys, OrderKey, {variable, ordering->descending});
    }
    return keys;
}

/* Leaves in scope only what is projected, and gives that. */
static Variables project(Parser *parser, const Selection *selection, ScopeMark mark)
{
    if (!selection->star)
        scope_cut(parser, mark);
    scope_bind_all(parser, selection->projection);
    for (size_t i = 0; i < selection->columns.count; i++) {
        const Column *column = &list_at(&selection->columns, Column, i);
        if (column->expression)
            scope_assign(parser, mark, column->variable, column->place);
        else
            scope_bind(parser, column->variable);
    }
    return scope_list(parser, mark);
}

Pattern *build_select(Parser *parser, const Pattern *pattern, Variables projection)
{
    Pattern *select = build_pattern(parser, PATTERN_SELECT, 1, &pattern);
    select->select.projection = projection;
    select->select.limit = NO_LIMIT;
    return select;
}

const Pattern *parse_selected(Parser *parser, Selection *selection, bool has_where)
{
    Aggregation *aggregation = &selection->aggregation;
    const ScopeMark mark = scope_mark(parser);
    parser_accept_word(parser, "WHERE");
    const Pattern *pattern = has_where ? parse_group(parser) : build_join(parser, &(List){0});
    const Variables matched = scope_list(parser, mark);
    const Modifiers modifiers = parse_modifiers(parser, aggregation, mark);
    if (modifiers.grouped) {
        scope_cut(parser, mark);
        scope_bind_all(parser, (Variables){modifiers.keys.count, modifiers.keys.items});
    }
    const Pattern *values = parser_accept_word(parser, "VALUES") ? parse_values(parser) : NULL;
    const ScopeMark columns_mark = scope_mark(parser);
    List assignments = assign_columns(parser, selection, modifiers.grouped, mark);
    if (modifiers.grouped) {
        sample_mentions(parser, aggregation, modifiers.having_start, mark);
        pattern = build_group(parser, pattern, &modifiers, aggregation, matched);
    }
    const List order = name_orderings(parser, &modifiers.orderings, &assignments);

    /* The standard has HAVING first, where the name of a column is still unbound. Nobody means that. */
    const bool having_last = having_reads(parser, &modifiers, &aggregation->mentions, columns_mark);
    if (!having_last)
        pattern = build_filter(parser, pattern, &modifiers.conditions);
    if (values)
        pattern = build_pattern(parser, PATTERN_JOIN, 2, (const Pattern *[]){pattern, values});
    pattern = build_extend(parser, pattern, &assignments);
    if (having_last)
        pattern = build_filter(parser, pattern, &modifiers.conditions);

    Pattern *select = build_select(parser, pattern, project(parser, selection, mark));
    select->select.order_count = order.count;
    select->select.order = order.items;
    select->select.distinct = selection->distinct;
    select->select.offset = modifiers.offset;
    select->select.limit = modifiers.limit;
    return select;
}

/* ---- Subqueries and whole queries ---- */

/* Looks ahead for the names that the SELECT clause projects, since its expressions may use them first. */
static List scan_projected_names(Parser *parser)
{
    List names = {0};
    size_t depth = 0;
    bool after_as = false;
    for (Token token = parser->token; token.kind != TOKEN_END && token.kind != TOKEN_INVALID;) {
        if (token.kind == TOKEN_VARIABLE && (depth == 0 || (depth == 1 && after_as))) {
            if (token.escaped && token.start != parser->token.start)
                token_unescape(&token, &parser->arena);
            list_add(parser, &names, Text, token.body);
        }
        if (depth == 0 && token.kind != TOKEN_VARIABLE && token.kind != TOKEN_WORD && token.kind != '(')
            break;
        depth += (size_t)((token.kind == '(') - (token.kind == ')'));
        after_as = token_is_word(&token, "AS");
        token_scan(&token, token.end, parser->text.data + parser->text.length);
    }
    return names;
}

const Pattern *parse_subquery(Parser *parser)
{
    /* With no names it is a SELECT *, which shares them all, as a plain group does. */
    const List names = scan_projected_names(parser);
    GHashTable *outer = names.count ? scope_enter(parser, &names) : NULL;
    Selection selection = {0};
    parse_select_clause(parser, &selection);
    const Pattern *select = parse_selected(parser, &selection, true);
    if (names.count)
        scope_leave(parser, outer);
    return select;
}

Dataset parse_dataset(Parser *parser, const char *keyword)
{
    List defaults = {0};
    List named = {0};
    while (parser_accept_word(parser, keyword)) {
        List *graphs = parser_accept_word(parser, "NAMED") ? &named : &defaults;
        list_add(parser, graphs, Term, parse_iri(parser));
    }
    return (Dataset){defaults.count || named.count, defaults.count, named.count, defaults.items, named.items};
}

void query_set_context(Query *query, const Parser *parser)
{
    query->base = parser->base;
    query->variable_count = parser->scope.names.count;
    query->variable_names = parser->scope.names.items;
}
