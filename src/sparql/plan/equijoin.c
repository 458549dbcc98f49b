/* Finds joins that are written as a condition, such as FILTER(LCASE(?a) = LCASE(?b)), and would otherwise be
 * a product of two sides. Each side gets a hash of its expression, and they join on that. The condition is
 * still applied afterwards. */
#include "sparql/functions/functions.h"
#include "sparql/plan/estimate.h"

/* Fewer rows than this might as well each read the other side, which needs no memory. */
enum { LEAST_ROWS = 4 };

/* The parts that share variables with the first, directly or not. */
typedef struct {
    Part *parts;
    size_t count;
    Part *others;
    VariableSet certain, mentioned;
} Side;

static void add_to_side(Builder *builder, Side *side, const Part *part)
{
    const Facts *facts = part->pattern ? builder_facts(builder, part->pattern) : NULL;
    side->certain = set_union(builder->arena, side->certain, facts ? facts->certain : part->variables);
    side->mentioned = set_union(builder->arena, side->mentioned, facts ? facts->mentioned : part->variables);
    side->parts[side->count++] = *part;
}

static Side find_side(Builder *builder, const Part *parts, size_t count)
{
    Side side = {.parts = arena_new(builder->arena, Part, count),
                 .others = arena_new(builder->arena, Part, count)};
    size_t other_count = count - 1;
    memcpy(side.others, parts + 1, other_count * sizeof *parts);
    add_to_side(builder, &side, parts);
    for (size_t known = 0; known < side.count;) {
        known = side.count;
        size_t kept = 0;
        for (size_t i = 0; i < other_count; i++)
            if (sets_meet(side.others[i].variables, side.mentioned))
                add_to_side(builder, &side, &side.others[i]);
            else
                side.others[kept++] = side.others[i];
        other_count = kept;
    }
    return side;
}

static bool is_equation(const Condition *condition)
{
    const Expression *expression = condition->expression;
    return !condition->facts.has_exists && !condition->facts.is_volatile &&
           condition->tested == NO_VARIABLE &&
           (expression->kind == EXPRESSION_EQUAL ||
            (expression->kind == EXPRESSION_CALL &&
             expression->function == function_find_builtin(TEXT("sameTerm"))));
}

static bool depends_on(Builder *builder, const Expression *expression, VariableSet variables)
{
    VariableSet operands = facts_of_expression(&builder->planner->facts, expression).operands;
    return !set_is_empty(operands) && set_includes(variables, operands);
}

static void join_on_hashes(Builder *builder, const Expression *own, Side *side, const Expression *other)
{
    conditions_apply_ready(builder, true);
    Variable key = builder_new_variable(builder);
    Builder source =
        builder_start(builder, builder->repeats == REPEATS_IGNORED ? REPEATS_IGNORED : REPEATS_EXACT);
    source.pending = builder->pending;
    conditions_withhold(&source, builder->possible);
    plan_parts(&source, side->parts, side->count);
    conditions_apply_ready(&source, true);
    plan_hash(&source, other, key, TRUE_ID);
    plan_hash(builder, own, key, FALSE_ID);
    plan_join_with(builder, &source, source.possible);
}

size_t plan_equijoin(Builder *builder, Part *parts, size_t count)
{
    if (!builder->planner->optimizes || builder->rows < LEAST_ROWS ||
        sets_meet(parts[0].variables, builder->possible))
        return 0;
    Side side = {0};
    for (size_t i = 0; i < builder->pending.count; i++) {
        if (!is_equation(builder->pending.items[i]))
            continue;
        side = side.count ? side : find_side(builder, parts, count);
        const Expression *const *halves = builder->pending.items[i]->expression->arguments;
        size_t own = depends_on(builder, halves[1], builder->certain);
        if (!sets_meet(side.mentioned, builder->possible) &&
            depends_on(builder, halves[own], builder->certain) &&
            depends_on(builder, halves[1 - own], side.certain)) {
            join_on_hashes(builder, halves[own], &side, halves[1 - own]);
            memcpy(parts + side.count, side.others, (count - side.count) * sizeof *parts);
            return side.count;
        }
    }
    return 0;
}
