#include "rdf/blank.h"

#define PREFIX_FORMAT "b%016" G_GINT64_MODIFIER "x"

enum { PREFIX_LENGTH = 17 };

uint64_t blank_scope_new(void)
{
    return (uint64_t)g_random_int() << 32U | g_random_int();
}

Term blank_in_scope(Arena *arena, uint64_t scope, Text label)
{
    char *text = arena_bytes(arena, PREFIX_LENGTH + label.length + 1);
    g_snprintf(text, PREFIX_LENGTH + 1, PREFIX_FORMAT, scope);
    if (label.length)
        memcpy(text + PREFIX_LENGTH, label.data, label.length);
    return term_blank((Text){text, PREFIX_LENGTH + label.length});
}

char *blank_prefix_new(void)
{
    return g_strdup_printf(PREFIX_FORMAT, blank_scope_new());
}
