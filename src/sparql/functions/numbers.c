/* Arithmetic operators, and the functions on numbers (SPARQL 1.1, section 17.4.4). */
#include "sparql/functions/call.h"

#include "rdf/number.h"

#include <math.h>

static Value calculate(Call *call)
{
    Value result;
    if (number_calculate(call->function->name[0], call->arguments[0], call->arguments[1], call->scratch,
                         &result))
        return result;
    g_set_error(call->error, GPTKB_ERROR, ERROR_LIMIT,
                "a number in the query's arithmetic has more than %d digits; cast it to xsd:double",
                NUMBER_MAX_DIGITS);
    return TYPE_ERROR;
}

static Value plus(Call *call)
{
    const Value *number = call->arguments[0];
    return value_is_number(number) ? number_convert(number, number->kind, call->scratch) : TYPE_ERROR;
}

static Value minus(Call *call)
{
    return number_negate(call->arguments[0], call->scratch);
}

static Value absolute(Call *call)
{
    const Value *number = call->arguments[0];
    return value_is_number(number) && signbit(number_to_double(number)) ? minus(call) : plus(call);
}

static Value round_number(Call *call)
{
    const Value *number = call->arguments[0];
    return value_is_number(number) ? number_round(number, (Rounding)call->function->variant, call->scratch)
                                   : TYPE_ERROR;
}

static Value random_number(G_GNUC_UNUSED Call *call)
{
    return number_real(VALUE_DOUBLE, g_random_double());
}

const Function operator_functions[] = {
    {"+", 2, 2, .apply = calculate},
    {"-", 2, 2, .apply = calculate},
    {"*", 2, 2, .apply = calculate},
    {"/", 2, 2, .apply = calculate},
    {"+", 1, 1, .apply = plus},
    {"-", 1, 1, .apply = minus},
    {0},
};

const Function number_functions[] = {
    {"ABS", 1, 1, .apply = absolute},
    {"ROUND", 1, 1, round_number, .variant = ROUND_HALF_UP},
    {"CEIL", 1, 1, round_number, .variant = ROUND_UP},
    {"FLOOR", 1, 1, round_number, .variant = ROUND_DOWN},
    {"RAND", 0, 0, random_number, .kind = FUNCTION_VOLATILE},
    {0},
};
