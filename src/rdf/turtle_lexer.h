/* The tokens of Turtle, TriG, N-Triples and N-Quads, read from a stream. */
#pragma once

#include "base/input.h"
#include "rdf/place.h"
#include "rdf/term.h"

/* Each of . ; , [ ] ( ) { } is a token whose kind is that character. */
enum {
    TURTLE_END = 128,
    TURTLE_IRI,           /* in angle brackets; it may be relative */
    TURTLE_PREFIXED_NAME, /* the text is the local name, and the qualifier is the prefix */
    TURTLE_BLANK,
    TURTLE_STRING,       /* in double quotes */
    TURTLE_OTHER_STRING, /* in single or triple quotes, which N-Triples lacks */
    TURTLE_NUMBER,       /* the qualifier is the datatype */
    TURTLE_WORD,
    TURTLE_AT_WORD, /* a language tag or a directive */
    TURTLE_CARETS,
};

typedef struct {
    /* The current token, without delimiters or escapes. Its texts last until the next one is read. */
    int kind;
    Text text, qualifier;

    Input *input;
    GError **error;
    char *buffer; /* a window on the input, with a NUL at `end` */
    size_t capacity;
    const char *start, *next, *end; /* the current token's start and end, and the window's end */
    bool is_last_window;
    Place place;         /* of the window's start */
    GString *unescaped;  /* the text of a token that has escapes */
    const char *problem; /* why there is no token; NULL if none starts with the next character */
} TurtleLexer;

/* Reads the first token. Every failure of the lexer, now or later, sets `error`. */
bool turtle_lexer_open(TurtleLexer *lexer, Input *input, GError **error);
void turtle_lexer_clear(TurtleLexer *lexer);

bool turtle_lexer_next(TurtleLexer *lexer);

/* Sets the error, with the current token's place. */
void turtle_lexer_report(TurtleLexer *lexer, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define turtle_fail(lexer, code, ...) (turtle_lexer_report(lexer, code, __VA_ARGS__), false)

/* Reports that the current token is not what was `expected`. */
void turtle_lexer_report_unexpected(TurtleLexer *lexer, const char *expected);
#define turtle_expected(lexer, expected) (turtle_lexer_report_unexpected(lexer, expected), false)
