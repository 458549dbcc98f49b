#include "consolidate/reading.h"

#include <glib.h>
#include <stdlib.h>

/* Longer runs of digits are codes, and would not survive a spreadsheet or JavaScript. */
enum { MAX_DIGITS = 15 };

#define DAY "(?<day>\\d\\d?)(?:st|nd|rd|th)?"
#define MONTH "(?<month>[a-z]{3,9})\\.?"
#define YEAR "(?<year>[1-9]\\d{2,3})"

typedef enum {
    FORM_NUMBER,
    FORM_ISO,
    FORM_DIGITS,
    FORM_DAY_FIRST,
    FORM_MONTH_FIRST,
    FORM_YEAR_FIRST,
    FORM_MONTH,
    FORM_ANY_TIME,
    FORM_CODE_NAME,
    FORM_COUNT
} Form;

static const char *const patterns[] = {
    [FORM_NUMBER] = "^(?:-|\xE2\x88\x92)?(?:0|[1-9]\\d{0,2}(?:,\\d{3})+|[1-9]\\d*)(?:\\.\\d+)?$",
    [FORM_ISO] = "^(?<year>[1-9]\\d{3}|0\\d{3}(?=-))([-/.])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)$",
    [FORM_DIGITS] = "^(?<day>\\d\\d?)([-/.])(?<month>\\d\\d?)\\2(?<year>[1-9]\\d{3})$",
    [FORM_DAY_FIRST] = "^" DAY "(?:\\.? | of |-)" MONTH "(?:,? |-)" YEAR "$",
    [FORM_MONTH_FIRST] = "^" MONTH " " DAY "(?:, ?| )" YEAR "$",
    [FORM_YEAR_FIRST] = "^(?<year>[1-9]\\d{3})(?:,? |-)" MONTH "[ -]" DAY "$",
    [FORM_MONTH] = "^" MONTH ",? (?<year>[12]\\d{3})$",
    [FORM_ANY_TIME] = "\\d ?(?:bce?|ad|ce)\\b|\\bad \\d|centur|millenni|\\b(?:1\\d|20)\\d\\ds?\\b|^\\d{3}$",
    [FORM_CODE_NAME] =
        ("(?:code|phone|\\b(?:cep|doi|ean|fax|fips|gtin|id|identifier|imo|isbn|isin|issn|kodu|name|"
         "pin|plz|postal|postleitzahl|prefix|serial|ticker|title|upc|version|wkn|zip))(?:s|\\d*)\\b"),
};

static void *compile_patterns(void *unused G_GNUC_UNUSED)
{
    static GRegex *compiled[FORM_COUNT];
    for (Form form = 0; form < FORM_COUNT; form++)
        compiled[form] = g_regex_new(patterns[form], G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return compiled;
}

static bool matches(Form form, Text text, GMatchInfo **match)
{
    static GOnce once = G_ONCE_INIT;
    GRegex **compiled = g_once(&once, compile_patterns, NULL);
    return g_regex_match_full(compiled[form], text.data, (gssize)text.length, 0, 0, match, NULL);
}

/* ---- Numbers ---- */

static Reading read_number(Text text)
{
    Reading reading = {.kind = READING_INTEGER};
    char *end = reading.value;
    size_t digits = 0;
    size_t marks = 0;
    if (!g_ascii_isdigit(text.data[0]))
        *end++ = '-';
    const char *first_digit = end;
    for (const char *at = text.data; at < text.data + text.length; at++) {
        digits += g_ascii_isdigit(*at);
        marks += *at == '.' || *at == ',';
        if (*at == '.')
            reading.kind = READING_DECIMAL;
        if (*at == '.' || g_ascii_isdigit(*at))
            *end++ = *at;
    }
    bool has_one_group =
        marks == 1 && digits >= 4 && digits <= 6 && !g_ascii_isdigit(text.data[text.length - 4]);
    reading.is_doubtful = has_one_group && *first_digit != '0';
    return digits <= MAX_DIGITS ? reading : (Reading){0};
}

/* ---- Dates ---- */

/* A number, or an English month or its abbreviation; else 0. */
static unsigned read_field(const GMatchInfo *match, const char *name)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    g_autofree char *field = g_match_info_fetch_named(match, name);
    for (unsigned month = 0; month < G_N_ELEMENTS(months); month++)
        if (g_ascii_strncasecmp(field, months[month], strlen(field)) == 0)
            return month + 1;
    return (unsigned)strtoul(field, NULL, 10);
}

static bool write_date(char *value, unsigned year, unsigned month, unsigned day)
{
    return month <= G_DATE_DECEMBER && g_date_valid_dmy((GDateDay)day, month, (GDateYear)year) &&
           g_snprintf(value, READING_MAX_BYTES, "%04u-%02u-%02u", year, month, day);
}

static Reading read_date(Form form, const GMatchInfo *match)
{
    Reading reading = {.kind = form == FORM_MONTH ? READING_MONTH : READING_DATE};
    unsigned year = read_field(match, "year");
    unsigned month = read_field(match, "month");
    unsigned day = form == FORM_MONTH ? 1 : read_field(match, "day");
    bool is_valid = write_date(reading.value, year, month, day);
    if (form == FORM_MONTH)
        reading.value[strlen("1990-03")] = '\0';
    /* NOLINTNEXTLINE(readability-suspicious-call-argument): the American order */
    if (form == FORM_DIGITS && day != month &&
        write_date(is_valid ? reading.other : reading.value, year, day, month)) {
        reading.is_doubtful = is_valid;
        is_valid = true;
    }
    return is_valid ? reading : (Reading){0};
}

Reading read_value(Text text)
{
    /* Every form ends in a digit, which spares most text the patterns. */
    if (!text.length || text.length >= READING_MAX_BYTES || !g_ascii_isdigit(text.data[text.length - 1]))
        return (Reading){0};
    if (matches(FORM_NUMBER, text, NULL))
        return read_number(text);
    for (Form form = FORM_ISO; form <= FORM_MONTH; form++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (matches(form, text, &match))
            return read_date(form, match);
    }
    return (Reading){0};
}

bool tells_time(Text text)
{
    return text.length && matches(FORM_ANY_TIME, text, NULL);
}

bool names_code(const char *words)
{
    return matches(FORM_CODE_NAME, text_of(words), NULL);
}
