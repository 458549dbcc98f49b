#include "sparql/syntax/parser.h"

#include "rdf/characters.h"

#include <xxhash.h>

enum {
    SHOWN_CHARACTERS = 50, /* of the line, on each side of an error */
    QUOTED_CHARACTERS = 40,
    FIRST_LIST_CAPACITY = 4,

    /* A long prefix, used often, makes a short text large. */
    BASIC_MEMORY_BYTES = 256 << 20,
    MEMORY_PER_TEXT_BYTE = 32,
};

/* ---- Errors ---- */

/* Adds the line around `place`, and a caret under it. */
static void show_place(GString *message, const char *line, const char *place, const char *end)
{
    size_t indent = 0;
    const char *at = place;
    for (; at > line && indent < SHOWN_CHARACTERS; indent++)
        at = g_utf8_prev_char(at);
    g_string_append(message, "\n  ");
    for (size_t i = 0; i < indent + SHOWN_CHARACTERS && at < end && *at != '\n'; i++) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(message, g_unichar_iscntrl(character) ? ' ' : character);
        at = g_utf8_next_char(at);
    }
    g_string_append_printf(message, "\n  %*s^", (int)indent, "");
}

static void skip_to_end(Parser *parser)
{
    const char *end = parser->text.data + parser->text.length;
    parser->token = (Token){.kind = TOKEN_END, .start = end, .end = end, .body = {end, 0}};
}

void parser_fail(Parser *parser, ErrorCode code, const char *place, const char *format, ...)
{
    if (parser->error)
        return;
    size_t line_number = 1;
    size_t column = 1;
    const char *line = parser->text.data;
    for (const char *at = line; at < place; at = g_utf8_next_char(at), column++)
        if (*at == '\n') {
            line = at + 1;
            line_number++;
            column = 0;
        }
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "line %zu, column %zu: ", line_number, column);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    show_place(message, line, place, parser->text.data + parser->text.length);
    parser->error = g_error_new_literal(GPTKB_ERROR, (int)code, message->str);
    skip_to_end(parser);
}

void parser_expected(Parser *parser, const char *wanted)
{
    const Token *token = &parser->token;
    const char *end = token->start;
    for (size_t i = 0; i < QUOTED_CHARACTERS && end < token->end && !g_ascii_iscntrl(*end); i++)
        end = g_utf8_next_char(end);
    if (parser_at(parser, TOKEN_END))
        parser_fail(parser, ERROR_SYNTAX, parser->previous_end, "expected %s, but the text ends", wanted);
    else if (parser_at(parser, '<'))
        parser_fail(parser, ERROR_SYNTAX, token->start,
                    "expected %s; an IRI needs its '>', and cannot hold a space or any of <\"{}|^`\\",
                    wanted);
    else
        parser_fail(parser, ERROR_SYNTAX, token->start, "expected %s, but found '%.*s'", wanted,
                    (int)(end - token->start), token->start);
}

/* ---- Tokens ---- */

static void count_nesting(Parser *parser)
{
    switch (parser->token.kind) {
    case '(':
    case '[':
    case '{':
        if (++parser->nesting > SPARQL_MAX_NESTING)
            parser_fail(parser, ERROR_LIMIT, parser->token.start, "brackets nest more than %d deep",
                        SPARQL_MAX_NESTING);
        break;
    case ')':
    case ']':
    case '}': parser->nesting--; break;
    default: break;
    }
}

void parser_advance(Parser *parser)
{
    Token *token = &parser->token;
    count_nesting(parser);
    if (parser->memory.used_bytes > parser->memory.max_bytes)
        parser_fail(parser, ERROR_LIMIT, token->start,
                    "with its prefixes written out, the text is too large");
    parser->previous_end = token->end;
    token_scan(token, token->end, parser->text.data + parser->text.length);
    if (token->kind == TOKEN_INVALID)
        parser_fail(parser, ERROR_SYNTAX, token->start, "%.*s", TEXT_ARGS(token->body));
    else if (token->escaped)
        token_unescape(token, &parser->arena);
}

void parser_rewind(Parser *parser, const Token *token)
{
    if (!parser->error)
        parser->token = *token;
}

void parser_expect(Parser *parser, char punctuation)
{
    if (!parser_accept(parser, punctuation))
        parser_expected(parser, (const char[]){'\'', punctuation, '\'', '\0'});
}

void parser_expect_word(Parser *parser, const char *word)
{
    if (!parser_accept_word(parser, word))
        parser_expected(parser, word);
}

Text parser_text_since(const Parser *parser, const char *start)
{
    return (Text){start, parser->error ? 0 : (size_t)(parser->previous_end - start)};
}

/* ---- Starting and finishing ---- */

static void fail_encoding(Parser *parser)
{
    const char *place = NULL;
    g_utf8_validate_len(parser->text.data, parser->text.length, &place);
    parser->text.length = (size_t)(place - parser->text.data);
    parser_fail(parser, ERROR_SYNTAX, place, "the text is not UTF-8 here");
}

void parser_start(Parser *parser, Text text, const ParseOptions *options, size_t max_bytes)
{
    const ParseOptions chosen = options ? *options : (ParseOptions){0};
    const char *address = chosen.address ? chosen.address : DEFAULT_BASE;
    const Text byte_order_mark = TEXT_INIT("\xEF\xBB\xBF");
    *parser = (Parser){
        .arena.limit = &parser->memory,
        .memory.max_bytes = BASIC_MEMORY_BYTES + MEMORY_PER_TEXT_BYTE * text.length,
        .predeclared = prefixes_new(address),
        .scratch = g_string_new(NULL),
    };
    if (text.length > max_bytes) {
        g_set_error(&parser->error, GPTKB_ERROR, ERROR_LIMIT, "the query has %zu bytes; the limit is %zu",
                    text.length, max_bytes);
        text.length = 0;
    }
    if (text_has_prefix(text, byte_order_mark))
        text = text_from(text, byte_order_mark.length);
    parser->base = arena_copy(&parser->arena, text_of(chosen.base ? chosen.base : address));
    parser->text = arena_copy(&parser->arena, text);
    parser->token.end = parser->text.data;
    if (!is_utf8(parser->text))
        fail_encoding(parser);
    if (parser->error)
        skip_to_end(parser);
    else
        parser_advance(parser);
}

bool parser_finish(Parser *parser, Arena *arena, GError **error)
{
    if (!parser_at(parser, TOKEN_END))
        parser_expected(parser, "the end of the text");
    prefixes_free(parser->predeclared);
    g_string_free(parser->scratch, true);
    names_clear(&parser->prefixes);
    names_clear(&parser->scope.visible);
    names_clear(&parser->pattern_labels);
    names_clear(&parser->template_labels);
    names_clear(&parser->data_labels);
    parser->arena.limit = NULL;
    if (parser->error) {
        arena_clear(&parser->arena);
        g_propagate_error(error, parser->error);
        return false;
    }
    *arena = parser->arena;
    return true;
}

/* ---- Containers ---- */

void *list_grow(Parser *parser, List *list, size_t item_size)
{
    if (list->count == list->capacity) {
        list->capacity = MAX(FIRST_LIST_CAPACITY, 2 * list->capacity);
        void *items = arena_array(&parser->arena, list->capacity, item_size);
        list->items = list->count ? memcpy(items, list->items, list->count * item_size) : items;
    }
    return (char *)list->items + list->count++ * item_size;
}

static guint hash_name(const void *key)
{
    const Text *name = key;
    /* The seed differs between processes, so that no text can be made of names that collide. */
    return (guint)XXH3_64bits_withSeed(name->data, name->length, (uintptr_t)hash_name);
}

static gboolean names_equal(const void *a, const void *b)
{
    return text_equal(*(const Text *)a, *(const Text *)b);
}

void *names_find(GHashTable *table, Text name)
{
    return table ? g_hash_table_lookup(table, &name) : NULL;
}

void names_set(Parser *parser, GHashTable **table, Text name, void *value)
{
    if (!*table)
        *table = g_hash_table_new(hash_name, names_equal);
    Text *key = arena_new(&parser->arena, Text, 1);
    *key = name;
    g_hash_table_insert(*table, key, value);
}

void names_clear(GHashTable **table)
{
    g_clear_pointer(table, g_hash_table_unref);
}
