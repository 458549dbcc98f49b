#include "sparql/syntax/paths.h"

#include "sparql/syntax/build.h"
#include "sparql/syntax/terms.h"

static const Path *wrap(Parser *parser, PathKind kind, const Path *part)
{
    return build_path(parser, kind, 1, &part);
}

static const Path *pair(Parser *parser, PathKind kind, const Path *first, const Path *second)
{
    return build_path(parser, kind, 2, (const Path *[]){first, second});
}

/* A sequence or alternative of one or more parts. */
static const Path *combine(Parser *parser, PathKind kind, const List *parts)
{
    return parts->count == 1 ? list_at(parts, const Path *, 0)
                             : build_path(parser, kind, parts->count, parts->items);
}

bool parser_at_predicate(const Parser *parser)
{
    return parser_at_iri(parser) ||
           (parser_at(parser, TOKEN_WORD) && text_equal(parser->token.body, TEXT("a")));
}

Term parse_predicate(Parser *parser)
{
    if (!parser_at_predicate(parser))
        parser_expected(parser, "a predicate");
    return parser_accept(parser, TOKEN_WORD) ? term_iri(TEXT(RDF_NS "type")) : parse_iri(parser);
}

static const Path *parse_link(Parser *parser)
{
    Path *link = build_path(parser, PATH_LINK, 0, NULL);
    link->iri = parse_predicate(parser);
    return link;
}

static const Path *parse_negated(Parser *parser)
{
    List forwards = {0};
    List backwards = {0};
    bool bracketed = parser_accept(parser, '(');
    if (!bracketed || !parser_at(parser, ')'))
        do {
            List *links = parser_accept(parser, '^') ? &backwards : &forwards;
            list_add(parser, links, const Path *, parse_link(parser));
        } while (bracketed && parser_accept(parser, '|'));
    if (bracketed)
        parser_expect(parser, ')');

    const Path *forward = build_path(parser, PATH_NEGATED, forwards.count, forwards.items);
    if (!backwards.count)
        return forward;
    const Path *backward =
        wrap(parser, PATH_INVERSE, build_path(parser, PATH_NEGATED, backwards.count, backwards.items));
    return forwards.count ? pair(parser, PATH_ALTERNATIVE, forward, backward) : backward;
}

static const Path *parse_primary(Parser *parser)
{
    if (parser_accept(parser, '!'))
        return parse_negated(parser);
    if (!parser_accept(parser, '('))
        return parse_link(parser);
    const Path *path = parse_path(parser);
    parser_expect(parser, ')');
    return path;
}

/* From 1 to `most` steps, as p|p/(p|p/p): each walk matches once, as in p|p/p|p/p/p. */
static const Path *repeat_up_to(Parser *parser, const Path *step, uint64_t most)
{
    const Path *path = step;
    for (uint64_t i = 1; i < most; i++)
        path = pair(parser, PATH_ALTERNATIVE, step, pair(parser, PATH_SEQUENCE, step, path));
    return path;
}

static const Path *repeat(Parser *parser, const Path *step, uint64_t least, uint64_t most)
{
    if (least == 0 && most == NO_LIMIT)
        return wrap(parser, PATH_ZERO_OR_MORE, step);
    if (least == 0) {
        const Path *zero = build_path(parser, PATH_ZERO, 0, NULL);
        return most ? pair(parser, PATH_ALTERNATIVE, zero, repeat_up_to(parser, step, most)) : zero;
    }
    List steps = {0};
    for (uint64_t i = 1; i < least; i++)
        list_add(parser, &steps, const Path *, step);
    list_add(parser, &steps, const Path *,
             most == NO_LIMIT ? wrap(parser, PATH_ONE_OR_MORE, step)
                              : repeat_up_to(parser, step, most - least + 1));
    return combine(parser, PATH_SEQUENCE, &steps);
}

static uint64_t parse_repeat_count(Parser *parser)
{
    const char *place = parser->token.start;
    uint64_t count = parse_count(parser);
    if (count > SPARQL_MAX_REPEAT)
        parser_fail(parser, ERROR_LIMIT, place, "a path can repeat at most %d times; + and * have no limit",
                    SPARQL_MAX_REPEAT);
    return count;
}

/* {n}, {n,m}, {n,} or {,m}, after the opening brace. */
static const Path *parse_repeat(Parser *parser, const Path *step)
{
    const char *place = parser->token.start;
    uint64_t least = parser_at(parser, ',') ? 0 : parse_repeat_count(parser);
    uint64_t most = least;
    if (parser_accept(parser, ','))
        most = parser_at(parser, '}') ? NO_LIMIT : parse_repeat_count(parser);
    parser_expect(parser, '}');
    if (least > most)
        parser_fail(parser, ERROR_SYNTAX, place, "in {n,m}, n cannot be greater than m");
    return parser->error ? step : repeat(parser, step, least, most);
}

static const Path *parse_element(Parser *parser)
{
    bool inverse = parser_accept(parser, '^');
    const Path *path = parse_primary(parser);
    if (parser_accept(parser, '?'))
        path = wrap(parser, PATH_ZERO_OR_ONE, path);
    else if (parser_accept(parser, '*'))
        path = wrap(parser, PATH_ZERO_OR_MORE, path);
    else if (parser_accept(parser, '+'))
        path = wrap(parser, PATH_ONE_OR_MORE, path);
    else if (parser_accept(parser, '{'))
        path = parse_repeat(parser, path);
    return inverse ? wrap(parser, PATH_INVERSE, path) : path;
}

static const Path *parse_parts(Parser *parser, PathKind kind, char separator,
                               const Path *(*parse_part)(Parser *parser))
{
    List parts = {0};
    do
        list_add(parser, &parts, const Path *, parse_part(parser));
    while (parser_accept(parser, separator));
    return combine(parser, kind, &parts);
}

static const Path *parse_sequence(Parser *parser)
{
    return parse_parts(parser, PATH_SEQUENCE, '/', parse_element);
}

const Path *parse_path(Parser *parser)
{
    return parse_parts(parser, PATH_ALTERNATIVE, '|', parse_sequence);
}
