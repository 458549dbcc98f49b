#include "sparql/syntax/lexer.h"

#include "rdf/characters.h"
#include "rdf/iri.h"

static const char ESCAPE_LETTERS[] = "tbnrf\"'\\";
static const char ESCAPED_BYTES[] = "\t\b\n\r\f\"'\\";
static const char LOCAL_NAME_ESCAPES[] = "_~.-!$&'()*+,;=/?#@%";
static const char PUNCTUATION[] = "{}()[].,;*+-/|^?!=<>";

static bool is_one_of(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

/* ---- Characters ---- */

/* The length of the \u or \U escape at `at`, or 0 if there is none that names a character. */
static size_t scan_code_point(const char *at, gunichar *character)
{
    size_t length = at[1] == 'u' ? 6 : at[1] == 'U' ? 10 : 0;
    gunichar value = 0;
    for (size_t i = 2; i < length; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return 0;
        value = value << 4 | (gunichar)g_ascii_xdigit_value(at[i]);
    }
    *character = value;
    return g_unichar_validate(value) ? length : 0;
}

typedef enum {
    NAME_LETTER = 1 << 0, /* PN_CHARS_BASE */
    NAME_DIGIT = 1 << 1,  /* and the underscore */
    NAME_MARK = 1 << 2,   /* never first */
    NAME_HYPHEN = 1 << 3,
    NAME_DOT = 1 << 4,   /* never last */
    NAME_LOCAL = 1 << 5, /* a colon, %20 or \( */

    NAME_START = NAME_LETTER | NAME_DIGIT,
    NAME_REST = NAME_START | NAME_MARK | NAME_HYPHEN | NAME_DOT,
} NameClass;

static unsigned class_of(gunichar character)
{
    if (character < 0x80 && is_stop((char)character, STOP_NAME))
        return character == '.' ? NAME_DOT : character == ':' ? NAME_LOCAL : 0;
    if (is_name_letter(character))
        return NAME_LETTER;
    if (character < 0x80)
        return character == '-' ? NAME_HYPHEN : NAME_DIGIT;
    return is_name_character(character) ? NAME_MARK : 0;
}

/* The class of the character or escape at `at`, or 0 if no name can have it. */
static unsigned scan_name_character(const char *at, size_t *length)
{
    if (*at == '%') {
        *length = 3;
        return g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]) ? NAME_LOCAL : 0;
    }
    if (*at != '\\') {
        *length = (size_t)(g_utf8_next_char(at) - at);
        return class_of(*length == 1 ? (gunichar)*at : g_utf8_get_char(at));
    }
    if (is_one_of(at[1], LOCAL_NAME_ESCAPES)) {
        *length = 2;
        return NAME_LOCAL;
    }
    gunichar character = 0;
    *length = scan_code_point(at, &character);
    return *length ? class_of(character) : 0;
}

/* The end of the name at `at`, whose first character is of the classes `first` and the others of `rest`. */
static const char *scan_name(Token *token, const char *at, unsigned first, unsigned rest)
{
    const char *end = at;
    size_t length = 0;
    for (unsigned allowed = first, class; (class = scan_name_character(at, &length) & allowed);
         allowed = rest) {
        token->escaped |= *at == '\\';
        at += length;
        if (class == NAME_DOT)
            continue;
        while (!is_stop(*at, STOP_NOT_WORD))
            at++;
        end = at;
    }
    return end;
}

static const char *skip_space(const char *at, const char *end)
{
    for (;; at++) {
        if (*at == '#')
            while (at < end && *at != '\n' && *at != '\r')
                at++;
        if (*at != ' ' && *at != '\n' && *at != '\t' && *at != '\r')
            return at;
    }
}

/* ---- Tokens. Each scanner starts at token->start; those that give a bool may decline. ---- */

static void finish(Token *token, int kind, const char *body, const char *body_end, size_t closing_length)
{
    token->kind = kind;
    token->body = (Text){body, (size_t)(body_end - body)};
    token->end = body_end + closing_length;
}

static void reject(Token *token, const char *place, const char *cause)
{
    *token = (Token){.kind = TOKEN_INVALID, .start = place, .end = place, .body = text_of(cause)};
}

static Text rest_of(const char *at, const char *end)
{
    return (Text){at, (size_t)(end - at)};
}

static bool scan_iri(Token *token, const char *end)
{
    const char *at = token->start + 1;
    while (*(at += plain_length(rest_of(at, end), STOP_IRI)) != '>') {
        gunichar character = 0;
        size_t length = *at == '\\' ? scan_code_point(at, &character) : 0;
        if (!length || !iri_allows(character))
            return false;
        token->escaped = true;
        at += length;
    }
    finish(token, TOKEN_IRI, token->start + 1, at, 1);
    return true;
}

static void scan_string(Token *token, const char *end)
{
    const char quote = *token->start;
    const size_t quote_count = token->start[1] == quote && token->start[2] == quote ? 3 : 1;
    const char stops[] = {quote, '\\', '\n', '\r', '\0'};
    const char *at = token->start + quote_count;
    for (size_t length = 0;; at += length) {
        at += strcspn(at, stops);
        length = 1;
        if (*at == quote && (quote_count == 1 || (at[1] == quote && at[2] == quote))) {
            finish(token, TOKEN_STRING, token->start + quote_count, at, quote_count);
            return;
        }
        if (at == end || (quote_count == 1 && (*at == '\n' || *at == '\r'))) {
            reject(token, token->start, "this string is not closed");
            return;
        }
        if (*at != '\\')
            continue;
        gunichar character = 0;
        length = is_one_of(at[1], ESCAPE_LETTERS) ? 2 : scan_code_point(at, &character);
        if (!length) {
            reject(token, at, "this escape names no character; for a backslash, write two");
            return;
        }
        token->escaped = true;
    }
}

static bool scan_number(Token *token, const char *end)
{
    finish(token, TOKEN_NUMBER, token->start,
           token->start + bare_number(rest_of(token->start, end)).text.length, 0);
    return token->body.length;
}

/* A variable or a blank node, whose name follows a sign. */
static bool scan_signed_name(Token *token, int kind, size_t sign_length, unsigned rest)
{
    const char *name = token->start + sign_length;
    finish(token, kind, name, scan_name(token, name, NAME_START, rest), 0);
    return token->body.length;
}

static bool scan_language(Token *token, const char *end)
{
    const char *tag = token->start + 1;
    finish(token, TOKEN_LANGUAGE, tag, tag + language_tag_length(rest_of(tag, end)), 0);
    return token->body.length;
}

static bool scan_word_or_prefixed_name(Token *token)
{
    const char *at = scan_name(token, token->start, NAME_LETTER, NAME_REST);
    if (*at == ':') {
        at = scan_name(token, at + 1, NAME_START | NAME_LOCAL, NAME_REST | NAME_LOCAL);
        finish(token, TOKEN_PREFIXED_NAME, token->start, at, 0);
        return true;
    }
    /* A keyword ends sooner than a prefix would, as in "true.FILTER". */
    size_t length = 0;
    while (token->start + length < at && token->start[length] != '.' && token->start[length] != '-')
        length++;
    finish(token, TOKEN_WORD, token->start, token->start + length, 0);
    return length;
}

static void scan_punctuation(Token *token)
{
    static const struct {
        char first, second;
        TokenKind kind;
    } pairs[] = {
        {'^', '^', TOKEN_DATATYPE_MARK}, {'&', '&', TOKEN_AND},           {'|', '|', TOKEN_OR},
        {'!', '=', TOKEN_NOT_EQUAL},     {'<', '=', TOKEN_LESS_OR_EQUAL}, {'>', '=', TOKEN_GREATER_OR_EQUAL},
    };
    const char *at = token->start;
    token->escaped = false;
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (at[0] == pairs[i].first && at[1] == pairs[i].second) {
            finish(token, (int)pairs[i].kind, at, at + 2, 0);
            return;
        }
    if (is_one_of(*at, PUNCTUATION))
        finish(token, *at, at, at + 1, 0);
    else
        reject(token, at, "this character cannot stand here");
}

static bool scan_term(Token *token, const char *end)
{
    switch (*token->start) {
    case '<': return scan_iri(token, end);
    case '"':
    case '\'': scan_string(token, end); return true;
    case '?':
    case '$': return scan_signed_name(token, TOKEN_VARIABLE, 1, NAME_START | NAME_MARK);
    case '_': return token->start[1] == ':' && scan_signed_name(token, TOKEN_BLANK, 2, NAME_REST);
    case '@': return scan_language(token, end);
    default: return scan_number(token, end) || scan_word_or_prefixed_name(token);
    }
}

void token_scan(Token *token, const char *at, const char *end)
{
    *token = (Token){.start = skip_space(at, end)};
    if (token->start == end)
        finish(token, TOKEN_END, end, end, 0);
    else if (!scan_term(token, end))
        scan_punctuation(token);
}

void token_unescape(Token *token, Arena *arena)
{
    char *start = arena_bytes(arena, token->body.length);
    char *next = start;
    for (const char *at = token->body.data, *end = at + token->body.length; at < end;) {
        gunichar character = 0;
        size_t length = 1;
        if (*at != '\\') {
            *next++ = *at;
        } else if ((length = scan_code_point(at, &character))) {
            next += g_unichar_to_utf8(character, next);
        } else {
            const char *letter = strchr(ESCAPE_LETTERS, at[1]);
            *next++ = *(letter ? &ESCAPED_BYTES[letter - ESCAPE_LETTERS] : &at[1]);
            length = 2;
        }
        at += length;
    }
    token->body = (Text){start, (size_t)(next - start)};
}
