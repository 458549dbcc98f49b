#include "sparql/results/results.h"

#include "rdf/writer.h"
#include "sparql/results/document.h"

typedef struct {
    const SolutionWriter *writer;
    Document document;
} Rows;

static void rows_clear(Rows *rows)
{
    if (rows->document.free_state)
        rows->document.free_state(rows->document.state);
    arena_clear(&rows->document.arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_clear)

static bool add_solution(void *context, const Term *terms, GError **error)
{
    Rows *rows = context;
    if (!rows->writer->row(&rows->document, terms, error))
        return false;
    rows->document.row_count++;
    return output_check(rows->document.output, error);
}

static bool add_triple(void *rows, const Quad *quad, GError **error)
{
    return add_solution(rows, (const Term[]){quad->subject, quad->predicate, quad->object}, error);
}

static void name_columns(Document *document, const Query *query)
{
    static const Text triple[] = {TEXT_INIT("subject"), TEXT_INIT("predicate"), TEXT_INIT("object")};
    if (query->form != QUERY_SELECT) {
        document->names = triple;
        document->column_count = G_N_ELEMENTS(triple);
        return;
    }
    Variables projection = query->root->select.projection;
    Text *names = arena_new(&document->arena, Text, projection.count);
    for (size_t i = 0; i < projection.count; i++)
        names[i] = text_of(query->variable_names[projection.items[i]]);
    document->names = names;
    document->column_count = projection.count;
}

static bool write_rows(const Query *query, Txn *txn, const RunOptions *options, Rows *rows, GError **error)
{
    name_columns(&rows->document, query);
    rows->writer->begin(&rows->document);
    bool whole = query->form == QUERY_SELECT ? query_select(query, txn, options, add_solution, rows, error)
                                             : query_graph(query, txn, options, add_triple, rows, error);
    if (whole && rows->writer->end)
        rows->writer->end(&rows->document);
    return whole && output_flush(rows->document.output, error);
}

bool query_write(const Query *query, Txn *txn, const RunOptions *options, const ResultFormat *format,
                 const Prefixes *prefixes, Output *output, GError **error)
{
    if (format->graph) {
        g_autoptr(RdfWriter) writer = rdf_writer_new(format->graph, prefixes, output);
        return query_graph(query, txn, options, rdf_writer_add, writer, error) &&
               rdf_writer_finish(writer, error);
    }
    if (query->form == QUERY_ASK) {
        bool answer;
        if (!query_ask(query, txn, options, &answer, error))
            return false;
        output_string(output, answer ? format->solutions->yes : format->solutions->no);
        return output_flush(output, error);
    }
    g_auto(Rows) rows = {format->solutions, {.output = output, .prefixes = prefixes}};
    return write_rows(query, txn, options, &rows, error);
}
