#include "sparql/functions/call.h"

static const Function conditional_functions[] = {
    {"IF", 3, 3, NULL, .kind = FUNCTION_IF},
    {"COALESCE", 0, SIZE_MAX, NULL, .kind = FUNCTION_COALESCE},
    {0},
};

const Function *function_find_builtin(Text name)
{
    static const Function *const families[] = {conditional_functions, term_functions, string_functions,
                                               number_functions, date_functions};
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (const Function *function = families[i]; function->name; function++)
            if (strlen(function->name) == name.length &&
                g_ascii_strncasecmp(function->name, name.data, name.length) == 0)
                return function;
    return NULL;
}

const Function *function_find_operator(char sign, size_t argument_count)
{
    for (const Function *function = operator_functions; function->name; function++)
        if (function->name[0] == sign && function->min_arguments == argument_count)
            return function;
    return NULL;
}

const Function *function_find_cast(Text iri)
{
    for (const Function *function = cast_functions; function->name; function++)
        if (text_equal(text_of(function->name), iri))
            return function;
    return NULL;
}

size_t function_min_arguments(const Function *function)
{
    return function->min_arguments;
}

size_t function_max_arguments(const Function *function)
{
    return function->max_arguments;
}

bool function_is_volatile(const Function *function)
{
    return function->kind == FUNCTION_VOLATILE;
}

const char *function_name(const Function *function)
{
    return function->name;
}
