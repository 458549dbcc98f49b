/* The built-in functions, arithmetic operators and casts, as the parser finds them. */
#pragma once

#include "sparql/algebra.h"

/* By its keyword, in any letter case; or NULL. IF and COALESCE are here. BOUND, EXISTS and the aggregates
 * are not. */
const Function *function_find_builtin(Text name);

/* '+' or '-' with one argument or two, '*' or '/' with two; or NULL. */
const Function *function_find_operator(char sign, size_t argument_count);

/* The cast to the datatype `iri`, or NULL. */
const Function *function_find_cast(Text iri);

size_t function_min_arguments(const Function *function);

/* SIZE_MAX where there is no limit. */
size_t function_max_arguments(const Function *function);
