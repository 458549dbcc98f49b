/* Arithmetic and comparison of numbers.
 *
 * Each exact operation first tries 128 bits, and is done again on GMP's rationals if they overflow.
 * A quotient that does not end is cut off after QUOTIENT_PLACES decimal places, or as many as the dividend
 * has; the places are doubled until it has QUOTIENT_DIGITS significant digits.
 */
#include "rdf/number.h"

#include <glib.h>
#include <gmp.h>
#include <math.h>

enum { QUOTIENT_PLACES = 18, QUOTIENT_DIGITS = 12 };

static int sign_of(int number)
{
    return (number > 0) - (number < 0);
}

/* ---- Rationals ---- */

/* Sets `rational` to a finite number, and returns its decimal places. */
static size_t read_rational(mpq_t rational, const Value *number)
{
    if (!number_is_exact(number)) {
        mpq_set_d(rational, number->real);
        return 0;
    }
    char buffer[NUMBER_TEXT_BYTES];
    Text text = number->is_big ? number->text : number_write(number, buffer);
    g_autofree char *digits = g_strndup(text.data, text.length);
    char *point = strchr(digits, '.');
    size_t places = point ? strlen(point + 1) : 0;
    if (point)
        memmove(point, point + 1, places + 1);
    mpz_set_str(mpq_numref(rational), digits + (digits[0] == '+'), 10);
    mpz_ui_pow_ui(mpq_denref(rational), 10, places);
    mpq_canonicalize(rational);
    return places;
}

/* Sets `coefficient` to rational * 10^places, cut off, and says whether nothing was lost. */
static bool scale_rational(mpz_t coefficient, const mpq_t rational, size_t places)
{
    mpz_ui_pow_ui(coefficient, 10, places);
    mpz_mul(coefficient, coefficient, mpq_numref(rational));
    bool is_whole = mpz_divisible_p(coefficient, mpq_denref(rational));
    mpz_tdiv_q(coefficient, coefficient, mpq_denref(rational));
    return is_whole;
}

static Value from_coefficient(const mpz_t coefficient, size_t places, ValueKind kind, Arena *arena)
{
    g_autofree char *digits = g_malloc(mpz_sizeinbase(coefficient, 10) + 2);
    bool negative = mpz_get_str(digits, 10, coefficient)[0] == '-';
    g_autoptr(GString) text = g_string_new(digits + negative);
    while (text->len <= places)
        g_string_prepend_c(text, '0');
    for (; places && text->str[text->len - 1] == '0'; places--)
        g_string_truncate(text, text->len - 1);
    if (places)
        g_string_insert_c(text, (gssize)(text->len - places), '.');
    if (negative)
        g_string_prepend_c(text, '-');

    Value number = {.text = {text->str, text->len}};
    number_parse(&number, kind);
    number.text = number.is_big ? arena_copy(arena, number.text) : (Text){0};
    return number;
}

static Value from_rational(const mpq_t rational, size_t places, ValueKind kind, Arena *arena)
{
    mpz_t coefficient;
    mpz_init(coefficient);
    while (!scale_rational(coefficient, rational, places) &&
           mpz_cmpabs_ui(coefficient, (unsigned long)number_power_of_ten(QUOTIENT_DIGITS - 1)) < 0)
        places *= 2;
    Value number = from_coefficient(coefficient, places, kind, arena);
    mpz_clear(coefficient);
    return number;
}

static int compare_rationals(const Value *a, const Value *b)
{
    mpq_t x, y;
    mpq_inits(x, y, NULL);
    read_rational(x, a);
    read_rational(y, b);
    int order = sign_of(mpq_cmp(x, y));
    mpq_clears(x, y, NULL);
    return order;
}

static Value calculate_rationals(char sign, const Value *a, const Value *b, ValueKind kind, Arena *arena)
{
    mpq_t x, y;
    mpq_inits(x, y, NULL);
    size_t a_places = read_rational(x, a);
    size_t b_places = read_rational(y, b);
    switch (sign) {
    case '+': mpq_add(x, x, y); break;
    case '-': mpq_sub(x, x, y); break;
    case '*': mpq_mul(x, x, y); break;
    default: mpq_div(x, x, y);
    }
    Value number =
        from_rational(x, sign == '/' ? MAX(a_places, QUOTIENT_PLACES) : a_places + b_places, kind, arena);
    mpq_clears(x, y, NULL);
    return number;
}

/* ---- 128 bits. False means overflow. ---- */

static bool rescale(const Value *number, unsigned scale, Int128 *coefficient)
{
    *coefficient = number->coefficient;
    unsigned shift = scale - number->scale;
    return !shift || (shift <= NUMBER_SMALL_DIGITS &&
                      !__builtin_mul_overflow(*coefficient, number_power_of_ten(shift), coefficient));
}

static bool divide_small(const Value *a, const Value *b, Int128 *quotient)
{
    Int128 dividend = 0;
    if (a->scale > QUOTIENT_PLACES || !rescale(a, QUOTIENT_PLACES + b->scale, &dividend))
        return false;
    *quotient = dividend / b->coefficient;
    return ABS(*quotient) >= number_power_of_ten(QUOTIENT_DIGITS - 1) ||
           *quotient * b->coefficient == dividend;
}

static bool calculate_small(char sign, const Value *a, const Value *b, ValueKind kind, Value *result)
{
    const Int128 bound = (Int128)INT64_C(1000000000000000000) * INT64_C(1000000000000000000);
    unsigned scale = MAX(a->scale, b->scale);
    Int128 x = 0, y = 0;
    bool fits = false;
    if (sign == '*') {
        scale = a->scale + b->scale;
        fits = scale <= NUMBER_SMALL_DIGITS && !__builtin_mul_overflow(a->coefficient, b->coefficient, &x);
    } else if (sign == '/') {
        scale = QUOTIENT_PLACES;
        fits = divide_small(a, b, &x);
    } else {
        fits = rescale(a, scale, &x) && rescale(b, scale, &y) &&
               !__builtin_add_overflow(x, sign == '+' ? y : -y, &x);
    }
    if (!fits || x <= -bound || x >= bound)
        return false;
    *result = (Value){.kind = kind, .scale = (uint8_t)scale, .coefficient = x};
    return true;
}

/* ---- Any number ---- */

static double promote(const Value *number, ValueKind kind)
{
    return number_real(kind, number_to_double(number)).real;
}

static double calculate_reals(char sign, double x, double y)
{
    switch (sign) {
    case '+': return x + y;
    case '-': return x - y;
    case '*': return x * y;
    default: return x / y;
    }
}

static size_t count_digits(Text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += g_ascii_isdigit(text.data[i]);
    return count;
}

bool number_calculate(char sign, const Value *a, const Value *b, Arena *arena, Value *result)
{
    ValueKind kind = MAX(MAX(a->kind, b->kind), sign == '/' ? VALUE_DECIMAL : VALUE_INTEGER);
    if (!value_is_number(a) || !value_is_number(b) ||
        (sign == '/' && kind == VALUE_DECIMAL && !b->is_big && !b->coefficient)) {
        *result = (Value){0};
    } else if (kind >= VALUE_FLOAT) {
        *result = number_real(kind, calculate_reals(sign, promote(a, kind), promote(b, kind)));
    } else if (a->is_big || b->is_big || !calculate_small(sign, a, b, kind, result)) {
        *result = calculate_rationals(sign, a, b, kind, arena);
        return count_digits(result->text) <= NUMBER_MAX_DIGITS;
    }
    return true;
}

static Value multiply(const Value *number, int factor, Arena *arena)
{
    Value product = value_integer(factor);
    number_calculate('*', &product, number, arena, &product);
    return product;
}

Value number_negate(const Value *number, Arena *arena)
{
    return multiply(number, -1, arena);
}

/* What to add to a number that was cut off towards zero. The rest is what was cut off, with its sign, and
 * `against_half` compares its size to one half. */
static int rounding_step(Rounding rounding, int rest_sign, int against_half)
{
    switch (rounding) {
    case ROUND_DOWN: return -(rest_sign < 0);
    case ROUND_UP: return rest_sign > 0;
    case ROUND_HALF_UP: return rest_sign > 0 ? against_half >= 0 : -(against_half > 0);
    default: return 0;
    }
}

static Value round_rational(const Value *number, Rounding rounding, ValueKind kind, Arena *arena)
{
    mpq_t rational;
    mpz_t whole, rest;
    mpq_init(rational);
    mpz_inits(whole, rest, NULL);
    read_rational(rational, number);
    mpz_tdiv_qr(whole, rest, mpq_numref(rational), mpq_denref(rational));
    mpz_mul_2exp(rest, rest, 1);
    mpz_set_si(rest, rounding_step(rounding, mpz_sgn(rest), mpz_cmpabs(rest, mpq_denref(rational))));
    mpz_add(whole, whole, rest);
    Value rounded = from_coefficient(whole, 0, kind, arena);
    mpz_clears(whole, rest, NULL);
    mpq_clear(rational);
    return rounded;
}

Value number_round(const Value *number, Rounding rounding, Arena *arena)
{
    if (number->is_big)
        return round_rational(number, rounding, number->kind, arena);
    if (!number_is_exact(number)) {
        double whole = 0;
        double rest = modf(number->real, &whole);
        whole += rounding_step(rounding, (rest > 0) - (rest < 0), (fabs(rest) > 0.5) - (fabs(rest) < 0.5));
        return number_real(number->kind, copysign(whole, number->real));
    }
    Int128 unit = number_power_of_ten(number->scale);
    Int128 whole = number->scale ? number->coefficient / unit : number->coefficient;
    Int128 rest = 2 * (number->coefficient - whole * unit);
    whole += rounding_step(rounding, (rest > 0) - (rest < 0), (ABS(rest) > unit) - (ABS(rest) < unit));
    return (Value){.kind = number->kind, .coefficient = whole};
}

/* The decimal that a finite float or double is written as. */
static Value real_to_decimal(const Value *real, Arena *arena)
{
    char buffer[NUMBER_TEXT_BYTES];
    Text text = number_write(real, buffer);
    const char *mark = memchr(text.data, 'E', text.length);
    Value decimal = {.text = {text.data, mark ? (size_t)(mark - text.data) : text.length}};
    number_parse(&decimal, VALUE_DECIMAL);
    decimal.text = (Text){0};
    int64_t exponent = mark ? g_ascii_strtoll(mark + 1, NULL, 10) : 0;
    while (exponent) {
        int64_t step = CLAMP(exponent, -QUOTIENT_PLACES, QUOTIENT_PLACES);
        Value factor = {.kind = VALUE_DECIMAL,
                        .scale = (uint8_t)MAX(-step, 0),
                        .coefficient = number_power_of_ten((unsigned)MAX(step, 0))};
        number_calculate('*', &decimal, &factor, arena, &decimal);
        exponent -= step;
    }
    return decimal;
}

Value number_convert(const Value *number, ValueKind kind, Arena *arena)
{
    if (kind >= VALUE_FLOAT)
        return number_real(kind, number_to_double(number));
    bool is_exact = number_is_exact(number);
    if (!is_exact && !isfinite(number->real))
        return (Value){0};
    Value exact;
    if (kind == VALUE_DECIMAL)
        exact = is_exact ? multiply(number, 1, arena) : real_to_decimal(number, arena);
    else if (is_exact)
        exact = number_round(number, ROUND_TO_ZERO, arena);
    else if (fabs(number->real) < 0x1p63)
        exact = value_integer((int64_t)number->real);
    else
        exact = round_rational(number, ROUND_TO_ZERO, kind, arena);
    exact.kind = kind;
    return exact;
}

/* ---- Comparing ---- */

static int compare_exact(const Value *a, const Value *b)
{
    unsigned scale = MAX(a->scale, b->scale);
    Int128 x = 0, y = 0;
    if (a->is_big || b->is_big || !rescale(a, scale, &x) || !rescale(b, scale, &y))
        return compare_rationals(a, b);
    return (x > y) - (x < y);
}

Comparison number_compare(const Value *a, const Value *b)
{
    ValueKind kind = MAX(a->kind, b->kind);
    if (kind <= VALUE_DECIMAL)
        return (Comparison)compare_exact(a, b);
    double x = promote(a, kind), y = promote(b, kind);
    return isunordered(x, y) ? COMPARISON_UNORDERED : (Comparison)((x > y) - (x < y));
}

int number_order(const Value *a, const Value *b)
{
    bool a_is_exact = number_is_exact(a), b_is_exact = number_is_exact(b);
    if (a_is_exact && b_is_exact)
        return compare_exact(a, b);
    double x = number_to_double(a), y = number_to_double(b);
    if (isunordered(x, y))
        return !isnan(x) - !isnan(y);
    if (x != y || a_is_exact == b_is_exact)
        return (x > y) - (x < y);
    if (isinf(x)) /* the exact one is only very large */
        return (x > 0) == a_is_exact ? -1 : 1;
    return compare_rationals(a, b);
}
