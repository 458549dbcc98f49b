/* Reads one JSON object a line. A list as the object gives a row for each of its items. */
#include "import/row.h"

#include "llm/json_fields.h"

typedef struct {
    Lines *lines;
    json_tokener *tokener;
    RowSink sink;
    void *context;
} Reader;

static bool parse_line(const Reader *reader, json_object **object, GError **error)
{
    const Lines *lines = reader->lines;
    json_tokener_reset(reader->tokener);
    *object = json_tokener_parse_ex(reader->tokener, lines->line.data, (int)lines->line.length);
    enum json_tokener_error problem = json_tokener_get_error(reader->tokener);
    if (problem != json_tokener_success && problem != json_tokener_continue)
        return fail_at_line(error, lines, lines->number, "malformed JSON: %s",
                            json_tokener_error_desc(problem));
    return json_object_is_type(*object, json_type_object) ||
           fail_at_line(error, lines, lines->number, "each line must be one whole JSON object");
}

static bool find_values(const Lines *lines, json_object *object, json_object **values, GError **error)
{
    bool is_found[FACT_COLUMN_COUNT] = {0};
    json_object_iter member;
    json_object_object_foreachC(object, member)
    {
        size_t column = column_named(text_of(member.key));
        if (column >= FACT_COLUMN_COUNT)
            continue;
        if (is_found[column])
            return fail_at_line(error, lines, lines->number, "two keys are the %s; rename one",
                                column_name(column));
        is_found[column] = true;
        values[column] = member.val;
    }
    for (size_t column = 0; column < FACT_COLUMN_COUNT; column++)
        if (!is_found[column])
            return fail_at_line(error, lines, lines->number,
                                "there is no %s; the keys are subject, predicate and object (or s, p and o)",
                                column_name(column));
    return true;
}

static bool set_cell(const Lines *lines, Row *row, Column column, json_object *value, GError **error)
{
    if (json_object_is_type(value, json_type_object) || json_object_is_type(value, json_type_array))
        return fail_at_line(error, lines, lines->number, "the %s must be text or a number",
                            column_name(column));
    /* json-c reads any larger integer as one of these. */
    if (json_object_is_type(value, json_type_int) &&
        (json_object_get_uint64(value) == UINT64_MAX || json_object_get_int64(value) == INT64_MIN))
        return fail_at_line(error, lines, lines->number, "the %s is too large a number; put it in quotes",
                            column_name(column));
    Text text = value ? json_as_text(value) : TEXT("");
    row->cells[column] = text.data ? text : json_format(value);
    return true;
}

static bool send_rows(const Reader *reader, json_object *object, GError **error)
{
    const Lines *lines = reader->lines;
    json_object *values[FACT_COLUMN_COUNT];
    Row row = {.number = lines->number};
    if (!find_values(lines, object, values, error) ||
        !set_cell(lines, &row, COLUMN_SUBJECT, values[COLUMN_SUBJECT], error) ||
        !set_cell(lines, &row, COLUMN_PREDICATE, values[COLUMN_PREDICATE], error))
        return false;
    json_object *given = values[COLUMN_OBJECT];
    bool is_list = json_object_is_type(given, json_type_array);
    size_t count = is_list ? json_object_array_length(given) : 1;
    for (size_t i = 0; i < count; i++)
        if (!set_cell(lines, &row, COLUMN_OBJECT, is_list ? json_object_array_get_idx(given, i) : given,
                      error) ||
            !reader->sink(reader->context, &row, error))
            return false;
    return true;
}

static bool read_line(const Reader *reader, GError **error)
{
    Text line = reader->lines->line;
    if (strspn(line.data, " \t") == line.length)
        return true;
    g_autoptr(json_object) object = NULL;
    return parse_line(reader, &object, error) && send_rows(reader, object, error);
}

bool json_lines_read(Lines *lines, RowSink sink, void *context, GError **error)
{
    Reader reader = {lines, json_tokener_new(), sink, context};
    json_tokener_set_flags(reader.tokener, JSON_TOKENER_STRICT);
    bool ok = lines_advance(lines, error);
    while (ok && lines->line.data)
        ok = read_line(&reader, error) && lines_advance(lines, error);
    json_tokener_free(reader.tokener);
    return ok;
}
