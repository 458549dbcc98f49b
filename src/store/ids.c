#include "store/ids.h"

enum { MAX_INTEGER_DIGITS = 9, DATE_LENGTH = 10 };

/* -1 unless all are digits. */
static int read_digits(const char *digits, size_t count)
{
    int value = 0;
    for (size_t i = 0; i < count; i++) {
        if (!g_ascii_isdigit(digits[i]))
            return -1;
        value = 10 * value + (digits[i] - '0');
    }
    return value;
}

static TermId integer_id(Text text)
{
    bool negative = text_has_prefix(text, TEXT("-"));
    Text digits = negative ? text_from(text, 1) : text;
    if (!digits.length || digits.length > MAX_INTEGER_DIGITS || (digits.data[0] == '0' && text.length > 1))
        return NO_ID;
    int value = read_digits(digits.data, digits.length);
    return value < 0 ? NO_ID : id_of_integer(negative ? -value : value);
}

static TermId date_id(Text text)
{
    if (text.length != DATE_LENGTH || text.data[4] != '-' || text.data[7] != '-')
        return NO_ID;
    int year = read_digits(text.data, 4);
    int month = read_digits(text.data + 5, 2);
    int day = read_digits(text.data + 8, 2);
    if (year < 0 || month < 0 || day < 0 || !g_date_valid_dmy(day, month, year))
        return NO_ID;
    return FIRST_DATE_ID + (TermId)(year << 9 | month << 5 | day);
}

TermId id_of_inline_term(const Term *term)
{
    if (term->kind != TERM_TYPED)
        return NO_ID;
    if (text_equal(term->qualifier, TEXT(XSD_NS "integer")))
        return integer_id(term->text);
    if (text_equal(term->qualifier, TEXT(XSD_NS "date")))
        return date_id(term->text);
    if (!text_equal(term->qualifier, TEXT(XSD_NS "boolean")))
        return NO_ID;
    if (text_equal(term->text, TEXT("true")))
        return TRUE_ID;
    return text_equal(term->text, TEXT("false")) ? FALSE_ID : NO_ID;
}

/* Writes at least `width` digits that end at `end`, and gives their start. */
static char *write_digits(char *end, unsigned value, int width)
{
    for (; value || width > 0; value /= 10, width--)
        *--end = (char)('0' + value % 10);
    return end;
}

Term id_inline_term(TermId id, Arena *arena)
{
    if (id == FALSE_ID || id == TRUE_ID)
        return (Term){TERM_TYPED, id == TRUE_ID ? TEXT("true") : TEXT("false"), TEXT(XSD_NS "boolean")};
    enum { ROOM = 12 };
    char *end = arena_bytes(arena, ROOM) + ROOM;
    char *start = end;
    if (id_is_integer(id)) {
        start = write_digits(end, (unsigned)abs(id_integer(id)), 1);
        if (id < ZERO_ID)
            *--start = '-';
        return (Term){TERM_TYPED, {start, (size_t)(end - start)}, TEXT(XSD_NS "integer")};
    }
    InlineDate date = id_date(id);
    *(start = write_digits(start, date.day, 2) - 1) = '-';
    *(start = write_digits(start, date.month, 2) - 1) = '-';
    start = write_digits(start, date.year, 4);
    return (Term){TERM_TYPED, {start, (size_t)(end - start)}, TEXT(XSD_NS "date")};
}
