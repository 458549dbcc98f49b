/* The state that the parts of the recursive-descent parser share, and its steps over tokens.
 *
 * The first error is kept, and from then on the text seems to have ended. So no rule checks for failure:
 * each loop stops at the end, each rule gives a well-formed node, and parser_finish() reports.
 * Every recursion passes an opening bracket, and parser_advance() limits how deep those nest.
 */
#pragma once

#include "rdf/prefixes.h"
#include "sparql/parse.h"
#include "sparql/syntax/lexer.h"

/* A growing array in the parser's arena, whose items can go into the result as they are. */
typedef struct {
    void *items;
    size_t count, capacity;
} List;

#define list_at(list, Type, index) (((Type *)(list)->items)[index])
#define list_add(parser, list, Type, ...)                                                                    \
    do {                                                                                                     \
        Type added = __VA_ARGS__;                                                                            \
        *(Type *)list_grow(parser, list, sizeof(Type)) = added;                                              \
    } while (0)

/* The variables of one query; see scope.h. */
typedef struct {
    GHashTable *visible; /* from a name to its Variable, in the innermost SELECT */
    List names;          /* by Variable */
    List latest;         /* by Variable: one more than its last place in `bound`, or 0 */
    List bound;
} Scope;

/* What the expressions of SELECT, HAVING and ORDER BY gather; see expressions.h. */
typedef struct Aggregation Aggregation;

typedef struct {
    Arena arena;
    MemoryLimit memory;
    GError *error;

    Text text;
    Token token;              /* the next one */
    const char *previous_end; /* of the token before it */
    unsigned nesting;

    Text base;
    Prefixes *predeclared;
    GHashTable *prefixes; /* from a name to its Prefix */
    GString *scratch;

    Scope scope;
    GHashTable *pattern_labels, *template_labels, *data_labels; /* of blank nodes; see triples.c */
    size_t blank_count, block_count, pattern_count, volatile_count;
    Aggregation *aggregation; /* NULL where aggregates are not allowed */
} Parser;

void parser_start(Parser *parser, Text text, const ParseOptions *options, size_t max_bytes);

/* Expects the end of the text. On success the arena moves to `arena`; everything else is freed. */
bool parser_finish(Parser *parser, Arena *arena, GError **error);

/* `place` points into parser->text. */
void parser_fail(Parser *parser, ErrorCode code, const char *place, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Fails at the next token, which is not `wanted`. */
void parser_expected(Parser *parser, const char *wanted);

void parser_advance(Parser *parser);

/* Goes back to an earlier token, which is inside as many brackets as the next one. */
void parser_rewind(Parser *parser, const Token *token);

static inline bool parser_at(const Parser *parser, int kind)
{
    return parser->token.kind == kind;
}

static inline bool parser_accept(Parser *parser, int kind)
{
    if (!parser_at(parser, kind))
        return false;
    parser_advance(parser);
    return true;
}

/* In any letter case. */
static inline bool token_is_word(const Token *token, const char *word)
{
    return token->kind == TOKEN_WORD && token->body.length == strlen(word) &&
           g_ascii_strncasecmp(token->body.data, word, token->body.length) == 0;
}

static inline bool parser_at_word(const Parser *parser, const char *word)
{
    return token_is_word(&parser->token, word);
}

static inline bool parser_accept_word(Parser *parser, const char *word)
{
    return parser_at_word(parser, word) && parser_accept(parser, TOKEN_WORD);
}

void parser_expect(Parser *parser, char punctuation);
void parser_expect_word(Parser *parser, const char *word);

/* The text from `start` to the end of the last token that was taken. */
Text parser_text_since(const Parser *parser, const char *start);

/* Room for one more item; list_add() fills it. */
void *list_grow(Parser *parser, List *list, size_t item_size);

/* Tables from names to anything. `*table` is made when first needed. */
void *names_find(GHashTable *table, Text name);
void names_set(Parser *parser, GHashTable **table, Text name, void *value);
void names_clear(GHashTable **table);
