/* The tokens of SPARQL 1.1 section 19.8. Scanning keeps no state, so a parser can look ahead or go back.
 *
 * A \u escape counts as a character of a string, IRI or name, and never as punctuation; so text that
 * was escaped for a string cannot end it.
 */
#pragma once

#include "base/arena.h"

/* Punctuation of one character has that character as its kind. */
typedef enum {
    TOKEN_END = 128,
    TOKEN_INVALID, /* the body says why */
    TOKEN_WORD,
    TOKEN_IRI,
    TOKEN_PREFIXED_NAME,
    TOKEN_BLANK,
    TOKEN_VARIABLE,
    TOKEN_STRING,
    TOKEN_LANGUAGE,
    TOKEN_NUMBER,
    TOKEN_DATATYPE_MARK,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_NOT_EQUAL,
    TOKEN_LESS_OR_EQUAL,
    TOKEN_GREATER_OR_EQUAL,
} TokenKind;

typedef struct {
    int kind;
    bool escaped; /* the body has backslash escapes, all well-formed */
    const char *start, *end;
    Text body; /* without quotes, brackets, "?", "_:" or "@" */
} Token;

/* The first token from `at` on. The text is valid UTF-8, and there is a NUL at `end`. */
void token_scan(Token *token, const char *at, const char *end);

/* Replaces the escapes in the token's body. */
void token_unescape(Token *token, Arena *arena);
