/* The scanners run over a window of the input, and stop at the NUL behind it as at any byte that
 * does not belong to their token. So they need no bounds checks, and know nothing of refilling:
 * whenever one stops near the window's end, the window moves on and the token is scanned again.
 *
 * A token is a view of the window, unless it has escapes. Lines and columns are counted only when
 * the window moves, or for an error.
 */
#include "rdf/turtle_lexer.h"

#include "rdf/characters.h"
#include "rdf/iri.h"

enum {
    WINDOW_BYTES = 128 * 1024,
    MAX_TOKEN_MEBIBYTES = 256,
    LOOKAHEAD_BYTES = 16, /* more than any scanner reads past the place where it stops */
    QUOTED_BYTES = 40,    /* of a token, in a message */
};

#define NOT_UTF8 "this is not UTF-8 text; save the file as UTF-8"

static Text between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

static inline const char *skip_plain(const char *next, unsigned stops)
{
    while (!is_stop(*next, stops))
        next++;
    return next;
}

static bool accept(TurtleLexer *lexer, int kind, Text text, const char *next)
{
    lexer->kind = kind;
    lexer->text = text;
    lexer->next = next;
    return true;
}

static bool reject(TurtleLexer *lexer, const char *where, const char *problem)
{
    lexer->next = where;
    lexer->problem = problem;
    return false;
}

/* The character at `bytes`, or 0 if they are not UTF-8. */
static gunichar character_at(const char *bytes)
{
    gunichar character = g_utf8_get_char_validated(bytes, -1);
    return (gint32)character < 0 ? 0 : character;
}

/* ---- Escapes ---- */

/* Reads the escape at `escape`, which may be numeric or one of `letters`. Gives its length, or 0. */
static size_t read_escape(const char *escape, const char *letters, gunichar *character)
{
    static const char controls[128] = {['t'] = '\t', ['b'] = '\b', ['n'] = '\n', ['r'] = '\r', ['f'] = '\f'};
    guchar letter = (guchar)escape[1];
    if (letter && strchr(letters, letter)) {
        *character = controls[letter] ? (guchar)controls[letter] : letter;
        return 2;
    }
    if (letter != 'u' && letter != 'U')
        return 0;
    size_t length = letter == 'u' ? 6 : 10;
    *character = 0;
    for (size_t i = 2; i < length; i++) {
        if (!g_ascii_isxdigit(escape[i]))
            return 0;
        *character = *character << 4 | (gunichar)g_ascii_xdigit_value(escape[i]);
    }
    return g_unichar_validate(*character) ? length : 0;
}

#define STRING_ESCAPES "tbnrf\"'\\"
#define NAME_ESCAPES "_~.-!$&'()*+,;=/?#@%"

/* The scanner has checked the escapes. */
static Text unescape(TurtleLexer *lexer, Text text)
{
    GString *result = g_string_truncate(lexer->unescaped, 0);
    for (const char *escape; (escape = memchr(text.data, '\\', text.length));) {
        gunichar character = 0;
        size_t length = read_escape(escape, STRING_ESCAPES NAME_ESCAPES, &character);
        g_string_append_len(result, text.data, escape - text.data);
        g_string_append_unichar(result, character);
        text = between(escape + length, text.data + text.length);
    }
    g_string_append_len(result, text.data, (gssize)text.length);
    return (Text){result->str, result->len};
}

/* ---- IRIs and strings ---- */

static bool scan_iri(TurtleLexer *lexer, const char *first)
{
    bool has_escapes = false;
    const char *next = first;
    while (*(next = skip_plain(next, STOP_IRI | STOP_NON_ASCII)) != '>') {
        gunichar character = 0;
        size_t length = *next == '\\' ? read_escape(next, "", &character) : 0;
        if (length && iri_allows(character)) {
            has_escapes = true;
            next += length;
        } else if (next == lexer->end || *next == '\n' || *next == '\r') {
            return reject(lexer, next, "the IRI has no closing '>'");
        } else if (!is_stop(*next, STOP_NON_ASCII)) {
            return reject(lexer, next,
                          "an IRI cannot hold a space, a control character or any of <>\"{}|^`\\; "
                          "percent-encode it, as %20 for a space");
        } else if (character_at(next)) {
            next = g_utf8_next_char(next);
        } else {
            return reject(lexer, next, NOT_UTF8);
        }
    }
    Text text = between(first, next);
    return accept(lexer, TURTLE_IRI, has_escapes ? unescape(lexer, text) : text, next + 1);
}

static bool is_triple(const char *next, char quote)
{
    return next[0] == quote && next[1] == quote && next[2] == quote;
}

static bool scan_string(TurtleLexer *lexer, const char *opening)
{
    char quote = *opening;
    bool is_long = is_triple(opening, quote), has_escapes = false;
    size_t quote_count = is_long ? 3 : 1;
    const char *next = opening + quote_count;
    for (;;) {
        next = skip_plain(next, STOP_STRING | STOP_QUOTE | STOP_NON_ASCII);
        if (*next == quote && (!is_long || is_triple(next, quote)))
            break;
        if (next == lexer->end)
            return reject(lexer, lexer->is_last_window ? opening : next, "the string has no closing quote");
        if (!is_long && (*next == '\n' || *next == '\r'))
            return reject(lexer, next,
                          "the string has no closing quote on its line; write \\n for a line break");
        if (*next == '\\') {
            size_t length = read_escape(next, STRING_ESCAPES, &(gunichar){0});
            if (!length)
                return reject(lexer, next, "this escape stands for no character; write \\\\ for a backslash");
            has_escapes = true;
            next += length;
        } else if (!*next || character_at(next)) {
            next = g_utf8_next_char(next);
        } else {
            return reject(lexer, next, NOT_UTF8);
        }
    }
    Text text = between(opening + quote_count, next);
    return accept(lexer, quote == '"' && !is_long ? TURTLE_STRING : TURTLE_OTHER_STRING,
                  has_escapes ? unescape(lexer, text) : text, next + quote_count);
}

/* ---- Names ---- */

/* The length of the character or escape at `next` if it can end a name, else 0. */
static inline size_t name_part_length(const char *next, bool is_local)
{
    if (!is_stop(*next, STOP_NAME) || (is_local && *next == ':'))
        return 1;
    if (is_stop(*next, STOP_NON_ASCII))
        return is_name_character(character_at(next)) ? (size_t)(g_utf8_next_char(next) - next) : 0;
    if (is_local && *next == '%')
        return g_ascii_isxdigit(next[1]) && g_ascii_isxdigit(next[2]) ? 3 : 0;
    return is_local && *next == '\\' && next[1] && strchr(NAME_ESCAPES, next[1]) ? 2 : 0;
}

/* Dots belong to a name only if more of it follows. */
static inline const char *skip_name(const TurtleLexer *lexer, const char *next, bool is_local,
                                    bool *has_escapes)
{
    for (;;) {
        const char *part = next = skip_plain(next, STOP_NAME);
        while (*part == '.')
            part++;
        size_t length = name_part_length(part, is_local);
        if (!length)
            return lexer->end - part < LOOKAHEAD_BYTES && !lexer->is_last_window ? part : next;
        *has_escapes |= *part == '\\';
        next = part + length;
    }
}

/* A blank node's label or a local name cannot start with a dot, a hyphen or a combining mark. */
static inline bool can_start_label(const char *first)
{
    return is_stop(*first, STOP_NON_ASCII) ? is_name_letter(character_at(first))
                                           : *first != '.' && *first != '-';
}

static bool scan_blank(TurtleLexer *lexer, const char *start)
{
    const char *first = start + 2;
    if (start[1] != ':' || !can_start_label(first) || !name_part_length(first, false))
        return reject(lexer, start, "a blank node is written as _: and a label of letters and digits");
    const char *next = skip_name(lexer, first, false, &(bool){false});
    return accept(lexer, TURTLE_BLANK, between(first, next), next);
}

static bool scan_name(TurtleLexer *lexer, const char *start)
{
    bool has_escapes = false;
    const char *colon = skip_name(lexer, start, false, &has_escapes);
    if (*colon != ':')
        return accept(lexer, TURTLE_WORD, between(start, colon), colon);
    const char *first = colon + 1;
    const char *next = can_start_label(first) ? skip_name(lexer, first, true, &has_escapes) : first;
    Text local = between(first, next);
    lexer->qualifier = between(start, colon);
    return accept(lexer, TURTLE_PREFIXED_NAME, has_escapes ? unescape(lexer, local) : local, next);
}

/* ---- Tokens ---- */

static bool scan_at_word(TurtleLexer *lexer, const char *first)
{
    size_t length = language_tag_length(between(first, lexer->end));
    if (!length)
        return reject(lexer, first, "a language tag, 'prefix' or 'base' must follow '@'");
    return accept(lexer, TURTLE_AT_WORD, (Text){first, length}, first + length);
}

static bool scan_number_or_other(TurtleLexer *lexer, const char *start)
{
    Term number = bare_number(between(start, lexer->end));
    lexer->qualifier = number.qualifier;
    if (number.kind != TERM_NONE)
        return accept(lexer, TURTLE_NUMBER, number.text, start + number.text.length);
    if (*start == '.')
        return accept(lexer, '.', (Text){start, 1}, start + 1);
    if (start == lexer->end)
        return accept(lexer, TURTLE_END, (Text){start, 0}, start);
    if (start[0] == '^' && start[1] == '^')
        return accept(lexer, TURTLE_CARETS, (Text){start, 2}, start + 2);
    if (is_name_letter(character_at(start)))
        return scan_name(lexer, start);
    return reject(lexer, start, character_at(start) ? NULL : NOT_UTF8);
}

/* Stops at a comment that the window cuts off. */
static inline const char *skip_space(const TurtleLexer *lexer, const char *next)
{
    for (;;) {
        while (*next == ' ' || *next == '\n' || *next == '\t' || *next == '\r')
            next++;
        if (*next != '#')
            return next;
        const char *comment = next;
        while (*next != '\n' && *next != '\r' && next < lexer->end)
            next++;
        if (next == lexer->end && !lexer->is_last_window)
            return comment;
    }
}

static inline bool scan(TurtleLexer *lexer)
{
    const char *start = lexer->start = skip_space(lexer, lexer->next);
    if (g_ascii_isalpha(*start) || *start == ':')
        return scan_name(lexer, start);
    switch (*start) {
    case '<': return scan_iri(lexer, start + 1);
    case '"':
    case '\'': return scan_string(lexer, start);
    case '_': return scan_blank(lexer, start);
    case '@': return scan_at_word(lexer, start + 1);
    case '#': return reject(lexer, lexer->end, "the comment goes on");
    case ';':
    case ',':
    case '[':
    case ']':
    case '(':
    case ')':
    case '{':
    case '}': return accept(lexer, *start, (Text){start, 1}, start + 1);
    default: return scan_number_or_other(lexer, start);
    }
}

/* Makes the window begin with the current token, and widens it if that token takes half. */
static bool move_window(TurtleLexer *lexer)
{
    Text kept = between(lexer->start, lexer->end);
    if (kept.length >= (size_t)MAX_TOKEN_MEBIBYTES << 20)
        return turtle_fail(lexer, ERROR_LIMIT, "this term is longer than %d MiB; is a closing quote missing?",
                           MAX_TOKEN_MEBIBYTES);
    lexer->place = place_after(lexer->place, between(lexer->buffer, lexer->start));
    memmove(lexer->buffer, kept.data, kept.length);
    if (kept.length > lexer->capacity / 2 && lexer->capacity < (size_t)MAX_TOKEN_MEBIBYTES << 20) {
        lexer->capacity *= 2;
        lexer->buffer = g_realloc(lexer->buffer, lexer->capacity + 1);
    }
    size_t wanted = lexer->capacity - kept.length, count = 0;
    bool is_read = input_read(lexer->input, lexer->buffer + kept.length, wanted, &count, lexer->error);
    lexer->is_last_window = count < wanted;
    lexer->buffer[kept.length + count] = '\0';
    lexer->start = lexer->next = lexer->buffer;
    lexer->end = lexer->buffer + kept.length + count;
    return is_read;
}

static bool report_problem(TurtleLexer *lexer)
{
    lexer->start = lexer->next;
    if (lexer->problem)
        return turtle_fail(lexer, ERROR_SYNTAX, "%s", lexer->problem);
    gunichar character = character_at(lexer->start);
    if (character < 0x80 && g_ascii_isgraph(character))
        return turtle_fail(lexer, ERROR_SYNTAX, "'%c' cannot stand here", (char)character);
    return turtle_fail(lexer, ERROR_SYNTAX, "the character U+%04X cannot stand here", character);
}

bool turtle_lexer_next(TurtleLexer *lexer)
{
    for (;;) {
        bool is_token = scan(lexer);
        if (G_LIKELY(lexer->end - lexer->next >= LOOKAHEAD_BYTES || lexer->is_last_window))
            return is_token || report_problem(lexer);
        if (!move_window(lexer))
            return false;
    }
}

bool turtle_lexer_open(TurtleLexer *lexer, Input *input, GError **error)
{
    const Text byte_order_mark = TEXT("\uFEFF");
    char *buffer = g_malloc(WINDOW_BYTES + 1);
    *buffer = '\0';
    *lexer = (TurtleLexer){.input = input,
                           .error = error,
                           .buffer = buffer,
                           .capacity = WINDOW_BYTES,
                           .start = buffer,
                           .end = buffer,
                           .unescaped = g_string_new(NULL)};
    if (!move_window(lexer))
        return false;
    if (text_has_prefix(between(lexer->start, lexer->end), byte_order_mark)) {
        lexer->next += byte_order_mark.length;
        lexer->place.characters_before--; /* editors do not count it */
    }
    return turtle_lexer_next(lexer);
}

void turtle_lexer_clear(TurtleLexer *lexer)
{
    g_free(lexer->buffer);
    g_string_free(lexer->unescaped, TRUE);
}

void turtle_lexer_report(TurtleLexer *lexer, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(lexer->error, g_error_new_valist(GPTKB_ERROR, code, format, arguments));
    va_end(arguments);
    place_error(place_after(lexer->place, between(lexer->buffer, lexer->start)), input_name(lexer->input),
                lexer->error);
}

void turtle_lexer_report_unexpected(TurtleLexer *lexer, const char *expected)
{
    if (lexer->kind == TURTLE_END) {
        turtle_lexer_report(lexer, ERROR_SYNTAX, "expected %s, but the text ends", expected);
        return;
    }
    const char *end = lexer->start;
    while (end < lexer->next && end < lexer->start + QUOTED_BYTES && !g_unichar_iscntrl(g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    turtle_lexer_report(lexer, ERROR_SYNTAX, "expected %s, not '%.*s%s'", expected,
                        TEXT_ARGS(between(lexer->start, end)), end < lexer->next ? "..." : "");
}
