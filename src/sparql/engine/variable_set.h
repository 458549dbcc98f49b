/* Immutable sets of variables, in an arena. A zeroed set is empty. */
#pragma once

#include "sparql/algebra.h"

#define NO_VARIABLE UINT32_MAX

typedef struct {
    size_t word_count; /* the last word is not 0 */
    const uint64_t *words;
} VariableSet;

static inline bool set_is_empty(VariableSet set)
{
    return !set.word_count;
}

static inline bool set_has(VariableSet set, Variable variable)
{
    return variable / 64 < set.word_count && set.words[variable / 64] >> variable % 64 & 1;
}

bool sets_meet(VariableSet a, VariableSet b);
bool set_includes(VariableSet set, VariableSet part);

/* Adding NO_VARIABLE changes nothing. */
VariableSet set_with(Arena *arena, VariableSet set, Variable variable);
VariableSet set_union(Arena *arena, VariableSet a, VariableSet b);
VariableSet set_intersection(Arena *arena, VariableSet a, VariableSet b);
VariableSet set_minus(Arena *arena, VariableSet a, VariableSet b);

VariableSet set_of(Arena *arena, Variables variables);

/* In ascending order. */
Variables set_list(Arena *arena, VariableSet set);
