#include "sparql/syntax/terms.h"

#include "rdf/characters.h"
#include "rdf/iri.h"
#include "sparql/syntax/scope.h"

/* The part of a prefixed name before its colon. */
static Text prefix_name(const Token *token)
{
    const char *colon = memchr(token->body.data, ':', token->body.length);
    return (Text){token->body.data, (size_t)(colon - token->body.data)};
}

static const Prefix *find_prefix(const Parser *parser, Text name)
{
    const Prefix *declared = names_find(parser->prefixes, name);
    return declared ? declared : prefixes_find(parser->predeclared, name);
}

static Text keep_scratch(Parser *parser)
{
    Text copy = arena_copy(&parser->arena, (Text){parser->scratch->str, parser->scratch->len});
    g_string_truncate(parser->scratch, 0);
    return copy;
}

static Text parse_iri_reference(Parser *parser)
{
    Text reference = parser->token.body;
    if (!parser_accept(parser, TOKEN_IRI)) {
        parser_expected(parser, "an IRI");
        return parser->base;
    }
    if (iri_is_absolute(reference))
        return reference;
    iri_resolve(parser->scratch, parser->base, reference);
    return keep_scratch(parser);
}

static Text parse_prefixed_name(Parser *parser)
{
    Text name = prefix_name(&parser->token);
    Text local = text_from(parser->token.body, name.length + 1);
    const Prefix *prefix = find_prefix(parser, name);
    if (!prefix) {
        parser_fail(parser, ERROR_SYNTAX, parser->token.start, "no PREFIX declares '%.*s:'", TEXT_ARGS(name));
        return parser->base;
    }
    parser_advance(parser);
    size_t length = prefix->iri.length + local.length;
    char *iri = arena_bytes(&parser->arena, length);
    memcpy(mempcpy(iri, prefix->iri.data, prefix->iri.length), local.data, local.length);
    return (Text){iri, length};
}

static void parse_prefix_declaration(Parser *parser)
{
    const Token *token = &parser->token;
    if (token->kind != TOKEN_PREFIXED_NAME || prefix_name(token).length + 1 < token->body.length) {
        parser_expected(parser, "a prefix and its colon");
        return;
    }
    Prefix *prefix = arena_new(&parser->arena, Prefix, 1);
    prefix->name = prefix_name(token);
    parser_advance(parser);
    prefix->iri = parse_iri_reference(parser);
    names_set(parser, &parser->prefixes, prefix->name, prefix);
}

void parse_prologue(Parser *parser)
{
    for (;;) {
        if (parser_accept_word(parser, "PREFIX"))
            parse_prefix_declaration(parser);
        else if (parser_accept_word(parser, "BASE"))
            parser->base = parse_iri_reference(parser);
        else
            return;
    }
}

static bool needs_base(const Token *token)
{
    return (token->kind == TOKEN_IRI && !iri_is_absolute(token->body)) || token_is_word(token, "IRI") ||
           token_is_word(token, "URI");
}

Text prologue_for(Parser *parser, Text source)
{
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (Token token = {.end = source.data}; token.end < source.data + source.length;) {
        token_scan(&token, token.end, parser->text.data + parser->text.length);
        if (token.escaped)
            token_unescape(&token, &parser->arena);
        /* Only if need be, since the base may be the path of a file. */
        if (needs_base(&token) && g_hash_table_add(written, &parser->base))
            g_string_append_printf(parser->scratch, "BASE <%.*s>\n", TEXT_ARGS(parser->base));
        const Prefix *prefix =
            token.kind == TOKEN_PREFIXED_NAME ? find_prefix(parser, prefix_name(&token)) : NULL;
        if (prefix && g_hash_table_add(written, (void *)prefix))
            g_string_append_printf(parser->scratch, "PREFIX %.*s: <%.*s>\n", TEXT_ARGS(prefix->name),
                                   TEXT_ARGS(prefix->iri));
    }
    return keep_scratch(parser);
}

Term parse_iri(Parser *parser)
{
    return term_iri(parser_at(parser, TOKEN_PREFIXED_NAME) ? parse_prefixed_name(parser)
                                                           : parse_iri_reference(parser));
}

Text parse_quoted(Parser *parser)
{
    Text text = parser->token.body;
    if (!parser_accept(parser, TOKEN_STRING))
        parser_expected(parser, "a string");
    return text;
}

static Term parse_quoted_literal(Parser *parser)
{
    Text text = parse_quoted(parser);
    Text language = parser->token.body;
    if (parser_accept(parser, TOKEN_LANGUAGE))
        return term_lang_string(text, language);
    if (parser_accept(parser, TOKEN_DATATYPE_MARK))
        return term_typed(text, parse_iri(parser).text);
    return term_string(text);
}

static Term take_literal(Parser *parser, Term literal)
{
    parser_advance(parser);
    return literal;
}

bool parser_at_constant(const Parser *parser)
{
    return parser_at_iri(parser) || parser_at(parser, TOKEN_STRING) || parser_at(parser, TOKEN_NUMBER) ||
           parser_at_word(parser, "true") || parser_at_word(parser, "false");
}

Term parse_constant(Parser *parser)
{
    switch (parser->token.kind) {
    case TOKEN_IRI:
    case TOKEN_PREFIXED_NAME: return parse_iri(parser);
    case TOKEN_STRING: return parse_quoted_literal(parser);
    case TOKEN_NUMBER: return take_literal(parser, bare_number(parser->token.body));
    default: break;
    }
    if (!parser_at_constant(parser))
        parser_expected(parser, "an IRI or a literal");
    Text truth = parser_at_word(parser, "true") ? TEXT("true") : TEXT("false");
    return take_literal(parser, term_typed(truth, TEXT(XSD_NS "boolean")));
}

uint64_t parse_count(Parser *parser)
{
    const char *digits = parser->token.start;
    if (digits + strspn(digits, "0123456789") != parser->token.end || !parser_accept(parser, TOKEN_NUMBER)) {
        parser_expected(parser, "a whole number without a sign");
        return 0;
    }
    return g_ascii_strtoull(digits, NULL, 10);
}

Variable parse_variable(Parser *parser)
{
    Variable variable = scope_variable(parser, parser->token.body);
    if (!parser_accept(parser, TOKEN_VARIABLE))
        parser_expected(parser, "a variable");
    return variable;
}

Slot parse_variable_or_iri(Parser *parser)
{
    if (parser_at(parser, TOKEN_VARIABLE))
        return (Slot){.variable = parse_variable(parser)};
    if (!parser_at_iri(parser))
        parser_expected(parser, "a variable or an IRI");
    return (Slot){.term = parse_iri(parser)};
}
