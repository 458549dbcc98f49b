/* What can be said about the variables of a pattern or an expression without looking at the store. */
#pragma once

#include "sparql/engine/variable_set.h"

typedef struct {
    VariableSet certain;   /* bound in every solution */
    VariableSet possible;  /* bound in some */
    VariableSet mentioned; /* anywhere, conditions included */
    VariableSet endpoints; /* of SERVICE, which something else has to bind first */

    /* The pattern's top operator would give other answers if it could see these bound from outside. Apart
     * from them, joining with a pattern is the same as running it on each row with that row's bindings. */
    VariableSet shielded;

    bool is_volatile; /* it binds something like RAND(), so it must not be run once for each row */
} Facts;

typedef struct {
    VariableSet operands;  /* what the evaluator reads */
    VariableSet mentioned; /* with those in the patterns of EXISTS */
    bool has_exists, is_volatile;
} ExpressionFacts;

typedef struct {
    Arena *arena;
    GHashTable *by_pattern;
    VariableSet assigned; /* by BIND or an aggregate */
    VariableSet joined;   /* matched, or assigned twice: their ids meet ids from elsewhere */
    bool saw_volatile;
} FactBook;

const Facts *facts_of(FactBook *book, const Pattern *pattern);
ExpressionFacts facts_of_expression(FactBook *book, const Expression *expression);

/* Whether it is a subquery that only projects, which the parser's renaming has already done. */
bool is_bare_select(const Pattern *pattern);
