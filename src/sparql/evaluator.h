/* Evaluates expressions and aggregates on values, one solution at a time. It knows nothing of the store. */
#pragma once

#include "rdf/value.h"
#include "sparql/execute.h"

/* What all evaluation in one run of a query shares. Threads may share it. */
typedef struct {
    Text base;
    int64_t now;         /* microseconds since 1970 */
    uint64_t blank_seed; /* random; keeps this run's new blank nodes apart from all others */
    MemoryLimit *memory;
    const RunOptions *options;
} EvaluationContext;

typedef struct Evaluator Evaluator;

/* Prepares `expression` (constants, regular expressions) for use by one thread. */
Evaluator *evaluator_new(const Expression *expression, const EvaluationContext *context);
void evaluator_free(Evaluator *evaluator);

/* `bindings` is indexed by Variable, and filled at least for those that the expression mentions.
 * `solution` is a number that no other solution in the run has; BNODE needs it.
 * A type error gives a VALUE_NONE result. The result's text is in `scratch`, the bindings or the evaluator.
 * False means that the whole query must fail: a limit on time, memory or a regular expression's work. */
bool evaluator_run(Evaluator *evaluator, const Value *bindings, uint64_t solution, Arena *scratch,
                   Value *result, GError **error);

/* Whether equal arguments can give different results: RAND, UUID, STRUUID and BNODE. */
bool function_is_volatile(const Function *function);

/* The name in capitals for a built-in, the sign for arithmetic, the IRI for a cast. */
const char *function_name(const Function *function);

/* The running state of one aggregate other than COUNT, for any number of groups, numbered from 0.
 * The caller has applied DISTINCT. Values are copied where they must be kept. */
typedef struct Accumulators Accumulators;

Accumulators *accumulators_new(const Aggregate *aggregate, MemoryLimit *memory);
void accumulators_free(Accumulators *accumulators);

/* `value` is VALUE_NONE where the argument was unbound or an error. */
void accumulators_add(Accumulators *accumulators, size_t group, const Value *value);

/* Adds all that `other` has seen for `other_group`. */
void accumulators_merge(Accumulators *accumulators, size_t group, const Accumulators *other,
                        size_t other_group);

/* Also right for a group that nothing was added to. The text is in `scratch` or the accumulators. */
void accumulators_result(const Accumulators *accumulators, size_t group, Arena *scratch, Value *result);
