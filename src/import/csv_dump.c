#include "import/csv_dump.h"

#include "import/cell.h"
#include "import/row.h"
#include "kb/vocabulary.h"

typedef struct {
    Txn *txn;
    const Vocabulary *vocabulary;
    Output *output;
    GString *scratch;
    GString *last_iris[FACT_COLUMN_COUNT], *labels[FACT_COLUMN_COUNT];
} Dump;

static uint64_t count(const Dump *dump, Quad pattern, const Term *graph)
{
    pattern.graph = *graph;
    return txn_count(dump->txn, &pattern, MATCH_ONE_GRAPH);
}

/* Empty if it has none. Neighbouring rows mostly share their subject, and often their predicate. */
static Text label_in(const Dump *dump, Column column, Text iri)
{
    GString *last = dump->last_iris[column], *label = dump->labels[column];
    if (!text_equal(iri, (Text){last->str, last->len})) {
        g_string_append_len(g_string_truncate(last, 0), iri.data, (gssize)iri.length);
        const Vocabulary *vocabulary = dump->vocabulary;
        Text namespace = column == COLUMN_PREDICATE ? vocabulary->relations : vocabulary->entities;
        g_string_truncate(label, label_of_iri(iri, namespace, label, dump->scratch).length);
    }
    return (Text){label->str, label->len};
}

/* Whether loading the other rows brings this triple back: it is the only label of a name that they mention,
 * and reads as that name's cell does. */
static bool is_implied(const Dump *dump, const Quad *quad)
{
    if (!term_equal(&quad->predicate, &dump->vocabulary->label) || quad->subject.kind != TERM_IRI)
        return false;
    Term label = term_string(label_in(dump, COLUMN_SUBJECT, quad->subject.text));
    return label.text.length && term_equal(&label, &quad->object) &&
           count(dump, (Quad){.subject = quad->subject, .predicate = quad->predicate}, &quad->graph) == 1 &&
           (count(dump, (Quad){.subject = quad->subject}, &quad->graph) > 1 ||
            count(dump, (Quad){.object = quad->subject}, &quad->graph) > 0);
}

static void write_term(const Dump *dump, Column column, const Term *term)
{
    Text cell = term->kind == TERM_IRI ? label_in(dump, column, term->text) : (Text){0};
    if (!cell.length)
        cell = term_is_literal(term) ? term->text : cell_of_node(term, dump->scratch);
    output_csv_cell(dump->output, cell, CSV_GUARD_REVERSIBLY);
    output_char(dump->output, ',');
}

static bool write_row(void *context, const Quad *quad, GError **error)
{
    const Dump *dump = context;
    if (is_implied(dump, quad))
        return true;
    write_term(dump, COLUMN_SUBJECT, &quad->subject);
    write_term(dump, COLUMN_PREDICATE, &quad->predicate);
    write_term(dump, COLUMN_OBJECT, &quad->object);
    output_csv_cell(dump->output, cell_of_kind(&quad->object, dump->scratch), CSV_GUARD_REVERSIBLY);
    output_char(dump->output, '\n');
    return output_check(dump->output, error);
}

bool csv_dump(Txn *txn, const DumpOptions *options, Output *output, GError **error)
{
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);

    g_autoptr(GString) scratch = g_string_new(NULL);
    Dump dump = {txn, vocabulary, output, .scratch = scratch};
    for (size_t i = 0; i < FACT_COLUMN_COUNT; i++) {
        dump.last_iris[i] = g_string_new(NULL);
        dump.labels[i] = g_string_new(NULL);
    }
    for (Column column = 0; column < COLUMN_COUNT; column++)
        output_format(output, "%s%c", column_name(column), column + 1 < COLUMN_COUNT ? ',' : '\n');

    bool ok = kb_dump_quads(txn, options, write_row, &dump, error) && output_flush(output, error);
    for (size_t i = 0; i < FACT_COLUMN_COUNT; i++) {
        g_string_free(dump.last_iris[i], true);
        g_string_free(dump.labels[i], true);
    }
    return ok;
}
