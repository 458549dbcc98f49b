#include "sparql/plan/facts.h"

#include "sparql/service/search.h"

#include "sparql/evaluator.h"

bool is_bare_select(const Pattern *pattern)
{
    return pattern->kind == PATTERN_SELECT && !pattern->select.order_count && !pattern->select.distinct &&
           !pattern->select.offset && pattern->select.limit == NO_LIMIT;
}

static void add_expression(FactBook *book, const Expression *expression, ExpressionFacts *facts)
{
    ExpressionKind kind = expression->kind;
    if (kind == EXPRESSION_VARIABLE || kind == EXPRESSION_BOUND || kind == EXPRESSION_EXISTS)
        facts->operands = set_with(book->arena, facts->operands, expression->variable);
    if (kind == EXPRESSION_EXISTS) {
        facts->has_exists = true;
        facts->mentioned =
            set_union(book->arena, facts->mentioned, facts_of(book, expression->pattern)->mentioned);
    }
    if (kind == EXPRESSION_CALL && expression->function && function_is_volatile(expression->function))
        book->saw_volatile = facts->is_volatile = true;
    for (size_t i = 0; i < expression->argument_count; i++)
        add_expression(book, expression->arguments[i], facts);
}

ExpressionFacts facts_of_expression(FactBook *book, const Expression *expression)
{
    ExpressionFacts facts = {0};
    if (expression)
        add_expression(book, expression, &facts);
    facts.mentioned = set_union(book->arena, facts.mentioned, facts.operands);
    return facts;
}

static void add_variable(FactBook *book, Facts *facts, Variable variable, bool is_certain)
{
    facts->possible = set_with(book->arena, facts->possible, variable);
    if (is_certain)
        facts->certain = set_with(book->arena, facts->certain, variable);
}

static void add_matched(FactBook *book, Facts *facts, Variable variable, bool is_certain)
{
    add_variable(book, facts, variable, is_certain);
    book->joined = set_with(book->arena, book->joined, variable);
}

static void add_slot(FactBook *book, Facts *facts, const Slot *slot)
{
    if (slot_is_variable(slot))
        add_matched(book, facts, slot->variable, true);
}

static void add_assigned(FactBook *book, Facts *facts, Variable variable, bool is_certain)
{
    add_variable(book, facts, variable, is_certain);
    if (set_has(book->assigned, variable))
        book->joined = set_with(book->arena, book->joined, variable);
    book->assigned = set_with(book->arena, book->assigned, variable);
}

/* Notes variables that the operator looks at beside its first child's solutions. */
static void add_observed(FactBook *book, Facts *facts, const Pattern *pattern, VariableSet variables)
{
    VariableSet own = facts_of(book, pattern->children[0])->certain;
    facts->mentioned = set_union(book->arena, facts->mentioned, variables);
    facts->shielded = set_union(book->arena, facts->shielded, set_minus(book->arena, variables, own));
}

static void add_triples(FactBook *book, Facts *facts, const Pattern *pattern)
{
    for (size_t i = 0; i < pattern->triples.count; i++) {
        add_slot(book, facts, &pattern->triples.items[i].subject);
        add_slot(book, facts, &pattern->triples.items[i].predicate);
        add_slot(book, facts, &pattern->triples.items[i].object);
    }
}

static void add_values(FactBook *book, Facts *facts, const Pattern *pattern)
{
    Variables variables = pattern->values.variables;
    for (size_t i = 0; i < variables.count; i++) {
        bool is_certain = true;
        for (size_t row = 0; is_certain && row < pattern->values.row_count; row++)
            is_certain = pattern->values.terms[row * variables.count + i].kind != TERM_NONE;
        add_matched(book, facts, variables.items[i], is_certain);
    }
}

static void add_extend(FactBook *book, Facts *facts, const Pattern *pattern)
{
    for (size_t i = 0; i < pattern->extend.count; i++) {
        const Assignment *assignment = &pattern->extend.items[i];
        ExpressionFacts expression = facts_of_expression(book, assignment->expression);
        add_observed(book, facts, pattern, set_with(book->arena, expression.mentioned, assignment->variable));
        add_assigned(book, facts, assignment->variable, assignment->expression->kind == EXPRESSION_CONSTANT);
        facts->is_volatile |= expression.is_volatile;
    }
}

static void add_service(FactBook *book, Facts *facts, const Pattern *pattern)
{
    VariableSet certain = pattern->service.silent ? (VariableSet){0} : facts->certain;
    Variables variables = pattern->service.variables;
    *facts = (Facts){0};
    for (size_t i = 0; i < variables.count; i++)
        add_matched(book, facts, variables.items[i], set_has(certain, variables.items[i]));
    if (slot_is_variable(&pattern->service.endpoint))
        facts->mentioned = facts->endpoints =
            set_with(book->arena, facts->endpoints, pattern->service.endpoint.variable);
    /* Like an endpoint, the text of a search must be bound before the call. */
    const Slot *text = service_search_text(pattern);
    if (text && slot_is_variable(text))
        facts->endpoints = set_with(book->arena, facts->endpoints, text->variable);
}

static void keep_only(FactBook *book, Facts *facts, Variables variables)
{
    VariableSet kept = set_of(book->arena, variables);
    facts->certain = set_intersection(book->arena, facts->certain, kept);
    facts->mentioned = facts->possible = set_intersection(book->arena, facts->possible, kept);
    facts->endpoints = (VariableSet){0};
    facts->is_volatile = false;
}

static void add_group(FactBook *book, Facts *facts, const Pattern *pattern)
{
    keep_only(book, facts, pattern->group.keys);
    for (size_t i = 0; i < pattern->group.aggregate_count; i++) {
        const Aggregate *aggregate = &pattern->group.aggregates[i];
        facts_of_expression(book, aggregate->argument);
        add_assigned(book, facts, aggregate->result, aggregate->kind == AGGREGATE_COUNT);
    }
}

static void add_children(FactBook *book, Facts *facts, const Pattern *pattern)
{
    Arena *arena = book->arena;
    for (size_t i = 0; i < pattern->child_count; i++) {
        const Facts *child = facts_of(book, pattern->children[i]);
        if (i == 0 || pattern->kind == PATTERN_JOIN)
            facts->certain = set_union(arena, facts->certain, child->certain);
        else if (pattern->kind == PATTERN_UNION)
            facts->certain = set_intersection(arena, facts->certain, child->certain);
        else
            add_observed(book, facts, pattern, set_minus(arena, child->mentioned, child->endpoints));
        if (i == 0 || pattern->kind != PATTERN_MINUS)
            facts->possible = set_union(arena, facts->possible, child->possible);
        facts->mentioned = set_union(arena, facts->mentioned, child->mentioned);
        facts->endpoints = set_union(arena, facts->endpoints, child->endpoints);
        facts->is_volatile |= child->is_volatile;
    }
}

const Facts *facts_of(FactBook *book, const Pattern *pattern)
{
    Facts *facts = g_hash_table_lookup(book->by_pattern, pattern);
    if (facts)
        return facts;
    facts = arena_new(book->arena, Facts, 1);
    add_children(book, facts, pattern);
    switch (pattern->kind) {
    case PATTERN_TRIPLES: add_triples(book, facts, pattern); break;
    case PATTERN_PATH:
        add_slot(book, facts, &pattern->path.subject);
        add_slot(book, facts, &pattern->path.object);
        break;
    case PATTERN_VALUES: add_values(book, facts, pattern); break;
    case PATTERN_LEFT_JOIN:
    case PATTERN_FILTER:
        add_observed(book, facts, pattern, facts_of_expression(book, pattern->condition).mentioned);
        break;
    case PATTERN_EXTEND: add_extend(book, facts, pattern); break;
    case PATTERN_GRAPH: add_slot(book, facts, &pattern->graph); break;
    case PATTERN_SERVICE: add_service(book, facts, pattern); break;
    case PATTERN_GROUP: add_group(book, facts, pattern); break;
    case PATTERN_SELECT:
        if (!is_bare_select(pattern))
            keep_only(book, facts, pattern->select.projection);
        break;
    default: break;
    }
    facts->mentioned = set_union(book->arena, facts->mentioned, facts->possible);
    facts->endpoints = set_minus(book->arena, facts->endpoints, facts->possible);
    g_hash_table_insert(book->by_pattern, (void *)pattern, facts);
    return facts;
}
