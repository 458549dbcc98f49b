/* Whether two entities of one block are duplicates, going by their names and facts. */
#pragma once

#include "consolidate/merges.h"

/* Whether the words of a relation's name say "birth date". */
bool names_birth_date(const char *words);

/* A hash that a value shares with its other spellings; with options->paper, only with itself. */
typedef struct {
    uint64_t hash;
    uint64_t other_hash; /* for the second reading of a date such as 03/04/1990; else the same */
    bool is_day;
} ValueKey;

ValueKey value_key(const StepRun *run, const Term *value);

uint64_t count_facts(StepRun *run, const Term *entity);

Verdict judge_entities(StepRun *run, const Name *old, const Name *new);
