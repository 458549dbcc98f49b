#include "sparql/syntax/scope.h"

typedef struct {
    Variable variable;
    size_t earlier; /* what Scope.latest said before */
} Binding;

static size_t *latest_of(const Parser *parser, Variable variable)
{
    return &list_at(&parser->scope.latest, size_t, variable);
}

static Variable add_variable(Parser *parser, const char *name)
{
    Scope *scope = &parser->scope;
    if (scope->names.count == SPARQL_MAX_VARIABLES)
        parser_fail(parser, ERROR_LIMIT, parser->previous_end, "the query has more than %d variables",
                    SPARQL_MAX_VARIABLES);
    list_add(parser, &scope->names, const char *, name);
    list_add(parser, &scope->latest, size_t, 0);
    return (Variable)(scope->names.count - 1);
}

void scope_reset(Parser *parser)
{
    names_clear(&parser->scope.visible);
    names_clear(&parser->pattern_labels);
    parser->scope = (Scope){0};
    parser->pattern_count = 0;
}

static Variable *find_or_add(Parser *parser, Text name)
{
    Variable *variable = names_find(parser->scope.visible, name);
    if (!variable) {
        variable = arena_new(&parser->arena, Variable, 1);
        *variable = add_variable(parser, arena_copy(&parser->arena, name).data);
        names_set(parser, &parser->scope.visible, name, variable);
    }
    return variable;
}

Variable scope_variable(Parser *parser, Text name)
{
    return *find_or_add(parser, name);
}

Variable scope_new_hidden(Parser *parser)
{
    return add_variable(parser, NULL);
}

const char *scope_name(const Parser *parser, Variable variable)
{
    return list_at(&parser->scope.names, const char *, variable);
}

GHashTable *scope_enter(Parser *parser, const List *shared)
{
    GHashTable *inner = NULL;
    for (size_t i = 0; i < shared->count; i++) {
        Text name = list_at(shared, Text, i);
        names_set(parser, &inner, name, find_or_add(parser, name));
    }
    GHashTable *outer = parser->scope.visible;
    parser->scope.visible = inner;
    return outer;
}

void scope_leave(Parser *parser, GHashTable *outer)
{
    names_clear(&parser->scope.visible);
    parser->scope.visible = outer;
}

ScopeMark scope_mark(const Parser *parser)
{
    return parser->scope.bound.count;
}

void scope_bind(Parser *parser, Variable variable)
{
    if (!scope_name(parser, variable))
        return;
    list_add(parser, &parser->scope.bound, Binding, {variable, *latest_of(parser, variable)});
    *latest_of(parser, variable) = parser->scope.bound.count;
}

void scope_bind_all(Parser *parser, Variables variables)
{
    for (size_t i = 0; i < variables.count; i++)
        scope_bind(parser, variables.items[i]);
}

void scope_assign(Parser *parser, ScopeMark mark, Variable variable, const char *place)
{
    if (scope_contains(parser, mark, variable))
        parser_fail(parser, ERROR_SYNTAX, place, "?%s is in use already; choose another name",
                    scope_name(parser, variable));
    scope_bind(parser, variable);
}

bool scope_contains(const Parser *parser, ScopeMark mark, Variable variable)
{
    return *latest_of(parser, variable) > mark;
}

Variables scope_list(Parser *parser, ScopeMark mark)
{
    List variables = {0};
    for (size_t i = mark; i < parser->scope.bound.count; i++) {
        const Binding *binding = &list_at(&parser->scope.bound, Binding, i);
        if (binding->earlier <= mark)
            list_add(parser, &variables, Variable, binding->variable);
    }
    return (Variables){variables.count, variables.items};
}

void scope_cut(Parser *parser, ScopeMark mark)
{
    for (List *bound = &parser->scope.bound; bound->count > mark; bound->count--) {
        const Binding *binding = &list_at(bound, Binding, bound->count - 1);
        *latest_of(parser, binding->variable) = binding->earlier;
    }
}
