/* json-c's tree takes about twenty times the bytes of its text. So the containers around the solutions are
 * walked here, and json-c parses one solution at a time. */
#include "sparql/results/reading.h"

#include <json.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)

typedef struct {
    Text document;
    size_t at;
    json_tokener *tokener;
    const ResultsTarget *target;
    Term *terms;
    bool has_bindings;
} Reader;

static Text text_member(json_object *object, const char *name)
{
    json_object *value = json_object_object_get(object, name);
    if (!json_object_is_type(value, json_type_string))
        return (Text){0};
    return (Text){json_object_get_string(value), (size_t)json_object_get_string_len(value)};
}

static bool read_solution(json_object *solution, const ResultsTarget *target, Term *terms, GError **error)
{
    if (!json_object_is_type(solution, json_type_object))
        return fail(error, ERROR_REMOTE, "the results have a solution that is not a JSON object");
    for (size_t i = 0; i < target->variable_count; i++) {
        json_object *binding = json_object_object_get(solution, target->variable_names[i]);
        RemoteTerm remote = {
            .type = text_member(binding, "type").data,
            .value = text_member(binding, "value"),
            .language = text_member(binding, "xml:lang"),
            .datatype = text_member(binding, "datatype"),
        };
        terms[i] = (Term){0};
        if (binding && !remote_term_convert(&remote, &terms[i], error))
            return false;
    }
    return target->sink(target->context, terms, error);
}

static bool fail_malformed(const Reader *reader, GError **error)
{
    return fail(error, ERROR_REMOTE, "the results are cut off or malformed JSON, at byte %zu", reader->at);
}

/* Skips white space, and gives what is left. */
static Text peek(Reader *reader)
{
    while (reader->at < reader->document.length && g_ascii_isspace(reader->document.data[reader->at]))
        reader->at++;
    return text_from(reader->document, reader->at);
}

static bool take_mark(Reader *reader, char mark)
{
    bool is_next = text_has_prefix(peek(reader), (Text){&mark, 1});
    reader->at += is_next;
    return is_next;
}

static bool take_value(Reader *reader, json_object **value, GError **error)
{
    Text rest = peek(reader);
    json_tokener_reset(reader->tokener);
    *value = json_tokener_parse_ex(reader->tokener, rest.data, (int)rest.length);
    reader->at += json_tokener_get_parse_end(reader->tokener);
    return json_tokener_get_error(reader->tokener) == json_tokener_success || fail_malformed(reader, error);
}

/* What follows the opening bracket. */
static bool take_bindings(Reader *reader, GError **error)
{
    reader->has_bindings = true;
    if (take_mark(reader, ']'))
        return true;
    do {
        g_autoptr(json_object) solution = NULL;
        if (!take_value(reader, &solution, error) ||
            !read_solution(solution, reader->target, reader->terms, error))
            return false;
    } while (take_mark(reader, ','));
    return take_mark(reader, ']') || fail_malformed(reader, error);
}

/* Takes a value, and the solutions that the member names of `path` lead to. With no `path` it has none. */
static bool take_along(Reader *reader, const char *const *path, GError **error)
{
    if (path && !*path && take_mark(reader, '['))
        return take_bindings(reader, error);
    if (!path || !*path || !take_mark(reader, '{')) {
        g_autoptr(json_object) ignored = NULL;
        return take_value(reader, &ignored, error);
    }
    if (take_mark(reader, '}'))
        return true;
    do {
        g_autoptr(json_object) name = NULL;
        if (!take_value(reader, &name, error))
            return false;
        if (!json_object_is_type(name, json_type_string) || !take_mark(reader, ':'))
            return fail_malformed(reader, error);
        if (!take_along(reader, g_str_equal(json_object_get_string(name), *path) ? path + 1 : NULL, error))
            return false;
    } while (take_mark(reader, ','));
    return take_mark(reader, '}') || fail_malformed(reader, error);
}

bool results_read_json(Text document, const ResultsTarget *target, GError **error)
{
    g_autoptr(json_tokener) tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
    g_autofree Term *terms = g_new(Term, target->variable_count + 1);
    Reader reader = {document, .tokener = tokener, .target = target, .terms = terms};
    if (!take_along(&reader, (const char *[]){"results", "bindings", NULL}, error))
        return false;
    /* Some stores append the text of an error to a result that they cut off. */
    if (peek(&reader).length)
        return fail_malformed(&reader, error);
    return reader.has_bindings || fail(error, ERROR_REMOTE, "the reply is JSON, but has no results.bindings");
}
