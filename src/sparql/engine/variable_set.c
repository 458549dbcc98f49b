#include "sparql/engine/variable_set.h"

static uint64_t word_at(VariableSet set, size_t index)
{
    return index < set.word_count ? set.words[index] : 0;
}

static VariableSet trimmed(const uint64_t *words, size_t count)
{
    while (count && !words[count - 1])
        count--;
    return (VariableSet){count, words};
}

bool sets_meet(VariableSet a, VariableSet b)
{
    for (size_t i = 0; i < a.word_count; i++)
        if (a.words[i] & word_at(b, i))
            return true;
    return false;
}

bool set_includes(VariableSet set, VariableSet part)
{
    for (size_t i = 0; i < part.word_count; i++)
        if (part.words[i] & ~word_at(set, i))
            return false;
    return true;
}

VariableSet set_with(Arena *arena, VariableSet set, Variable variable)
{
    if (variable == NO_VARIABLE || set_has(set, variable))
        return set;
    return set_union(arena, set, set_of(arena, (Variables){1, &variable}));
}

VariableSet set_union(Arena *arena, VariableSet a, VariableSet b)
{
    if (set_includes(a, b))
        return a;
    if (set_includes(b, a))
        return b;
    size_t count = MAX(a.word_count, b.word_count);
    uint64_t *words = arena_new(arena, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        words[i] = word_at(a, i) | word_at(b, i);
    return (VariableSet){count, words};
}

VariableSet set_intersection(Arena *arena, VariableSet a, VariableSet b)
{
    return set_minus(arena, a, set_minus(arena, a, b));
}

VariableSet set_minus(Arena *arena, VariableSet a, VariableSet b)
{
    if (!sets_meet(a, b))
        return a;
    uint64_t *words = arena_new(arena, uint64_t, a.word_count);
    for (size_t i = 0; i < a.word_count; i++)
        words[i] = a.words[i] & ~word_at(b, i);
    return trimmed(words, a.word_count);
}

VariableSet set_of(Arena *arena, Variables variables)
{
    size_t count = 0;
    for (size_t i = 0; i < variables.count; i++)
        count = MAX(count, variables.items[i] / 64 + 1);
    uint64_t *words = arena_new(arena, uint64_t, count);
    for (size_t i = 0; i < variables.count; i++)
        words[variables.items[i] / 64] |= (uint64_t)1 << variables.items[i] % 64;
    return (VariableSet){count, words};
}

Variables set_list(Arena *arena, VariableSet set)
{
    size_t count = 0;
    for (size_t i = 0; i < set.word_count; i++)
        count += (size_t)__builtin_popcountll(set.words[i]);
    Variable *items = arena_new(arena, Variable, count);
    Variable *next = items;
    for (size_t i = 0; i < set.word_count; i++)
        for (uint64_t word = set.words[i]; word; word &= word - 1)
            *next++ = (Variable)(64 * i) + (Variable)__builtin_ctzll(word);
    return (Variables){count, items};
}
