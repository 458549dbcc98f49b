/* A local id can stand for any term, so no test rules one out. */
#include "sparql/engine/id_ranges.h"

#include "sparql/functions/functions.h"

static const IdTest unknown = {.possible = {1, {{NO_ID, UINT32_MAX}}}};

static void add_range(IdRanges *ranges, TermId low, TermId high)
{
    if (low >= high)
        return;
    if (ranges->count < MAX_ID_RANGES)
        ranges->items[ranges->count++].low = low;
    ranges->items[ranges->count - 1].high = high;
}

IdRanges id_ranges_intersection(const IdRanges *a, const IdRanges *b)
{
    IdRanges both = {0};
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count; j++)
            add_range(&both, MAX(a->items[i].low, b->items[j].low), MIN(a->items[i].high, b->items[j].high));
    return both;
}

/* A test that stored ids settle. */
static IdTest exactly(IdRanges passing)
{
    IdTest test = {passing, passing};
    add_range(&test.possible, FIRST_LOCAL_ID, UINT32_MAX);
    return test;
}

static IdRanges other_stored_ids(const IdRanges *ranges)
{
    IdRanges others = {0};
    TermId low = FIRST_IRI_ID;
    for (size_t i = 0; i < ranges->count; i++) {
        add_range(&others, low, ranges->items[i].low);
        low = ranges->items[i].high;
    }
    add_range(&others, low, FIRST_LOCAL_ID);
    return others;
}

static IdTest test_of_call(const Expression *call, bool negated)
{
    static const struct {
        Text name;
        IdRanges ranges;
    } kinds[] = {
        {TEXT_INIT("isIRI"), {1, {{FIRST_IRI_ID, FIRST_LITERAL_ID}}}},
        {TEXT_INIT("isURI"), {1, {{FIRST_IRI_ID, FIRST_LITERAL_ID}}}},
        {TEXT_INIT("isBlank"), {1, {{FIRST_BLANK_ID, FIRST_DATE_ID}}}},
        {TEXT_INIT("isLiteral"), {2, {{FIRST_LITERAL_ID, FIRST_BLANK_ID}, {FIRST_DATE_ID, FIRST_LOCAL_ID}}}},
    };
    if (call->argument_count != 1 || call->arguments[0]->kind != EXPRESSION_VARIABLE)
        return unknown;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (call->function == function_find_builtin(kinds[i].name))
            return exactly(negated ? other_stored_ids(&kinds[i].ranges) : kinds[i].ranges);
    return unknown;
}

/* `kind` has the variable on its left. Literals that are not inline may be numbers and dates too. */
static IdTest test_of_order(ExpressionKind kind, TermId constant)
{
    TermId low = id_is_date(constant) ? FIRST_DATE_ID : FIRST_INTEGER_ID;
    TermId high = id_is_date(constant) ? FALSE_ID : FIRST_LOCAL_ID;
    if (kind != EXPRESSION_LESS && kind != EXPRESSION_LESS_OR_EQUAL)
        low = constant + (kind == EXPRESSION_GREATER);
    if (kind != EXPRESSION_GREATER && kind != EXPRESSION_GREATER_OR_EQUAL)
        high = constant + (kind != EXPRESSION_LESS);
    IdTest test = {.possible = {1, {{FIRST_LITERAL_ID, FIRST_BLANK_ID}}}};
    add_range(&test.passing, low, high);
    add_range(&test.possible, low, high);
    add_range(&test.possible, FIRST_LOCAL_ID, UINT32_MAX);
    return test;
}

static ExpressionKind mirrored(ExpressionKind kind)
{
    switch (kind) {
    case EXPRESSION_LESS: return EXPRESSION_GREATER;
    case EXPRESSION_LESS_OR_EQUAL: return EXPRESSION_GREATER_OR_EQUAL;
    case EXPRESSION_GREATER: return EXPRESSION_LESS;
    case EXPRESSION_GREATER_OR_EQUAL: return EXPRESSION_LESS_OR_EQUAL;
    default: return kind;
    }
}

static IdTest test_of_comparison(Run *run, const Expression *comparison)
{
    size_t side = comparison->arguments[0]->kind != EXPRESSION_VARIABLE;
    const Expression *other = comparison->arguments[1 - side];
    if (comparison->arguments[side]->kind != EXPRESSION_VARIABLE || other->kind != EXPRESSION_CONSTANT)
        return unknown;
    ExpressionKind kind = side ? mirrored(comparison->kind) : comparison->kind;
    TermId constant = id_of_inline_term(&other->term);
    if (ids_are_ordered(constant, constant) && kind != EXPRESSION_NOT_EQUAL)
        return test_of_order(kind, constant);
    if (other->term.kind != TERM_IRI || (kind != EXPRESSION_EQUAL && kind != EXPRESSION_NOT_EQUAL))
        return unknown;
    constant = txn_id(run->txn, &other->term);
    IdRanges equal = {constant != NO_ID, {{constant, constant + 1}}};
    return exactly(kind == EXPRESSION_EQUAL ? equal : other_stored_ids(&equal));
}

IdTest id_test_of(Run *run, const Expression *condition)
{
    bool negated = condition->kind == EXPRESSION_NOT;
    const Expression *core = negated ? condition->arguments[0] : condition;
    if (core->kind == EXPRESSION_CALL && core->function)
        return test_of_call(core, negated);
    if (!negated && core->kind >= EXPRESSION_EQUAL && core->kind <= EXPRESSION_GREATER_OR_EQUAL)
        return test_of_comparison(run, core);
    return unknown;
}

static bool is_stored_node(TermId id)
{
    return id_in(id, FIRST_IRI_ID, FIRST_LITERAL_ID) || id_in(id, FIRST_BLANK_ID, FIRST_DATE_ID);
}

Truth id_compare(ExpressionKind kind, TermId a, TermId b)
{
    bool ordered = ids_are_ordered(a, b);
    bool both_stored = id_in(a, FIRST_IRI_ID, FIRST_LOCAL_ID) && id_in(b, FIRST_IRI_ID, FIRST_LOCAL_ID);
    if (kind == EXPRESSION_EQUAL || kind == EXPRESSION_NOT_EQUAL)
        return ordered || (both_stored && (is_stored_node(a) || is_stored_node(b)))
                   ? truth_of((a == b) == (kind == EXPRESSION_EQUAL))
                   : TRUTH_ERROR;
    if (!ordered)
        return TRUTH_ERROR;
    if (a == b)
        return truth_of(kind == EXPRESSION_LESS_OR_EQUAL || kind == EXPRESSION_GREATER_OR_EQUAL);
    return truth_of((a < b) == (kind == EXPRESSION_LESS || kind == EXPRESSION_LESS_OR_EQUAL));
}
