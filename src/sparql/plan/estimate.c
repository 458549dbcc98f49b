/* Triple patterns are counted; other patterns get a rough figure from the triples within them. The order is
 * greedy, least fan-out next, from each of the most selective starts. */
#include "sparql/plan/estimate.h"

#include "sparql/service/search.h"

#include <math.h>

enum { SAMPLED_GRAPHS = 8, MAX_STARTS = 6, MAX_PARTS_FOR_STARTS = 64 };

#define NEVER 1e30

/* ---- Triples ---- */

static Extent extent_in(const Builder *builder, const Part *part, Order order)
{
    size_t length = order_prefix_length(order, constant_places(part->places));
    Row prefix = {0};
    for (size_t column = 0; column < length; column++)
        prefix.at[column] = part->places[order_places[order][column]].id;
    const Scope *scope = builder->scope;
    size_t sampled = MIN(scope->count, SAMPLED_GRAPHS);
    double scale = (scope->is_variable ? 1 : (double)scope->count) / (double)MAX(sampled, 1);
    Extent total = {0};
    for (size_t i = 0; i < sampled; i++) {
        Extent extent = txn_extent(builder->planner->run->txn, order,
                                   scope->graphs[i * scope->count / sampled], prefix, length);
        total.rows += extent.rows * scale;
        total.values += extent.values * scale;
    }
    return total;
}

/* Where no order has the place right after the constants, each row is taken to have its own value. */
static double values_in(const Builder *builder, Part *part, Place place)
{
    unsigned constants = constant_places(part->places);
    size_t length = (size_t)__builtin_popcount(constants);
    for (Order order = 0; !part->values[place] && order < ORDER_COUNT; order++)
        if (order_prefix_length(order, constants) == length && order_places[order][length] == place)
            part->values[place] = fmax(1, extent_in(builder, part, order).values);
    return part->values[place] ? part->values[place] : fmax(1, part->rows);
}

Part part_of_triple(Builder *builder, const TriplePattern *triple)
{
    const Slot *slots[] = {&triple->subject, &triple->predicate, &triple->object};
    Part part = {0};
    for (size_t place = 0; place < ROW_COLUMNS; place++) {
        part.places[place] = builder_operand(builder, slots[place]);
        part.variables = set_with(builder->arena, part.variables, part.places[place].variable);
    }
    Order order = order_for(constant_places(part.places));
    size_t length = order_prefix_length(order, constant_places(part.places));
    Extent extent = extent_in(builder, &part, order);
    part.rows = extent.rows;
    if (length < ROW_COLUMNS)
        part.values[order_places[order][length]] = MAX(1, extent.values);
    return part;
}

static double triple_fanout(Builder *builder, Part *part, VariableSet bound)
{
    double most_values = 0;
    double share = 1;
    for (size_t place = 0; place < ROW_COLUMNS; place++)
        if (!part->places[place].id && set_has(bound, part->places[place].variable)) {
            share *= most_values ? 0.05 : 1;
            most_values = fmax(most_values, values_in(builder, part, place));
        }
    if (!most_values)
        return part->rows;
    /* Not every row finds a match, and fewer do if the pattern is small or binds nothing new. */
    share *= (set_includes(bound, part->variables) ? 0.5 : 1) * (0.7 + log1p(part->rows) / 60);
    return share * part->rows / most_values;
}

/* ---- Other patterns ---- */

static double rough_rows(Builder *builder, const Pattern *pattern);

static double closure_rows(Builder *builder, const Pattern *pattern)
{
    const Path *path = pattern->path.path;
    while (path->kind != PATH_LINK && path->kind != PATH_NEGATED && path->part_count)
        path = path->parts[0];
    TriplePattern link = {.predicate.term = path->kind == PATH_LINK ? path->iri : (Term){0}};
    double links = path->kind == PATH_LINK ? part_of_triple(builder, &link).rows : 1e6;
    if (!slot_is_variable(&pattern->path.subject))
        return 10;
    if (!slot_is_variable(&pattern->path.object))
        return 10 + 4 * sqrt(links);
    return pattern->path.path->kind == PATH_ONE_OR_MORE ? 10 * links : 1e9;
}

static bool names_a_node(const Pattern *pattern)
{
    for (size_t i = 0; pattern->kind == PATTERN_TRIPLES && i < pattern->triples.count; i++)
        if (!slot_is_variable(&pattern->triples.items[i].subject))
            return true;
    return pattern->kind == PATTERN_VALUES || (pattern->child_count && names_a_node(pattern->children[0]));
}

static double children_rows(Builder *builder, const Pattern *pattern)
{
    double rows = rough_rows(builder, pattern->children[0]);
    for (size_t i = 1; i < pattern->child_count; i++)
        if (pattern->kind == PATTERN_UNION)
            rows += rough_rows(builder, pattern->children[i]);
        else if (pattern->kind == PATTERN_JOIN)
            rows = fmin(rows, rough_rows(builder, pattern->children[i]));
    return rows;
}

static double compute_rough_rows(Builder *builder, const Pattern *pattern)
{
    Builder inside = *builder;
    double rows = pattern->kind == PATTERN_TRIPLES && pattern->triples.count ? NEVER : 1;
    switch (pattern->kind) {
    case PATTERN_TRIPLES:
        for (size_t i = 0; i < pattern->triples.count; i++)
            rows = fmin(rows, part_of_triple(builder, &pattern->triples.items[i]).rows);
        return rows;
    case PATTERN_PATH: return closure_rows(builder, pattern);
    case PATTERN_VALUES: return (double)pattern->values.row_count;
    case PATTERN_SERVICE: return names_a_node(pattern) || service_search_text(pattern) ? 100 : 1e7;
    case PATTERN_GRAPH:
        inside.scope = plan_graph_scope(builder->planner, &pattern->graph);
        return children_rows(&inside, pattern) * (double)inside.scope->count;
    case PATTERN_FILTER: return children_rows(builder, pattern) / 3;
    case PATTERN_GROUP: return pattern->group.implicit ? 1 : children_rows(builder, pattern) / 10;
    case PATTERN_SELECT: return fmin(children_rows(builder, pattern), (double)pattern->select.limit);
    default: return children_rows(builder, pattern);
    }
}

static double rough_rows(Builder *builder, const Pattern *pattern)
{
    double *rows = g_hash_table_lookup(builder->planner->estimates, pattern);
    if (!rows) {
        rows = arena_new(builder->arena, double, 1);
        *rows = run_continues(builder->planner->run) ? compute_rough_rows(builder, pattern) : 1;
        g_hash_table_insert(builder->planner->estimates, (void *)pattern, rows);
    }
    return *rows;
}

Part part_of_pattern(Builder *builder, const Pattern *pattern)
{
    const Facts *facts = builder_facts(builder, pattern);
    return (Part){.pattern = pattern,
                  .variables = set_minus(builder->arena, facts->possible, facts->shielded),
                  .rows = rough_rows(builder, pattern)};
}

/* ---- Joining ---- */

double part_fanout(Builder *builder, Part *part, VariableSet bound)
{
    if (!part->pattern)
        return triple_fanout(builder, part, bound);
    if (!set_includes(bound, builder_facts(builder, part->pattern)->endpoints))
        return NEVER;
    if (!sets_meet(bound, part->variables))
        return part->rows;
    if (set_includes(bound, part->variables))
        return 0.5;
    return fmin(part->rows, part->pattern->kind == PATTERN_PATH ? 5 : 1.5);
}

double part_probe_cost(const Part *part, double rows)
{
    enum {
        SORTED_PROBE = 10,
        GROUP_ROWS = 128,
        DECODED_GROUP = 300,
        OTHER_PATTERN = 100,
        REMOTE_KEY = 100000
    };
    if (part->pattern)
        return part->pattern->kind == PATTERN_SERVICE && !service_search_text(part->pattern) ? REMOTE_KEY
                                                                                             : OTHER_PATTERN;
    return SORTED_PROBE + DECODED_GROUP * fmin(1, part->rows / GROUP_ROWS / CLAMP(rows, 1, BATCH_ROWS));
}

/* The share of a triple's matches that the pending conditions on its new variables let through. */
static double filtered_share(const Builder *builder, const Part *part, VariableSet bound)
{
    double share = 1;
    for (size_t i = 0; i < builder->pending.count; i++) {
        Variable variable = builder->pending.items[i]->tested;
        if (set_has(part->variables, variable) && !set_has(bound, variable))
            share = fmax(share / 3, 0.05);
    }
    return share;
}

static void swap_parts(Part *a, Part *b)
{
    Part first = *a;
    *a = *b;
    *b = first;
}

static size_t least_fanout(Builder *builder, Part *parts, size_t count, VariableSet bound)
{
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; count > 1 && i < count; i++) {
        double fanout = part_fanout(builder, &parts[i], bound) * filtered_share(builder, &parts[i], bound);
        best = fanout < least ? i : best;
        least = fmin(least, fanout);
    }
    return best;
}

/* Orders all but the first part, and gives the cost. */
static double order_greedily(Builder *builder, Part *parts, size_t count)
{
    VariableSet bound = builder->possible;
    double rows = fmax(builder->rows, 1);
    double cost = 0;
    for (size_t i = 0; i < count && run_continues(builder->planner->run); i++) {
        if (i > 0)
            swap_parts(&parts[i], &parts[i + least_fanout(builder, parts + i, count - i, bound)]);
        double matches = rows * part_fanout(builder, &parts[i], bound);
        cost += rows * part_probe_cost(&parts[i], rows) + 3 * matches;
        rows = fmin(matches * filtered_share(builder, &parts[i], bound), NEVER);
        bound = set_union(builder->arena, bound,
                          parts[i].pattern ? builder_facts(builder, parts[i].pattern)->possible
                                           : parts[i].variables);
    }
    return cost;
}

void parts_order(Builder *builder, Part *parts, size_t count)
{
    if (count < 2)
        return;
    size_t start_count = count > MAX_PARTS_FOR_STARTS ? 1 : MIN(count, MAX_STARTS);
    g_autofree Part *unordered = g_memdup2(parts, count * sizeof *parts);
    g_autofree Part *trial = g_new(Part, count);
    double least = INFINITY;
    for (size_t start = 0; start < start_count; start++) {
        swap_parts(
            &unordered[start],
            &unordered[start + least_fanout(builder, unordered + start, count - start, builder->possible)]);
        memcpy(trial, unordered, count * sizeof *parts);
        swap_parts(&trial[0], &trial[start]);
        double cost = order_greedily(builder, trial, count);
        if (cost < least)
            memcpy(parts, trial, count * sizeof *parts);
        least = fmin(least, cost);
    }
}
