#include "sparql/syntax/triples.h"

#include "sparql/syntax/build.h"
#include "sparql/syntax/paths.h"
#include "sparql/syntax/scope.h"
#include "sparql/syntax/terms.h"

/* What a blank node's label stands for. */
typedef struct {
    Slot slot;
    size_t block;
} Label;

/* ---- Adding ---- */

static void add_triple(Parser *parser, TripleBlock *block, Slot subject, Slot predicate, Slot object)
{
    if (block->blanks == BLANKS_AS_VARIABLES)
        build_count_patterns(parser, 1);
    list_add(parser, &block->triples, TriplePattern, {subject, predicate, object});
    block->added_count++;
}

void triple_block_flush(Parser *parser, TripleBlock *block)
{
    if (!block->triples.count)
        return;
    Pattern *pattern = build_pattern(parser, PATTERN_TRIPLES, 0, NULL);
    pattern->triples.count = block->triples.count;
    pattern->triples.items = block->triples.items;
    list_add(parser, block->patterns, const Pattern *, pattern);
    block->triples = (List){0};
}

/* Section 18.2.2.4: links, inverses and sequences become triple patterns. */
static void add_path(Parser *parser, TripleBlock *block, Slot from, const Path *path, Slot to)
{
    if (path->kind == PATH_LINK) {
        add_triple(parser, block, from, (Slot){.term = path->iri}, to);
    } else if (path->kind == PATH_INVERSE) {
        add_path(parser, block, to, path->parts[0], from);
    } else if (path->kind == PATH_SEQUENCE) {
        for (size_t i = 0; i < path->part_count && !parser->error; i++) {
            Slot next = i + 1 < path->part_count ? (Slot){.variable = scope_new_hidden(parser)} : to;
            add_path(parser, block, from, path->parts[i], next);
            from = next;
        }
    } else {
        Pattern *pattern = build_pattern(parser, PATTERN_PATH, 0, NULL);
        pattern->path.subject = from;
        pattern->path.object = to;
        pattern->path.path = path;
        build_attach(parser, pattern, path);
        build_count_patterns(parser, build_path_size(path));
        triple_block_flush(parser, block);
        list_add(parser, block->patterns, const Pattern *, pattern);
        block->added_count++;
    }
}

/* ---- Blank nodes ---- */

static Slot new_blank(Parser *parser, const TripleBlock *block, const char *place)
{
    if (block->blanks == BLANKS_REFUSED)
        parser_fail(parser, ERROR_SYNTAX, place, "DELETE cannot name a blank node; match it with a variable");
    if (block->blanks == BLANKS_AS_VARIABLES)
        return (Slot){.variable = scope_new_hidden(parser)};
    char label[sizeof "b18446744073709551615"];
    g_snprintf(label, sizeof label, "b%zu", parser->blank_count++);
    return (Slot){.term = term_blank(arena_copy(&parser->arena, text_of(label)))};
}

static Slot parse_label(Parser *parser, const TripleBlock *block)
{
    GHashTable **labels = block->blanks == BLANKS_AS_VARIABLES ? &parser->pattern_labels
                          : block->blanks == BLANKS_IN_DATA    ? &parser->data_labels
                                                               : &parser->template_labels;
    const Token token = parser->token;
    Label *label = names_find(*labels, token.body);
    if (!label || block->blanks == BLANKS_REFUSED) {
        label = arena_new(&parser->arena, Label, 1);
        *label = (Label){new_blank(parser, block, token.start), block->number};
        names_set(parser, labels, token.body, label);
    }
    if (label->block != block->number && block->blanks != BLANKS_IN_TEMPLATE)
        parser_fail(parser, ERROR_SYNTAX, token.start, "_:%.*s is in use in another %s",
                    TEXT_ARGS(token.body),
                    block->ground ? "operation" : "group; to join on it, make it a variable");
    parser_advance(parser);
    return label->slot;
}

/* ---- The grammar ---- */

static void parse_properties(Parser *parser, TripleBlock *block, Slot subject);
static Slot parse_node(Parser *parser, TripleBlock *block);

static Slot parse_bound_variable(Parser *parser, const TripleBlock *block)
{
    if (block->ground)
        parser_fail(parser, ERROR_SYNTAX, parser->token.start, "DATA cannot have variables");
    Variable variable = parse_variable(parser);
    scope_bind(parser, variable);
    return (Slot){.variable = variable};
}

static Slot parse_collection(Parser *parser, TripleBlock *block)
{
    const Slot first = {.term = term_iri(TEXT(RDF_NS "first"))};
    const Slot rest = {.term = term_iri(TEXT(RDF_NS "rest"))};
    const Slot nil = {.term = term_iri(TEXT(RDF_NS "nil"))};
    const char *place = parser->token.start;
    parser_expect(parser, '(');
    const Slot head = parser_at(parser, ')') ? nil : new_blank(parser, block, place);
    for (Slot cell = head; !parser_at(parser, ')') && !parser->error;) {
        add_triple(parser, block, cell, first, parse_node(parser, block));
        Slot next = parser_at(parser, ')') ? nil : new_blank(parser, block, place);
        add_triple(parser, block, cell, rest, next);
        cell = next;
    }
    parser_expect(parser, ')');
    return head;
}

static Slot parse_bracketed_blank(Parser *parser, TripleBlock *block)
{
    Slot blank = new_blank(parser, block, parser->token.start);
    parser_expect(parser, '[');
    if (!parser_at(parser, ']'))
        parse_properties(parser, block, blank);
    parser_expect(parser, ']');
    return blank;
}

static Slot parse_node(Parser *parser, TripleBlock *block)
{
    switch (parser->token.kind) {
    case TOKEN_VARIABLE: return parse_bound_variable(parser, block);
    case TOKEN_BLANK: return parse_label(parser, block);
    case '[': return parse_bracketed_blank(parser, block);
    case '(': return parse_collection(parser, block);
    default: break;
    }
    if (!parser_at_constant(parser))
        parser_expected(parser, "a variable, an IRI or a literal");
    return (Slot){.term = parse_constant(parser)};
}

static bool at_verb(const Parser *parser)
{
    return parser_at(parser, TOKEN_VARIABLE) || parser_at_predicate(parser) || parser_at(parser, '^') ||
           parser_at(parser, '!') || parser_at(parser, '(');
}

static void parse_verb_and_objects(Parser *parser, TripleBlock *block, Slot subject)
{
    Slot predicate = {0};
    const Path *path = NULL;
    if (parser_at(parser, TOKEN_VARIABLE))
        predicate = parse_bound_variable(parser, block);
    else if (block->blanks == BLANKS_AS_VARIABLES)
        path = parse_path(parser);
    else
        predicate.term = parse_predicate(parser);
    do {
        Slot object = parse_node(parser, block);
        if (path)
            add_path(parser, block, subject, path, object);
        else
            add_triple(parser, block, subject, predicate, object);
    } while (parser_accept(parser, ','));
}

static void parse_properties(Parser *parser, TripleBlock *block, Slot subject)
{
    parse_verb_and_objects(parser, block, subject);
    while (parser_accept(parser, ';'))
        if (at_verb(parser))
            parse_verb_and_objects(parser, block, subject);
}

bool parser_at_triples(const Parser *parser)
{
    return parser_at(parser, TOKEN_VARIABLE) || parser_at_constant(parser) ||
           parser_at(parser, TOKEN_BLANK) || parser_at(parser, '[') || parser_at(parser, '(');
}

static void parse_subject(Parser *parser, TripleBlock *block)
{
    const size_t added_before = block->added_count;
    const char *place = parser->token.start;
    Slot subject = parse_node(parser, block);
    if (block->ground && term_is_literal(&subject.term))
        parser_fail(parser, ERROR_SYNTAX, place, "a literal cannot be a subject");
    /* A subject that has made triples of its own, as in [ :p :o ], needs no more. */
    if (block->added_count == added_before || at_verb(parser))
        parse_properties(parser, block, subject);
}

void parse_triples(Parser *parser, TripleBlock *block)
{
    while (parser_at_triples(parser)) {
        parse_subject(parser, block);
        if (!parser_accept(parser, '.'))
            break;
    }
    if (parser_at_triples(parser))
        parser_expected(parser, "'.', ';' or ','");
}
