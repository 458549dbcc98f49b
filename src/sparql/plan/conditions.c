/* Plans expressions. A FILTER's conditions wait in the builder, and each is applied where it first can be. */
#include "sparql/functions/functions.h"
#include "sparql/plan/builder.h"

enum { TEST_NANOSECONDS = 3, EVALUATION_NANOSECONDS = 60 };

/* ---- Lists of conditions ---- */

static Conditions conditions_new(Arena *arena, size_t capacity)
{
    return (Conditions){0, arena_new(arena, const Condition *, capacity)};
}

static bool conditions_have(Conditions conditions, const Condition *condition)
{
    for (size_t i = 0; i < conditions.count; i++)
        if (conditions.items[i] == condition)
            return true;
    return false;
}

Conditions conditions_union(Arena *arena, Conditions a, Conditions b)
{
    if (!a.count || !b.count)
        return a.count ? a : b;
    Conditions both = conditions_new(arena, a.count + b.count);
    for (size_t i = 0; i < a.count + b.count; i++)
        if (i < a.count || !conditions_have(a, b.items[i - a.count]))
            both.items[both.count++] = i < a.count ? a.items[i] : b.items[i - a.count];
    return both;
}

typedef bool (*Choice)(const Builder *builder, const Condition *condition, const void *context);

/* Takes the chosen conditions out of the pending ones. */
static Conditions take(Builder *builder, Choice is_chosen, const void *context)
{
    Conditions pending = builder->pending;
    Conditions taken = {0};
    for (size_t i = 0; i < pending.count; i++) {
        bool chosen = is_chosen(builder, pending.items[i], context);
        if (chosen && !taken.count) {
            taken = conditions_new(builder->arena, pending.count - i);
            builder->pending = conditions_new(builder->arena, pending.count);
            for (size_t j = 0; j < i; j++)
                builder->pending.items[builder->pending.count++] = pending.items[j];
        }
        if (chosen)
            taken.items[taken.count++] = pending.items[i];
        else if (taken.count)
            builder->pending.items[builder->pending.count++] = pending.items[i];
    }
    return taken;
}

static Condition *new_condition(Builder *builder, const Expression *expression, VariableSet possible)
{
    Condition *condition = arena_new(builder->arena, Condition, 1);
    ExpressionFacts facts = facts_of_expression(&builder->planner->facts, expression);
    Variables operands = set_list(builder->arena, facts.operands);
    bool is_tested =
        operands.count == 1 && !facts.has_exists && !facts.is_volatile && builder->planner->optimizes;
    *condition = (Condition){expression, facts, set_intersection(builder->arena, facts.mentioned, possible),
                             is_tested ? operands.items[0] : NO_VARIABLE,
                             is_tested ? id_test_of(builder->planner->run, expression)
                                       : (IdTest){.possible = ALL_IDS}};
    return condition;
}

static void split(Builder *builder, const Expression *expression, VariableSet possible, GPtrArray *conditions)
{
    if (expression->kind == EXPRESSION_AND && builder->planner->optimizes)
        for (size_t i = 0; i < expression->argument_count; i++)
            split(builder, expression->arguments[i], possible, conditions);
    else
        g_ptr_array_add(conditions, new_condition(builder, expression, possible));
}

Conditions conditions_add(Builder *builder, const Expression *expression, VariableSet possible)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    if (expression)
        split(builder, expression, possible, found);
    Conditions conditions = conditions_new(builder->arena, found->len);
    for (; conditions.count < found->len; conditions.count++)
        conditions.items[conditions.count] = found->pdata[conditions.count];
    builder->pending = conditions_union(builder->arena, builder->pending, conditions);
    return conditions;
}

static bool must_wait(G_GNUC_UNUSED const Builder *builder, const Condition *condition, const void *variables)
{
    return condition->facts.has_exists ||
           sets_meet(condition->facts.mentioned, *(const VariableSet *)variables);
}

Conditions conditions_withhold(Builder *builder, VariableSet variables)
{
    return take(builder, must_wait, &variables);
}

/* ---- What conditions say about the rest of the plan ---- */

IdRanges conditions_ranges(const Builder *builder, Variable variable)
{
    IdRanges ranges = ALL_IDS;
    for (size_t i = 0; variable != NO_VARIABLE && i < builder->pending.count; i++) {
        const Condition *condition = builder->pending.items[i];
        if (condition->tested == variable && set_has(condition->awaited, variable))
            ranges = id_ranges_intersection(&ranges, &condition->test.possible);
    }
    return ranges;
}

/* Adds the terms that the expression allows its variable to be. False if it may allow others. */
static bool list_terms(const Expression *expression, GArray *terms)
{
    bool is_same_term = expression->kind == EXPRESSION_CALL &&
                        expression->function == function_find_builtin(TEXT("sameTerm"));
    if (expression->kind == EXPRESSION_OR) {
        for (size_t i = 0; i < expression->argument_count; i++)
            if (!list_terms(expression->arguments[i], terms))
                return false;
        return true;
    }
    if (expression->kind != EXPRESSION_EQUAL && expression->kind != EXPRESSION_IN && !is_same_term)
        return false;
    size_t side = expression->argument_count == 2 && expression->arguments[1]->kind == EXPRESSION_VARIABLE;
    for (size_t i = 0; i < expression->argument_count; i++) {
        const Expression *argument = expression->arguments[i];
        bool equals_only_itself =
            is_same_term || argument->term.kind == TERM_IRI || argument->term.kind == TERM_STRING;
        if (i == side ? argument->kind != EXPRESSION_VARIABLE
                      : argument->kind != EXPRESSION_CONSTANT || !equals_only_itself)
            return false;
        if (i != side)
            g_array_append_val(terms, argument->term);
    }
    return true;
}

const Pattern *condition_as_values(Builder *builder, const Condition *condition, VariableSet certain)
{
    g_autoptr(GArray) listed = g_array_new(false, false, sizeof(Term));
    if (!set_has(certain, condition->tested) || plan_id_kind(builder, condition->tested) == IDS_LOOSE ||
        !list_terms(condition->expression, listed))
        return NULL;
    Pattern *values = arena_new(builder->arena, Pattern, 1);
    Term *terms = arena_new(builder->arena, Term, listed->len);
    *values = (Pattern){PATTERN_VALUES, .values = {builder_list(builder, condition->tested), 0, terms}};
    g_auto(TermTable) seen = {0};
    for (size_t i = 0; i < listed->len; i++) {
        uint32_t number = 0;
        term_table_add(&seen, &g_array_index(listed, Term, i), 1, &number);
        terms[number] = g_array_index(listed, Term, i);
    }
    values->values.row_count = seen.count;
    return values;
}

/* ---- Steps ---- */

static void plan_exists_within(Builder *builder, const Expression *expression)
{
    if (expression->kind == EXPRESSION_EXISTS)
        plan_exists(builder, expression->pattern, KEEP_ALL, expression->variable);
    for (size_t i = 0; i < expression->argument_count; i++)
        plan_exists_within(builder, expression->arguments[i]);
}

static ExpressionStep *add_expression(Builder *builder, const StepClass *class, const Expression *expression,
                                      ExpressionFacts facts, double nanoseconds)
{
    if (facts.has_exists)
        plan_exists_within(builder, expression);
    ExpressionStep *step = builder_add(builder, ExpressionStep, *class, nanoseconds);
    step->step.uses = facts.operands;
    step->expression = expression;
    step->variables = set_list(builder->arena, facts.operands);
    step->is_repeatable = builder->planner->optimizes && !facts.is_volatile;
    step->test.possible = ALL_IDS;
    step->target = NO_VARIABLE;
    return step;
}

static bool is_cheap(const Condition *condition)
{
    return !id_ranges_are_all(&condition->test.possible);
}

static void apply(Builder *builder, const Condition *condition)
{
    const Expression *expression = condition->expression;
    bool negated = expression->kind == EXPRESSION_NOT;
    const Expression *core = negated ? expression->arguments[0] : expression;
    if (core->kind == EXPRESSION_EXISTS) {
        plan_exists(builder, core->pattern, negated ? KEEP_UNMATCHED : KEEP_MATCHED, NO_VARIABLE);
        return;
    }
    double nanoseconds = is_cheap(condition) ? TEST_NANOSECONDS : EVALUATION_NANOSECONDS;
    add_expression(builder, &filter_class, expression, condition->facts, nanoseconds)->test = condition->test;
    builder_scale(builder, 0.4);
}

static void apply_all(Builder *builder, Conditions conditions)
{
    for (unsigned expense = 0; expense < 3; expense++)
        for (size_t i = 0; i < conditions.count && run_continues(builder->planner->run); i++)
            if ((unsigned)!is_cheap(conditions.items[i]) + conditions.items[i]->facts.has_exists == expense)
                apply(builder, conditions.items[i]);
}

static bool is_ready(const Builder *builder, const Condition *condition, const void *all)
{
    return builder->planner->optimizes && !condition->facts.is_volatile && !builder_is_at_start(builder) &&
           (*(const bool *)all || is_cheap(condition)) && set_includes(builder->certain, condition->awaited);
}

void conditions_apply_ready(Builder *builder, bool all)
{
    apply_all(builder, take(builder, is_ready, &all));
}

static bool is_among(G_GNUC_UNUSED const Builder *builder, const Condition *condition, const void *conditions)
{
    return conditions_have(*(const Conditions *)conditions, condition);
}

void conditions_apply(Builder *builder, Conditions conditions)
{
    apply_all(builder, take(builder, is_among, &conditions));
}

IdKind plan_id_kind(const Builder *builder, Variable variable)
{
    return builder->planner->optimizes && !set_has(builder->planner->facts.joined, variable) ? IDS_LOOSE
                                                                                             : IDS_EXACT;
}

void plan_bind(Builder *builder, const Assignment *assignment, const void *solutions)
{
    const Expression *expression = assignment->expression;
    IdKind kind = plan_id_kind(builder, assignment->variable);
    /* Within EXISTS, the variable may have been bound outside. */
    bool is_taken = set_has(builder->possible, assignment->variable);
    Variable target = is_taken ? builder_new_variable(builder) : assignment->variable;
    if (expression->kind == EXPRESSION_VARIABLE &&
        (kind == IDS_LOOSE || plan_id_kind(builder, expression->variable) == IDS_EXACT)) {
        builder_rename(builder, &copy_class, builder_list(builder, expression->variable),
                       builder_list(builder, target));
    } else {
        ExpressionStep *step = add_expression(builder, &bind_class, expression,
                                              facts_of_expression(&builder->planner->facts, expression),
                                              2 * EVALUATION_NANOSECONDS);
        step->target = target;
        step->id_kind = kind;
        step->solution_salt = (uintptr_t)solutions * 0x9E3779B97F4A7C15u;
        VariableSet bound = set_with(builder->arena, (VariableSet){0}, target);
        builder_join(builder, expression->kind == EXPRESSION_CONSTANT ? bound : (VariableSet){0}, bound, 1);
    }
    if (is_taken)
        builder_rename(builder, &merge_class, builder_list(builder, target),
                       builder_list(builder, assignment->variable));
}

void plan_hash(Builder *builder, const Expression *expression, Variable target, TermId error_id)
{
    ExpressionFacts facts = facts_of_expression(&builder->planner->facts, expression);
    ExpressionStep *step = add_expression(builder, &bind_class, expression, facts, EVALUATION_NANOSECONDS);
    step->target = target;
    step->error_hash = error_id;
    VariableSet bound = set_with(builder->arena, (VariableSet){0}, target);
    builder_join(builder, bound, bound, 1);
}
