/* Numbers from text and back. */
#include "rdf/number.h"

#include "rdf/scan.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>

/* Doubles hold these powers of ten and these integers exactly, so one division rounds correctly. */
enum { EXACT_DOUBLE_SCALE = 22 };
#define EXACT_DOUBLE_INTEGER (INT64_C(1) << DBL_MANT_DIG)

enum { DIGITS_IN_64_BITS = 18 };

Int128 number_power_of_ten(unsigned exponent)
{
    static const int64_t powers[DIGITS_IN_64_BITS + 1] = {
        1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
    if (exponent <= DIGITS_IN_64_BITS)
        return powers[exponent];
    return (Int128)powers[DIGITS_IN_64_BITS] * powers[exponent - DIGITS_IN_64_BITS];
}

/* ---- Reading ---- */

/* Whether the sign, which may be absent, is a minus. */
static bool take_sign(Text *text)
{
    return !scan_char(text, '+') && scan_char(text, '-');
}

/* Takes an integer or a decimal from the start of `text`, and sets only the digits of `number`. */
static bool take_exact(Text *text, bool may_have_point, Value *number)
{
    bool negative = take_sign(text);
    Text whole = scan_digits(text);
    Text fraction = may_have_point && scan_char(text, '.') ? scan_digits(text) : (Text){0};
    if (!whole.length && !fraction.length)
        return false;
    while (scan_char(&whole, '0'))
        continue;
    while (fraction.length && fraction.data[fraction.length - 1] == '0')
        fraction.length--;
    number->is_big = whole.length + fraction.length > NUMBER_SMALL_DIGITS;
    if (!number->is_big) {
        Int128 magnitude = scan_append_digits(scan_append_digits(0, whole), fraction);
        number->coefficient = negative ? -magnitude : magnitude;
        number->scale = (uint8_t)fraction.length;
    }
    return true;
}

static double read_double(Text text)
{
    g_autofree char *string = g_strndup(text.data, text.length);
    return g_ascii_strtod(string, NULL);
}

static bool parse_real(Text text, double *real)
{
    Value mantissa = {.kind = VALUE_DECIMAL, .text = text};
    Text rest = text;
    if (!take_exact(&rest, true, &mantissa)) {
        rest = text;
        bool negative = take_sign(&rest);
        bool is_nan = text_equal(text, TEXT("NaN"));
        *real = is_nan ? NAN : negative ? -INFINITY : INFINITY;
        return is_nan || text_equal(rest, TEXT("INF"));
    }
    if (!rest.length) {
        *real = copysign(number_to_double(&mantissa), text.data[0] == '-' ? -1 : 1);
        return true;
    }
    if (!scan_char(&rest, 'e') && !scan_char(&rest, 'E'))
        return false;
    take_sign(&rest);
    if (!scan_digits(&rest).length || rest.length)
        return false;
    *real = read_double(text);
    return true;
}

bool number_parse(Value *value, ValueKind kind)
{
    if (kind >= VALUE_FLOAT) {
        double real = 0;
        if (!parse_real(value->text, &real))
            return false;
        value->real = number_real(kind, real).real;
    } else {
        Value digits = {0};
        Text rest = value->text;
        if (!take_exact(&rest, kind == VALUE_DECIMAL, &digits) || rest.length)
            return false;
        value->coefficient = digits.coefficient;
        value->scale = digits.scale;
        value->is_big = digits.is_big;
    }
    value->kind = kind;
    return true;
}

double number_to_double(const Value *number)
{
    if (!number_is_exact(number))
        return number->real;
    if (number->is_big)
        return read_double(number->text);
    Int128 coefficient = number->coefficient;
    if (number->scale > EXACT_DOUBLE_SCALE || ABS(coefficient) > EXACT_DOUBLE_INTEGER) {
        char buffer[NUMBER_TEXT_BYTES];
        return read_double(number_write(number, buffer));
    }
    double real = (double)(int64_t)coefficient;
    return number->scale ? real / (double)number_power_of_ten(number->scale) : real;
}

/* ---- Writing ---- */

static char take_last_digit(Int128 *magnitude)
{
    /* Dividing 128 bits is a slow library call. */
    Int128 rest = *magnitude <= UINT64_MAX ? (uint64_t)*magnitude / 10 : *magnitude / 10;
    char digit = (char)('0' + (*magnitude - rest * 10));
    *magnitude = rest;
    return digit;
}

/* Writes backwards from `end`. */
static Text write_exact(const Value *number, char *end)
{
    Int128 magnitude = ABS(number->coefficient);
    char *start = end;
    for (unsigned i = 0; i < number->scale; i++) {
        char digit = take_last_digit(&magnitude);
        if (digit != '0' || start < end)
            *--start = digit;
    }
    if (start < end)
        *--start = '.';
    do
        *--start = take_last_digit(&magnitude);
    while (magnitude);
    if (number->coefficient < 0)
        *--start = '-';
    return (Text){start, (size_t)(end - start)};
}

/* The fewest digits that read back as `real`, as a decimal from 1 to 10 and a power of ten. */
static Value shortest_mantissa(const Value *real, int *exponent)
{
    bool is_float = real->kind == VALUE_FLOAT;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = is_float ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        char format[sizeof "%.16e"];
        g_snprintf(format, sizeof format, "%%.%de", digits - 1);
        g_ascii_formatd(text, sizeof text, format, real->real);
        if (number_real(real->kind, g_ascii_strtod(text, NULL)).real == real->real)
            break;
    }
    Value mantissa = {.kind = VALUE_DECIMAL};
    Text rest = text_of(text);
    take_exact(&rest, true, &mantissa);
    *exponent = (int)strtol(rest.data + 1, NULL, 10);
    return mantissa;
}

static Text write_real(const Value *number, char buffer[static NUMBER_TEXT_BYTES])
{
    enum { PLAIN_EXPONENT = 6 };
    double real = number->real;
    if (isnan(real))
        return TEXT("NaN");
    if (isinf(real))
        return real < 0 ? TEXT("-INF") : TEXT("INF");
    if (real == 0)
        return signbit(real) ? TEXT("-0") : TEXT("0");

    int exponent = 0;
    Value decimal = shortest_mantissa(number, &exponent);
    if (exponent >= -PLAIN_EXPONENT && exponent < PLAIN_EXPONENT) {
        decimal.coefficient *= number_power_of_ten((unsigned)MAX(exponent, 0));
        decimal.scale += MAX(-exponent, 0);
        return write_exact(&decimal, buffer + NUMBER_TEXT_BYTES);
    }
    char digits[NUMBER_TEXT_BYTES];
    Text mantissa = write_exact(&decimal, digits + sizeof digits);
    g_snprintf(buffer, NUMBER_TEXT_BYTES, "%.*s%sE%d", TEXT_ARGS(mantissa), decimal.scale ? "" : ".0",
               exponent);
    return text_of(buffer);
}

Text number_write(const Value *number, char buffer[static NUMBER_TEXT_BYTES])
{
    return number_is_exact(number) ? write_exact(number, buffer + NUMBER_TEXT_BYTES)
                                   : write_real(number, buffer);
}
