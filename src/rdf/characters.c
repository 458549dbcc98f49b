#include "rdf/characters.h"

#define IS_WORD(c) (((c) >= '0' && (c) <= '9') || (((c) | 0x20) >= 'a' && ((c) | 0x20) <= 'z'))
#define IS_STRING_STOP(c) ((c) < ' ' || (c) == '"' || (c) == '\\')
#define IS_ANGLE(c) ((c) == '<' || (c) == '>')
#define IS_IRI_STOP(c)                                                                                       \
    (IS_STRING_STOP(c) || IS_ANGLE(c) || (c) == ' ' || (c) == '^' || (c) == '`' || ((c) >= '{' && (c) <= '}'))
#define IS_XML_STOP(c) ((c) < ' ' || IS_ANGLE(c) || (c) == '&' || (c) == '"' || (c) == 0xEF)

#define STOPS(c)                                                                                             \
    (((c) >= 0x80) * STOP_NON_ASCII + IS_IRI_STOP(c) * STOP_IRI + IS_STRING_STOP(c) * STOP_STRING +          \
     ((c) == '\'') * STOP_QUOTE + IS_XML_STOP(c) * STOP_XML +                                                \
     !(IS_WORD(c) || (c) == '_' || (c) == '-') * STOP_NAME + !IS_WORD(c) * STOP_NOT_WORD)
#define STOPS_4(c) STOPS(c), STOPS((c) + 1), STOPS((c) + 2), STOPS((c) + 3)
#define STOPS_16(c) STOPS_4(c), STOPS_4((c) + 4), STOPS_4((c) + 8), STOPS_4((c) + 12)
#define STOPS_64(c) STOPS_16(c), STOPS_16((c) + 16), STOPS_16((c) + 32), STOPS_16((c) + 48)

const guint8 byte_stops[256] = {STOPS_64(0), STOPS_64(64), STOPS_64(128), STOPS_64(192)};

typedef struct {
    gunichar first, last;
} Range;

static bool is_in(gunichar character, const Range *ranges, size_t count)
{
    for (size_t i = 0; i < count && character >= ranges[i].first; i++)
        if (character <= ranges[i].last)
            return true;
    return false;
}

bool is_name_letter(gunichar character)
{
    static const Range letters[] = {
        {'A', 'Z'},       {'a', 'z'},       {0xC0, 0xD6},     {0xD8, 0xF6},       {0xF8, 0x2FF},
        {0x370, 0x37D},   {0x37F, 0x1FFF},  {0x200C, 0x200D}, {0x2070, 0x218F},   {0x2C00, 0x2FEF},
        {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF},
    };
    return is_in(character, letters, G_N_ELEMENTS(letters));
}

bool is_name_character(gunichar character)
{
    static const Range others[] = {{'-', '-'},   {'0', '9'},     {'_', '_'},
                                   {0xB7, 0xB7}, {0x300, 0x36F}, {0x203F, 0x2040}};
    return is_name_letter(character) || is_in(character, others, G_N_ELEMENTS(others));
}

size_t language_tag_length(Text text)
{
    size_t length = 0;
    while (length < text.length && g_ascii_isalpha(text.data[length]))
        length++;
    while (length && length + 1 < text.length && text.data[length] == '-' &&
           g_ascii_isalnum(text.data[length + 1]))
        length += 1 + plain_length(text_from(text, length + 1), STOP_NOT_WORD);
    return length;
}

static bool has_at(Text text, size_t position, char one, char other)
{
    return position < text.length && (text.data[position] == one || text.data[position] == other);
}

static size_t skip_digits(Text text, size_t position)
{
    while (position < text.length && g_ascii_isdigit(text.data[position]))
        position++;
    return position;
}

/* Gives `position` itself if no exponent starts there. */
static size_t skip_exponent(Text text, size_t position)
{
    if (!has_at(text, position, 'e', 'E'))
        return position;
    size_t digits = position + 1 + has_at(text, position + 1, '+', '-');
    size_t end = skip_digits(text, digits);
    return end > digits ? end : position;
}

Term bare_number(Text text)
{
    size_t digits = has_at(text, 0, '+', '-');
    size_t point = skip_digits(text, digits);
    size_t mantissa = has_at(text, point, '.', '.') ? skip_digits(text, point + 1) : point;
    bool has_fraction = mantissa > point + 1;
    if (point == digits && !has_fraction)
        return (Term){0};
    size_t end = skip_exponent(text, mantissa);
    if (end > mantissa)
        return (Term){TERM_TYPED, {text.data, end}, TEXT(XSD_NS "double")};
    if (has_fraction)
        return (Term){TERM_TYPED, {text.data, mantissa}, TEXT(XSD_NS "decimal")};
    return (Term){TERM_TYPED, {text.data, point}, TEXT(XSD_NS "integer")};
}

bool is_utf8(Text text)
{
    text = text_from(text, plain_length(text, STOP_NON_ASCII));
    for (const char *stop = NULL; text.length && !g_utf8_validate_len(text.data, text.length, &stop);) {
        if (*stop)
            return false;
        text = text_from(text, (size_t)(stop - text.data) + 1);
    }
    return true;
}
