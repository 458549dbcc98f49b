/* What the evaluator and the functions share. Each family of functions is a file with a table. */
#pragma once

#include "sparql/evaluator.h"
#include "sparql/functions/functions.h"
#include "sparql/functions/regex.h"

/* One place in an expression where a function is called. */
typedef struct {
    const Function *function;
    const EvaluationContext *context;
    size_t count;
    const Value **arguments; /* none is VALUE_NONE */
    uint64_t solution;
    Arena *scratch;
    GError **error; /* set only to fail the whole query */
    Regex *regex;   /* the last one that this place used */
} Call;

typedef enum {
    FUNCTION_STRICT,   /* an error in any argument is its result */
    FUNCTION_VOLATILE, /* strict too */
    FUNCTION_IF,       /* these two choose which arguments to evaluate, so the evaluator runs them */
    FUNCTION_COALESCE,
} FunctionKind;

struct Function {
    const char *name;
    size_t min_arguments, max_arguments;
    Value (*apply)(Call *call);
    int variant; /* tells apart the rows that share `apply` */
    FunctionKind kind;
};

/* The result of a call whose arguments are wrong. */
#define TYPE_ERROR ((Value){0})

/* Each table ends with a row that has no name. */
extern const Function cast_functions[], date_functions[], number_functions[], operator_functions[],
    string_functions[], term_functions[];

/* Room in the scratch arena for a text whose size the query decides. NULL fails the query. */
static inline char *call_reserve(Call *call, size_t size)
{
    if (size >= call->scratch->room && !memory_check(call->context->memory, size, call->error))
        return NULL;
    return arena_bytes(call->scratch, size);
}
