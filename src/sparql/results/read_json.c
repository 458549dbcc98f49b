#include "sparql/results/reading.h"

#include <json.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)

/* NULL unless `object` is an object with a member of that name and type. */
static json_object *member(json_object *object, const char *name, json_type type)
{
    json_object *value = json_object_object_get(object, name);
    return json_object_is_type(value, type) ? value : NULL;
}

static Text text_member(json_object *object, const char *name)
{
    json_object *value = member(object, name, json_type_string);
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

bool results_read_json(Text document, const ResultsTarget *target, GError **error)
{
    g_autoptr(json_tokener) tokener = json_tokener_new();
    /* Strictness refuses the error text that some stores append to a result that they cut off. */
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    g_autoptr(json_object) root =
        document.length ? json_tokener_parse_ex(tokener, document.data, (int)document.length) : NULL;
    if (!root)
        return fail(error, ERROR_REMOTE, "the results are cut off or malformed JSON, at byte %zu",
                    json_tokener_get_parse_end(tokener));
    json_object *solutions = member(member(root, "results", json_type_object), "bindings", json_type_array);
    if (!solutions)
        return fail(error, ERROR_REMOTE, "the reply is JSON, but has no results.bindings");

    g_autofree Term *terms = g_new(Term, target->variable_count + 1);
    for (size_t i = 0; i < json_object_array_length(solutions); i++)
        if (!read_solution(json_object_array_get_idx(solutions, i), target, terms, error))
            return false;
    return true;
}
