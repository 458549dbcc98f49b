#include "rdf/moment.h"

#include "rdf/number.h"
#include "rdf/scan.h"

#include <glib.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, MAX_ZONE_MINUTES = 14 * 60 };
enum { MAX_YEAR_DIGITS = 9, MAX_DURATION_DIGITS = 18 };

/* The parts that each kind is written with. */
enum { HAS_YEAR = 1, HAS_MONTH = 2, HAS_DAY = 4, HAS_TIME = 8 };
static const unsigned parts_of[] = {
    [VALUE_DATE_TIME] = HAS_YEAR | HAS_MONTH | HAS_DAY | HAS_TIME,
    [VALUE_DATE] = HAS_YEAR | HAS_MONTH | HAS_DAY,
    [VALUE_YEAR_MONTH] = HAS_YEAR | HAS_MONTH,
    [VALUE_YEAR] = HAS_YEAR,
    [VALUE_TIME] = HAS_TIME,
};

static const Moment reference = {.year = 1972, .month = 1, .day = 1};

/* ---- The calendar ---- */

static unsigned days_in_month(const Moment *moment)
{
    static const uint8_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int32_t year = moment->year;
    return days[moment->month - 1] + (moment->month == 2 && year % 4 == 0 && (year % 100 || year % 400 == 0));
}

static void advance_one_day(Moment *moment)
{
    if (moment->day++ < days_in_month(moment))
        return;
    moment->day = 1;
    moment->year += moment->month == 12;
    moment->month = moment->month % 12 + 1;
}

int64_t moment_seconds(const Moment *moment)
{
    /* Years begin in March, so that a leap day comes last, and are moved up by whole cycles past zero. */
    enum { CYCLES = 3000000, CYCLE_YEARS = 400, CYCLE_DAYS = 146097, DAYS_TO_1970 = 719468 };
    int64_t year = moment->year + (int64_t)CYCLES * CYCLE_YEARS - (moment->month <= 2);
    int64_t days = year * 365 + year / 4 - year / 100 + year / 400 +
                   (153 * ((moment->month + 9) % 12) + 2) / 5 + moment->day - 1 -
                   (int64_t)CYCLES * CYCLE_DAYS - DAYS_TO_1970;
    int time = moment->hour * HOUR + (moment->minute - moment->zone_minutes) * MINUTE + moment->second;
    return days * DAY + time;
}

/* Compares `a`, moved by some seconds, with `b`. */
static int order_shifted(const Moment *a, int shift, const Moment *b)
{
    int64_t difference = moment_seconds(a) + shift - moment_seconds(b);
    if (!difference)
        difference = (int64_t)a->nanosecond - b->nanosecond;
    return (difference > 0) - (difference < 0);
}

/* Orders as the moment does among those of its zone, without the calendar's arithmetic. */
static Int128 local_key(const Moment *moment)
{
    int64_t date = (moment->year * INT64_C(16) + moment->month) * 32 + moment->day;
    int64_t seconds = date * DAY + moment->hour * HOUR + moment->minute * MINUTE + moment->second;
    return (Int128)seconds * NANOSECONDS_PER_SECOND + moment->nanosecond;
}

int moment_order(const Moment *a, const Moment *b)
{
    if (a->zone_minutes != b->zone_minutes)
        return order_shifted(a, 0, b);
    Int128 x = local_key(a), y = local_key(b);
    return (x > y) - (x < y);
}

Comparison moment_compare(const Moment *a, const Moment *b)
{
    if (a->has_zone == b->has_zone)
        return (Comparison)moment_order(a, b);
    int order = order_shifted(a, MAX_ZONE_MINUTES * MINUTE, b);
    return order == order_shifted(a, -MAX_ZONE_MINUTES * MINUTE, b) ? (Comparison)order : COMPARISON_ERROR;
}

Value moment_at(int64_t microseconds)
{
    time_t seconds = microseconds / G_USEC_PER_SEC;
    struct tm parts;
    gmtime_r(&seconds, &parts);
    Moment moment = {.year = 1900 + parts.tm_year,
                     .month = (uint8_t)(parts.tm_mon + 1),
                     .day = (uint8_t)parts.tm_mday,
                     .hour = (uint8_t)parts.tm_hour,
                     .minute = (uint8_t)parts.tm_min,
                     .second = (uint8_t)parts.tm_sec,
                     .has_zone = true,
                     .nanosecond = (uint32_t)(microseconds % G_USEC_PER_SEC * 1000)};
    return (Value){.kind = VALUE_DATE_TIME, .moment = moment};
}

bool moment_has_parts(ValueKind kind, ValueKind other)
{
    return !(parts_of[other] & ~parts_of[kind]);
}

Value moment_convert(const Value *value, ValueKind kind)
{
    unsigned parts = parts_of[kind];
    if (!moment_has_parts(value->kind, kind == VALUE_DATE_TIME ? VALUE_DATE : kind))
        return (Value){0};
    const Moment *from = &value->moment;
    Moment moment =
        parts & HAS_TIME ? *from : (Moment){.has_zone = from->has_zone, .zone_minutes = from->zone_minutes};
    moment.year = (parts & HAS_YEAR ? from : &reference)->year;
    moment.month = (parts & HAS_MONTH ? from : &reference)->month;
    moment.day = (parts & HAS_DAY ? from : &reference)->day;
    return (Value){.kind = kind, .moment = moment};
}

/* ---- Reading ---- */

/* Takes two digits that make a number from `low` to `high`. */
static bool take_field(Text *text, unsigned low, unsigned high, uint8_t *field)
{
    Text digits = scan_digits(text);
    if (digits.length != 2)
        return false;
    *field = (uint8_t)scan_append_digits(0, digits);
    return *field >= low && *field <= high;
}

static bool take_year(Text *text, Moment *moment)
{
    bool negative = scan_char(text, '-');
    Text digits = scan_digits(text);
    if (digits.length < 4 || digits.length > MAX_YEAR_DIGITS || (digits.length > 4 && digits.data[0] == '0'))
        return false;
    moment->year = (int32_t)scan_append_digits(0, digits) * (negative ? -1 : 1);
    return true;
}

/* Takes the fraction of a second, if there is one. */
static bool take_fraction(Text *text, uint32_t *nanosecond)
{
    if (!scan_char(text, '.'))
        return true;
    Text digits = scan_digits(text);
    digits.length = MIN(digits.length, NANOSECOND_DIGITS);
    *nanosecond =
        (uint32_t)(scan_append_digits(0, digits) * number_power_of_ten(NANOSECOND_DIGITS - digits.length));
    return digits.length > 0;
}

static bool take_time(Text *text, bool has_day, Moment *moment)
{
    if (!take_field(text, 0, 24, &moment->hour) || !scan_char(text, ':') ||
        !take_field(text, 0, 59, &moment->minute) || !scan_char(text, ':') ||
        !take_field(text, 0, 59, &moment->second) || !take_fraction(text, &moment->nanosecond))
        return false;
    if (moment->hour < 24)
        return true;
    moment->hour = 0;
    if (has_day)
        advance_one_day(moment);
    return !moment->minute && !moment->second && !moment->nanosecond;
}

/* Takes the zone, if there is one. */
static bool take_zone(Text *text, Moment *moment)
{
    moment->has_zone = text->length > 0;
    if (!moment->has_zone || scan_char(text, 'Z'))
        return true;
    bool negative = scan_char(text, '-');
    uint8_t hours = 0, minutes = 0;
    if ((!negative && !scan_char(text, '+')) || !take_field(text, 0, 14, &hours) || !scan_char(text, ':') ||
        !take_field(text, 0, 59, &minutes))
        return false;
    moment->zone_minutes = (int16_t)((hours * 60 + minutes) * (negative ? -1 : 1));
    return ABS(moment->zone_minutes) <= MAX_ZONE_MINUTES;
}

bool moment_parse(Value *value, ValueKind kind)
{
    unsigned parts = parts_of[kind];
    Text text = value->text;
    Moment moment = reference;
    if (parts & HAS_YEAR && !take_year(&text, &moment))
        return false;
    if (parts & HAS_MONTH && !(scan_char(&text, '-') && take_field(&text, 1, 12, &moment.month)))
        return false;
    if (parts & HAS_DAY &&
        !(scan_char(&text, '-') && take_field(&text, 1, days_in_month(&moment), &moment.day)))
        return false;
    if (kind == VALUE_DATE_TIME && !scan_char(&text, 'T'))
        return false;
    if (parts & HAS_TIME && !take_time(&text, parts & HAS_DAY, &moment))
        return false;
    if (!take_zone(&text, &moment) || text.length)
        return false;
    value->kind = kind;
    value->moment = moment;
    return true;
}

static const struct {
    char letter;
    int seconds;
} duration_units[] = {{'D', DAY}, {'H', HOUR}, {'M', MINUTE}, {'S', 1}};

/* Takes an amount of one unit, such as 5H, if that comes next, and returns its nanoseconds. */
static Int128 take_amount(Text *text, size_t unit)
{
    Text rest = *text;
    Text digits = scan_digits(&rest);
    uint32_t nanosecond = 0;
    int seconds = duration_units[unit].seconds;
    if (!digits.length || digits.length > MAX_DURATION_DIGITS ||
        (seconds == 1 && !take_fraction(&rest, &nanosecond)) ||
        !scan_char(&rest, duration_units[unit].letter))
        return 0;
    *text = rest;
    return scan_append_digits(0, digits) * seconds * NANOSECONDS_PER_SECOND + nanosecond;
}

bool duration_parse(Value *value)
{
    Text text = value->text;
    bool negative = scan_char(&text, '-');
    if (!scan_char(&text, 'P') || !text.length)
        return false;
    Int128 nanoseconds = take_amount(&text, 0);
    if (text.length > 1 && scan_char(&text, 'T'))
        for (size_t unit = 1; unit < G_N_ELEMENTS(duration_units); unit++)
            nanoseconds += take_amount(&text, unit);
    if (text.length)
        return false;
    value->kind = VALUE_DURATION;
    value->nanoseconds = negative ? -nanoseconds : nanoseconds;
    return true;
}

/* ---- Writing. Each step returns the end of what it wrote. ---- */

static char *write_field(char *out, const char *before, unsigned field)
{
    out = stpcpy(out, before);
    *out++ = (char)('0' + field / 10);
    *out++ = (char)('0' + field % 10);
    return out;
}

/* With zeros in front where it has fewer than `width` digits before its point. */
static char *write_decimal(char *out, Int128 coefficient, uint8_t scale, unsigned width)
{
    for (; width > 1 && coefficient < number_power_of_ten(scale + width - 1); width--)
        *out++ = '0';
    char buffer[NUMBER_TEXT_BYTES];
    Text text =
        number_write(&(Value){.kind = VALUE_DECIMAL, .scale = scale, .coefficient = coefficient}, buffer);
    return mempcpy(out, text.data, text.length);
}

static char *write_zone(char *out, const Moment *moment)
{
    unsigned minutes = (unsigned)ABS(moment->zone_minutes);
    if (!minutes)
        return stpcpy(out, moment->has_zone ? "Z" : "");
    return write_field(write_field(out, moment->zone_minutes < 0 ? "-" : "+", minutes / 60), ":",
                       minutes % 60);
}

Text moment_write_zone(const Moment *moment, Arena *arena)
{
    char *start = arena_bytes(arena, sizeof "+00:00");
    return (Text){start, (size_t)(write_zone(start, moment) - start)};
}

Text moment_write(const Value *value, Arena *arena)
{
    const Moment *moment = &value->moment;
    unsigned parts = parts_of[value->kind];
    char buffer[sizeof "-1000000000-01-01T00:00:00.000000000+00:00"];
    char *out = buffer;
    if (parts & HAS_YEAR)
        out = write_decimal(stpcpy(out, moment->year < 0 ? "-" : ""), ABS(moment->year), 0, 4);
    if (parts & HAS_MONTH)
        out = write_field(out, "-", moment->month);
    if (parts & HAS_DAY)
        out = write_field(out, "-", moment->day);
    if (parts & HAS_TIME) {
        out = write_field(write_field(out, parts & HAS_DAY ? "T" : "", moment->hour), ":", moment->minute);
        Int128 seconds = (Int128)moment->second * NANOSECONDS_PER_SECOND + moment->nanosecond;
        out = write_decimal(stpcpy(out, ":"), seconds, NANOSECOND_DIGITS, 2);
    }
    return arena_copy(arena, (Text){buffer, (size_t)(write_zone(out, moment) - buffer)});
}

Text duration_write(const Value *value, Arena *arena)
{
    if (!value->nanoseconds)
        return TEXT("PT0S");
    char buffer[NUMBER_TEXT_BYTES + sizeof "-PDT23H59M59.999999999S"];
    char *out = stpcpy(buffer, value->nanoseconds < 0 ? "-P" : "P");
    Int128 rest = ABS(value->nanoseconds);
    for (size_t unit = 0; rest && unit < G_N_ELEMENTS(duration_units); unit++) {
        bool is_seconds = duration_units[unit].seconds == 1;
        Int128 size = is_seconds ? 1 : (Int128)duration_units[unit].seconds * NANOSECONDS_PER_SECOND;
        if (duration_units[unit].seconds == HOUR)
            *out++ = 'T';
        if (rest >= size) {
            out = write_decimal(out, rest / size, is_seconds ? NANOSECOND_DIGITS : 0, 1);
            *out++ = duration_units[unit].letter;
        }
        rest %= size;
    }
    return arena_copy(arena, (Text){buffer, (size_t)(out - buffer)});
}
