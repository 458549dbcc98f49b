#include "import/row.h"

static const struct {
    const char *name, *short_name;
} columns[COLUMN_COUNT] = {
    [COLUMN_SUBJECT] = {"subject", "s"},
    [COLUMN_PREDICATE] = {"predicate", "p"},
    [COLUMN_OBJECT] = {"object", "o"},
    [COLUMN_KIND] = {"object_kind", NULL},
};

const char *column_name(Column column)
{
    return columns[column].name;
}

static bool is_spelling_of(Text text, const char *name)
{
    return name && text.length == strlen(name) && g_ascii_strncasecmp(text.data, name, text.length) == 0;
}

Column column_named(Text name)
{
    Column column = 0;
    while (column < COLUMN_COUNT && !is_spelling_of(name, columns[column].name) &&
           !is_spelling_of(name, columns[column].short_name))
        column++;
    return column;
}
