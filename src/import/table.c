#include "import/table.h"

#include "import/cell.h"
#include "rdf/blank.h"

Table *table_new(Importer *importer, const char *name)
{
    Table *table = g_new(Table, 1);
    *table = (Table){.importer = importer,
                     .name = name,
                     .statements = statements_new(importer->vocabulary, importer_add, importer),
                     .blank_prefix = blank_prefix_new()};
    for (size_t i = 0; i < FACT_COLUMN_COUNT; i++) {
        table->labels[i] = g_string_new(NULL);
        table->nodes[i] = g_string_new(NULL);
    }
    if (importer->options->class_relation)
        table->class_relation =
            g_strdup(label_clean(table->labels[0], text_of(importer->options->class_relation)).data);
    return table;
}

void table_free(Table *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < FACT_COLUMN_COUNT; i++) {
        g_string_free(table->labels[i], true);
        g_string_free(table->nodes[i], true);
    }
    statements_free(table->statements);
    g_free(table->class_relation);
    g_free(table->blank_prefix);
    g_free(table);
}

static bool is_from_our_dump(const Row *row)
{
    return row->cells[COLUMN_KIND].length;
}

static Text label_in(Table *table, const Row *row, Column column)
{
    Text cell = row->cells[column];
    Text label = label_clean(table->labels[column], is_from_our_dump(row) ? csv_unguard(cell) : cell);
    if (column != COLUMN_PREDICATE || !table->class_relation ||
        !text_equal(label, text_of(table->class_relation)))
        return label;
    table->importer->met_class_relation = true;
    return TEXT(INSTANCE_OF);
}

static bool fail_empty(const Table *table, const Row *row, Column column, GError **error)
{
    return fail_at_line(error, table, row->number, "the %s is empty", column_name(column));
}

bool table_survey_row(void *context, const Row *row, GError **error)
{
    Table *table = context;
    return names_mark(table->importer->names, label_in(table, row, COLUMN_SUBJECT), NAME_SUBJECT, error);
}

bool table_is_entity(const Table *table, Text label)
{
    unsigned flags = names_get(table->importer->names, label);
    return (flags & NAME_ENTITY) || (flags & (NAME_SUBJECT | NAME_LITERAL)) == NAME_SUBJECT;
}

static bool add_fact(Table *table, const Row *row, GError **error)
{
    Text labels[FACT_COLUMN_COUNT];
    for (size_t column = 0; column < FACT_COLUMN_COUNT; column++) {
        labels[column] = label_in(table, row, column);
        if (labels[column].length)
            continue;
        if (column != COLUMN_OBJECT && !table->skips_any_gap)
            return fail_empty(table, row, column, error);
        if (!table->skipped_count++)
            table->first_skipped = row->number;
        return true;
    }
    Names *names = table->importer->names;
    Text subject = labels[COLUMN_SUBJECT], relation = labels[COLUMN_PREDICATE],
         object = labels[COLUMN_OBJECT];
    bool is_named = text_equal(relation, TEXT(INSTANCE_OF)) || table_is_entity(table, object);
    return names_mark(names, subject, NAME_LISTED, error) &&
           (!is_named || names_mark(names, object, NAME_LISTED, error)) &&
           statements_add_fact(table->statements, subject, relation, object, is_named, error);
}

/* `flags` are for the name, if it is an entity's label. */
static bool read_node(Table *table, const Row *row, Column column, unsigned flags, Term *node, GError **error)
{
    const Vocabulary *vocabulary = table->importer->vocabulary;
    GString *buffer = table->nodes[column];
    *node = cell_to_node(row->cells[column]);
    if (node->kind == TERM_BLANK && column != COLUMN_PREDICATE) {
        g_string_printf(buffer, "%s%.*s", table->blank_prefix, TEXT_ARGS(node->text));
        node->text = text_of(buffer->str);
        return true;
    }
    if (node->kind == TERM_IRI)
        return true;
    Text label = label_in(table, row, column);
    if (!label.length)
        return fail_empty(table, row, column, error);
    if (column == COLUMN_PREDICATE) {
        *node = vocabulary_relation(vocabulary, label, buffer);
        return true;
    }
    *node = vocabulary_entity(vocabulary, label, buffer);
    return names_mark(table->importer->names, label, NAME_LISTED | flags, error);
}

static bool read_object(Table *table, const Row *row, Term *object, GError **error)
{
    Text kind = row->cells[COLUMN_KIND];
    if (text_equal(kind, TEXT(KIND_ENTITY)))
        return read_node(table, row, COLUMN_OBJECT, 0, object, error);
    *object = cell_to_literal(csv_unguard(row->cells[COLUMN_OBJECT]), kind);
    return object->kind || fail_at_line(error, table, row->number,
                                        "the %s must be entity, text, text@LANGUAGE or <DATATYPE>, or empty",
                                        column_name(COLUMN_KIND));
}

static bool add_exact_triple(Table *table, const Row *row, GError **error)
{
    Quad quad = {0};
    if (!read_node(table, row, COLUMN_PREDICATE, 0, &quad.predicate, error))
        return false;
    unsigned flags = term_equal(&quad.predicate, &table->importer->vocabulary->label) ? NAME_LABELLED : 0;
    return read_node(table, row, COLUMN_SUBJECT, flags, &quad.subject, error) &&
           read_object(table, row, &quad.object, error) && importer_add(table->importer, &quad, error);
}

bool table_add_row(void *table, const Row *row, GError **error)
{
    return is_from_our_dump(row) ? add_exact_triple(table, row, error) : add_fact(table, row, error);
}
