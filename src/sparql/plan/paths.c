/* Plans property paths. All but closures become ordinary patterns, as in section 18.2.2.4 of the standard. */
#include "sparql/plan/builder.h"

enum { MOST_ROWS_TO_SEARCH_FROM = 1000 };

static Slot fresh_slot(Builder *builder)
{
    return (Slot){.variable = builder_new_variable(builder)};
}

static Pattern *new_pattern(Builder *builder, Pattern pattern)
{
    Pattern *copy = arena_new(builder->arena, Pattern, 1);
    *copy = pattern;
    return copy;
}

static const Pattern **new_children(Builder *builder, size_t count, const Pattern *first)
{
    const Pattern **children = arena_new(builder->arena, const Pattern *, count);
    children[0] = first;
    return children;
}

static const Pattern *triple_pattern(Builder *builder, Slot subject, Slot predicate, Slot object)
{
    TriplePattern *triple = arena_new(builder->arena, TriplePattern, 1);
    *triple = (TriplePattern){subject, predicate, object};
    return new_pattern(builder, (Pattern){PATTERN_TRIPLES, .triples = {1, triple}});
}

static Expression *new_expression(Builder *builder, Expression expression)
{
    Expression *copy = arena_new(builder->arena, Expression, 1);
    *copy = expression;
    return copy;
}

static const Expression *negation(Builder *builder, const Expression *expression)
{
    const Expression **arguments = arena_new(builder->arena, const Expression *, 1);
    arguments[0] = expression;
    return new_expression(builder, (Expression){EXPRESSION_NOT, .argument_count = 1, .arguments = arguments});
}

static const Pattern *negated_pattern(Builder *builder, Slot subject, const Path *path, Slot object)
{
    Slot predicate = fresh_slot(builder);
    size_t count = 1 + path->part_count;
    const Expression **arguments = arena_new(builder->arena, const Expression *, count);
    arguments[0] = new_expression(builder, (Expression){EXPRESSION_VARIABLE, .variable = predicate.variable});
    for (size_t i = 1; i < count; i++)
        arguments[i] =
            new_expression(builder, (Expression){EXPRESSION_CONSTANT, .term = path->parts[i - 1]->iri});
    const Expression *listed =
        new_expression(builder, (Expression){EXPRESSION_IN, .argument_count = count, .arguments = arguments});
    const Pattern **children = new_children(builder, 1, triple_pattern(builder, subject, predicate, object));
    return new_pattern(builder,
                       (Pattern){PATTERN_FILTER, 1, children, .condition = negation(builder, listed)});
}

static const Pattern *path_pattern(Builder *builder, Slot subject, const Path *path, Slot object)
{
    switch (path->kind) {
    case PATH_LINK: return triple_pattern(builder, subject, (Slot){.term = path->iri}, object);
    case PATH_NEGATED: return negated_pattern(builder, subject, path, object);
    /* NOLINTNEXTLINE(readability-suspicious-call-argument) */
    case PATH_INVERSE: return path_pattern(builder, object, path->parts[0], subject);
    case PATH_SEQUENCE:
    case PATH_ALTERNATIVE: break;
    default: return new_pattern(builder, (Pattern){PATTERN_PATH, .path = {subject, object, path}});
    }
    bool is_sequence = path->kind == PATH_SEQUENCE;
    const Pattern **children = new_children(builder, path->part_count, NULL);
    for (size_t i = 0; i < path->part_count; i++) {
        Slot end = is_sequence && i + 1 < path->part_count ? fresh_slot(builder) : object;
        children[i] = path_pattern(builder, subject, path->parts[i], end);
        subject = is_sequence ? end : subject;
    }
    return new_pattern(
        builder, (Pattern){is_sequence ? PATTERN_JOIN : PATTERN_UNION, path->part_count, children, {0}});
}

const Pattern *path_expand(Builder *builder, const Pattern *pattern)
{
    const Path *path = pattern->path.path;
    return path->kind >= PATH_ZERO ? NULL
                                   : path_pattern(builder, pattern->path.subject, path, pattern->path.object);
}

/* ---- Closures ---- */

typedef struct {
    const Path *path;
    Slot start, end;
    bool is_reversed;
} Closure;

/* One step of the closure, in its direction. */
static const Pattern *step_pattern(Builder *builder, const Closure *closure, Slot from, Slot to)
{
    const Path *step = closure->path->parts[0];
    return closure->is_reversed ? path_pattern(builder, to, step, from)
                                : path_pattern(builder, from, step, to);
}

static bool can_be_empty(const Path *path)
{
    if (path->kind == PATH_LINK || path->kind == PATH_NEGATED)
        return false;
    if (path->kind >= PATH_ZERO && path->kind != PATH_ONE_OR_MORE)
        return true;
    size_t empty_parts = 0;
    for (size_t i = 0; i < path->part_count; i++)
        empty_parts += can_be_empty(path->parts[i]);
    return path->kind == PATH_ALTERNATIVE ? empty_parts > 0 : empty_parts == path->part_count;
}

static bool is_constant(const Builder *builder, const Slot *slot)
{
    return !slot_is_variable(slot) ||
           (set_has(builder->substituted, slot->variable) && set_has(builder->certain, slot->variable));
}

/* Between two variables, an empty path matches only the nodes of the graph. */
static void start_at_nodes(Builder *builder, const Closure *closure)
{
    Variable start = closure->start.variable;
    bool is_certain = set_has(builder->certain, start);
    if (is_certain && (is_constant(builder, &closure->start) || is_constant(builder, &closure->end) ||
                       set_has(builder->nodes, start)))
        return;
    NodesStep *step = builder_add(builder, NodesStep, nodes_class, 300);
    step->variable = start;
    step->scope = builder->scope;
    VariableSet bound = set_with(builder->arena, (VariableSet){0}, start);
    builder_join(builder, bound, bound, set_has(builder->possible, start) ? 1 : 1e6);
}

static void start_at_first_steps(Builder *builder, const Closure *closure)
{
    const Pattern *steps = step_pattern(builder, closure, closure->start, fresh_slot(builder));
    Pattern select = {PATTERN_SELECT, 1, new_children(builder, 1, steps),
                      .select = {.projection = builder_list(builder, closure->start.variable),
                                 .distinct = true,
                                 .limit = NO_LIMIT}};
    plan_table(builder, new_pattern(builder, select));
}

/* Sees to it that every row binds the start. */
static void plan_start(Builder *builder, const Closure *closure)
{
    if (!slot_is_variable(&closure->start))
        return;
    if (can_be_empty(closure->path))
        start_at_nodes(builder, closure);
    else if (!set_has(builder->certain, closure->start.variable))
        start_at_first_steps(builder, closure);
}

static unsigned boundness(const Builder *builder, const Slot *slot)
{
    if (!slot_is_variable(slot))
        return 3;
    return (unsigned)set_has(builder->certain, slot->variable) + set_has(builder->possible, slot->variable);
}

/* Paths tend to fan out backwards, so a few bound subjects are a better start than a constant object. */
static Closure choose_direction(const Builder *builder, const Pattern *pattern)
{
    const Slot *subject = &pattern->path.subject;
    const Slot *object = &pattern->path.object;
    bool is_reversed = boundness(builder, object) > boundness(builder, subject) &&
                       (boundness(builder, subject) < 2 || builder->rows > MOST_ROWS_TO_SEARCH_FROM);
    return (Closure){pattern->path.path, is_reversed ? *object : *subject, is_reversed ? *subject : *object,
                     is_reversed};
}

static void plan_closure_step(Builder *builder, ClosureStep *step, const Closure *closure)
{
    Builder inner = builder_start(builder, REPEATS_IGNORED);
    inner.pipeline = builder_add_inner(builder, &step->step, 1);
    inner.root = builder->root;
    inner.rows = builder->rows;
    inner.substituted = inner.certain = set_with(builder->arena, inner.certain, step->from);
    inner.possible = set_with(builder->arena, inner.certain, step->origin);
    plan_pattern(
        &inner, step_pattern(builder, closure, (Slot){.variable = step->from}, (Slot){.variable = step->to}));
}

void plan_closure(Builder *builder, const Pattern *pattern, double fanout)
{
    Closure closure = choose_direction(builder, pattern);
    double rows = builder->rows * fanout;
    plan_start(builder, &closure);
    ClosureStep *step = builder_add(builder, ClosureStep, closure_class, 500);
    step->start = builder_operand(builder, &closure.start);
    step->end = builder_operand(builder, &closure.end);
    step->kind = closure.path->kind;
    step->scope = builder->scope;
    step->origin = builder_new_variable(builder);
    step->from = builder_new_variable(builder);
    step->to = builder_new_variable(builder);
    if (step->kind != PATH_ZERO)
        plan_closure_step(builder, step, &closure);
    VariableSet variables = builder_facts(builder, pattern)->possible;
    builder_join(builder, variables, variables, builder->rows ? rows / builder->rows : 1);
}
