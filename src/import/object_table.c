#include "import/object_table.h"

#include "base/csv.h"
#include "elicit/objects/stored.h"
#include "elicit/prose.h"
#include "import/named_columns.h"

#define NOTHING "-"

enum { OPTIONALITY = OBJECT_LEVELS, RESPONSE, CELL_COUNT };

static const char *const columns[] = {"item", "subtype", "subsubtype", "optionality", "response", NULL};

bool is_object_table(Lines *lines)
{
    return named_columns_exist(lines, columns);
}

static bool read_path(Object *object, char **cells, GError **error)
{
    g_autoptr(GString) label = g_string_new(NULL);
    for (size_t i = 0; i < OBJECT_LEVELS; i++) {
        label_clean(label, text_of(cells[i]));
        bool is_given = label->len && !g_str_equal(label->str, NOTHING);
        if (i ? is_given && !object->path[i - 1] : !is_given)
            return fail(error, ERROR_SYNTAX, "the row has no %s", columns[i ? i - 1 : 0]);
        object->path[i] = is_given ? g_strdup(label->str) : NULL;
    }
    return true;
}

static bool read_optionality(Object *object, const char *cell, GError **error)
{
    g_autoptr(GArray) lines = prose_lines(cell);
    for (guint i = 0; i < lines->len; i++) {
        const ProseLine *line = &g_array_index(lines, ProseLine, i);
        Part *part = object_add_part(object, line->name);
        const char *flag = line->text ? line->text : "F";
        if (!prose_is_same(flag, "T") && !prose_is_same(flag, "F"))
            return fail(error, ERROR_SYNTAX, "the optionality of %s must be T or F, not '%s'", line->name,
                        flag);
        if (part)
            part->is_optional |= prose_is_same(flag, "T");
    }
    return true;
}

static bool add_row(void *context, char **cells, GError **error)
{
    NamedGraph *graph = context;
    Importer *importer = graph->context;
    g_autoptr(Object) object = object_new(NULL, NULL);
    if (!read_path(object, cells, error) || !read_optionality(object, cells[OPTIONALITY], error))
        return false;
    if (!object_read_materials(object, cells[RESPONSE]) && *cells[RESPONSE])
        return fail(error, ERROR_SYNTAX,
                    "the response is neither materials nor lines such as '1. body: wood'");
    object_write(graph, object);
    importer->counts.read++;
    return named_graph_check(graph, error) && importer_may_go_on(importer, error);
}

bool object_table_load(Lines *lines, Importer *importer, GError **error)
{
    g_autoptr(NamedGraph) graph = named_graph_new(importer->vocabulary, OBJECTS_GRAPH, NULL);
    graph->sink = importer_add;
    graph->context = importer;
    return named_columns_read(lines, columns, add_row, graph, error);
}

static void write_row(Output *output, const char *const *cells)
{
    for (size_t i = 0; i < CELL_COUNT; i++) {
        /* The table's own dashes are no formulas, and need no guard. */
        if (cells[i] && *cells[i])
            output_csv_cell(output, text_of(cells[i]), CSV_GUARD_REVERSIBLY);
        else
            output_string(output, i == OPTIONALITY && cells[RESPONSE][0] ? NOTHING ": F" : NOTHING);
        output_char(output, i + 1 < CELL_COUNT ? '\t' : '\n');
    }
}

static void write_object(Output *output, const Object *object)
{
    g_autoptr(GString) optionality = g_string_new(NULL), response = g_string_new(NULL);
    bool has_part_materials = false;
    for (guint i = 0; i < object->parts->len; i++) {
        const Part *part = object_part(object, i);
        const char *line_break = i ? "\n" : "";
        g_string_append_printf(optionality, "%s%s: %c", line_break, part->name,
                               part->is_optional ? 'T' : 'F');
        g_string_append_printf(response, "%s%u. %s: %s", line_break, i + 1, part->name,
                               part->materials ? part->materials : NOTHING);
        has_part_materials |= part->materials != NULL;
    }
    if (object->materials && (has_part_materials || strchr(object->materials, ':')))
        g_string_append_printf(response, "\nMaterials: %s", object->materials);
    else if (object->materials)
        g_string_assign(response, object->materials);
    write_row(output, (const char *[]){object->path[0], object->path[1], object->path[2], optionality->str,
                                       response->str});
}

bool object_table_dump(Txn *txn, const DumpOptions *options G_GNUC_UNUSED, Output *output, GError **error)
{
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);
    g_autoptr(GPtrArray) objects = objects_read(txn, vocabulary);
    write_row(output, columns);
    for (guint i = 0; i < objects->len; i++)
        write_object(output, objects->pdata[i]);
    return txn_check(txn, error) && output_flush(output, error);
}
