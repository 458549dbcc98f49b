/* The four kinds of XSD number: their text, their order and their arithmetic.
 *
 * Integers and decimals are exact. Up to NUMBER_SMALL_DIGITS digits they are 128-bit integers with a scale;
 * longer ones are kept as text, and GMP computes with them.
 */
#pragma once

#include "rdf/value.h"

enum {
    NUMBER_SMALL_DIGITS = 36,
    NUMBER_MAX_DIGITS = 10000, /* of a result of arithmetic; stored numbers have no limit */
    NUMBER_TEXT_BYTES = 48,
};

/* Reads value->text as a number of `kind`. False leaves the value as it was. */
bool number_parse(Value *value, ValueKind kind);

/* Writes the canonical form of a number that is not big, as XPath casts it to a string: 2, 0.5, 1.0E7. */
Text number_write(const Value *number, char buffer[static NUMBER_TEXT_BYTES]);

/* The nearest double. */
double number_to_double(const Value *number);

/* A VALUE_FLOAT or VALUE_DOUBLE. */
static inline Value number_real(ValueKind kind, double real)
{
    return (Value){.kind = kind, .real = kind == VALUE_FLOAT ? (float)real : real};
}

static inline bool number_is_exact(const Value *number)
{
    return number->kind <= VALUE_DECIMAL;
}

/* For an exponent up to NUMBER_SMALL_DIGITS. */
Int128 number_power_of_ten(unsigned exponent);

/* ---- Arithmetic. Results are canonical, and the text of big ones is in `arena`. ---- */

/* `a sign b`, for one of + - * /. The result is VALUE_NONE if either is no number, or for an exact division
 * by zero. False if it would have more than NUMBER_MAX_DIGITS digits. `result` may be `a`. */
bool number_calculate(char sign, const Value *a, const Value *b, Arena *arena, Value *result);

typedef enum { ROUND_DOWN, ROUND_UP, ROUND_HALF_UP, ROUND_TO_ZERO } Rounding;

Value number_round(const Value *number, Rounding rounding, Arena *arena);
Value number_negate(const Value *number, Arena *arena);

/* XPath's cast to a kind of number; VALUE_NONE where an infinity or NaN has no such value. */
Value number_convert(const Value *number, ValueKind kind, Arena *arena);

/* After promotion to a common kind, as SPARQL's operators compare. */
Comparison number_compare(const Value *a, const Value *b);

/* By exact value, which unlike promotion is transitive. NaN comes first. */
int number_order(const Value *a, const Value *b);
