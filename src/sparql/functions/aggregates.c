/* The set functions other than COUNT (SPARQL 1.1, section 18.5.1).
 *
 * An unbound or erroneous argument makes its group's result an error, except that SAMPLE passes over it.
 */
#include "sparql/evaluator.h"

#include "rdf/number.h"

typedef struct {
    Value value;    /* the sum, the choice or the joined text; its texts are in `bytes` */
    uint64_t count; /* of the values seen */
    char *bytes;
    size_t capacity;
    bool failed;
} Accumulator;

struct Accumulators {
    const Aggregate *aggregate;
    MemoryLimit *memory;
    Accumulator *groups;
    size_t capacity;
    Arena scratch;
};

Accumulators *accumulators_new(const Aggregate *aggregate, MemoryLimit *memory)
{
    Accumulators *accumulators = g_new(Accumulators, 1);
    *accumulators = (Accumulators){.aggregate = aggregate, .memory = memory, .scratch.limit = memory};
    return accumulators;
}

void accumulators_free(Accumulators *accumulators)
{
    if (!accumulators)
        return;
    size_t size = accumulators->capacity * sizeof(Accumulator);
    for (size_t i = 0; i < accumulators->capacity; i++) {
        size += accumulators->groups[i].capacity;
        g_free(accumulators->groups[i].bytes);
    }
    memory_count(accumulators->memory, size, 0);
    g_free(accumulators->groups);
    arena_clear(&accumulators->scratch);
    g_free(accumulators);
}

static Accumulator *reach_group(Accumulators *accumulators, size_t group)
{
    size_t old = accumulators->capacity;
    if (group >= old) {
        size_t capacity = MAX(group + 1, old + old / 2);
        accumulators->groups = g_renew(Accumulator, accumulators->groups, capacity);
        memset(accumulators->groups + old, 0, (capacity - old) * sizeof(Accumulator));
        memory_count(accumulators->memory, old * sizeof(Accumulator), capacity * sizeof(Accumulator));
        accumulators->capacity = capacity;
    }
    return &accumulators->groups[group];
}

/* Copies `text` to `offset` in the group's bytes, which may move, and returns where it ends. */
static size_t put_text(Accumulator *group, size_t offset, Text text, MemoryLimit *memory)
{
    size_t end = offset + text.length;
    if (end >= group->capacity) {
        memory_count(memory, group->capacity, 2 * end + 1);
        group->capacity = 2 * end + 1;
        group->bytes = g_realloc(group->bytes, group->capacity);
    }
    if (text.length)
        memcpy(group->bytes + offset, text.data, text.length);
    return end;
}

static void keep(Accumulator *group, const Value *value, MemoryLimit *memory)
{
    group->value = *value;
    if (!value->text.data && !value->qualifier.data)
        return;
    put_text(group, put_text(group, 0, value->text, memory), value->qualifier, memory);
    group->value.text.data = group->bytes;
    group->value.qualifier.data = group->bytes + value->text.length;
}

static void add_number(Accumulators *accumulators, Accumulator *group, const Value *value)
{
    if (!group->count)
        group->value = value_integer(0);
    Value *sum = &group->value;
    group->failed = !number_calculate('+', sum, value, &accumulators->scratch, sum) || !sum->kind;
    if (sum->is_big) {
        keep(group, sum, accumulators->memory);
        arena_reset(&accumulators->scratch);
    }
}

static void add_text(Accumulators *accumulators, Accumulator *group, const Value *value)
{
    size_t end = group->value.text.length;
    if (group->count)
        end = put_text(group, end, accumulators->aggregate->separator, accumulators->memory);
    end = put_text(group, end, value_text(value, &accumulators->scratch), accumulators->memory);
    arena_reset(&accumulators->scratch);
    group->value = value_string((Text){group->bytes, end});
    group->failed = value->kind == VALUE_BLANK;
}

/* Takes in `value`, which stands for `count` values. */
static void combine(Accumulators *accumulators, size_t index, const Value *value, uint64_t count)
{
    AggregateKind kind = accumulators->aggregate->kind;
    Accumulator *group = reach_group(accumulators, index);
    if (!value->kind && kind != AGGREGATE_SAMPLE)
        group->failed = true;
    if (!value->kind || group->failed)
        return;
    if (kind == AGGREGATE_SUM || kind == AGGREGATE_AVG)
        add_number(accumulators, group, value);
    else if (kind == AGGREGATE_GROUP_CONCAT)
        add_text(accumulators, group, value);
    else if (!group->count || (kind == AGGREGATE_MIN && value_order(value, &group->value) < 0) ||
             (kind == AGGREGATE_MAX && value_order(value, &group->value) > 0))
        keep(group, value, accumulators->memory);
    group->count += count;
}

void accumulators_add(Accumulators *accumulators, size_t group, const Value *value)
{
    combine(accumulators, group, value, 1);
}

static const Accumulator *find_group(const Accumulators *accumulators, size_t group)
{
    static const Accumulator empty;
    return group < accumulators->capacity ? &accumulators->groups[group] : &empty;
}

void accumulators_merge(Accumulators *accumulators, size_t group, const Accumulators *other,
                        size_t other_group)
{
    const Accumulator *seen = find_group(other, other_group);
    if (seen->failed)
        reach_group(accumulators, group)->failed = true;
    else if (seen->count)
        combine(accumulators, group, &seen->value, seen->count);
}

void accumulators_result(const Accumulators *accumulators, size_t group, Arena *scratch, Value *result)
{
    AggregateKind kind = accumulators->aggregate->kind;
    const Accumulator *seen = find_group(accumulators, group);
    Value count = value_integer((int64_t)seen->count);
    if (seen->failed)
        *result = (Value){0};
    else if (!seen->count && (kind == AGGREGATE_SUM || kind == AGGREGATE_AVG))
        *result = value_integer(0);
    else if (!seen->count && kind == AGGREGATE_GROUP_CONCAT)
        *result = value_string(TEXT(""));
    else if (kind == AGGREGATE_AVG)
        number_calculate('/', &seen->value, &count, scratch, result);
    else
        *result = seen->value;
}
