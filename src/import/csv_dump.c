#include "import/csv_dump.h"

#include "import/cell.h"
#include "import/row.h"
#include "kb/vocabulary.h"

typedef struct {
    Txn *txn;
    const Vocabulary *vocabulary;
    Output *output;
    GString *cell, *scratch;
} Dump;

static uint64_t count(const Dump *dump, Quad pattern, const Term *graph)
{
    pattern.graph = *graph;
    return txn_count(dump->txn, &pattern, MATCH_ONE_GRAPH);
}

/* Whether loading the other rows brings this triple back: it is the only label of a name that they mention,
 * and reads as that name's cell does. */
static bool is_implied(const Dump *dump, const Quad *quad)
{
    if (!term_equal(&quad->predicate, &dump->vocabulary->label) || quad->subject.kind != TERM_IRI)
        return false;
    Term label =
        term_string(label_of_iri(quad->subject.text, dump->vocabulary->entities, dump->cell, dump->scratch));
    return label.text.length && term_equal(&label, &quad->object) &&
           count(dump, (Quad){.subject = quad->subject, .predicate = quad->predicate}, &quad->graph) == 1 &&
           (count(dump, (Quad){.subject = quad->subject}, &quad->graph) > 1 ||
            count(dump, (Quad){.object = quad->subject}, &quad->graph) > 0);
}

static void write_term(const Dump *dump, const Term *term, Text namespace)
{
    Text cell =
        term->kind == TERM_IRI ? label_of_iri(term->text, namespace, dump->cell, dump->scratch) : (Text){0};
    if (!cell.length)
        cell = term_is_literal(term) ? term->text : cell_of_node(term, dump->cell);
    output_cell(dump->output, cell);
    output_char(dump->output, ',');
}

static bool write_row(void *context, const Quad *quad, GError **error)
{
    const Dump *dump = context;
    if (is_implied(dump, quad))
        return true;
    write_term(dump, &quad->subject, dump->vocabulary->entities);
    write_term(dump, &quad->predicate, dump->vocabulary->relations);
    write_term(dump, &quad->object, dump->vocabulary->entities);
    output_cell(dump->output, cell_of_kind(&quad->object, dump->cell));
    output_char(dump->output, '\n');
    return output_check(dump->output, error);
}

bool csv_dump(Txn *txn, const DumpOptions *options, Output *output, GError **error)
{
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);
    g_autoptr(GString) cell = g_string_new(NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    Dump dump = {txn, vocabulary, output, cell, scratch};
    for (Column column = 0; column < COLUMN_COUNT; column++)
        output_format(output, "%s%c", column_name(column), column + 1 < COLUMN_COUNT ? ',' : '\n');

    return kb_dump_quads(txn, options, write_row, &dump, error) && output_flush(output, error);
}
