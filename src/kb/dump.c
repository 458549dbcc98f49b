#include "kb/dump.h"

/* Reading the clock for every quad would show in the time of a dump. */
enum { QUADS_BETWEEN_REPORTS = 16 * 1024 };

static bool report(const DumpOptions *options, uint64_t done, uint64_t total, GError **error)
{
    progress_update(options->progress, (double)done / (double)total, "%s triples written",
                    progress_count(done).text);
    return !options->cancelled || !*options->cancelled ||
           fail(error, ERROR_CANCELLED, "the dump was interrupted");
}

bool kb_dump_quads(Txn *txn, const DumpOptions *options, QuadSink sink, void *context, GError **error)
{
    Quad pattern = {.graph = options->graph ? *options->graph : (Term){0}};
    bool has_all = !options->graph && options->syntax && options->syntax->has_graphs;
    MatchScope scope = has_all ? MATCH_ALL_GRAPHS : MATCH_ONE_GRAPH;
    uint64_t total = txn_count(txn, &pattern, scope), done = 0;
    g_autoptr(Matches) matches = txn_match(txn, &pattern, scope);
    for (const Quad *quad; (quad = matches_next(matches));) {
        if (!sink(context, quad, error))
            return false;
        if (++done % QUADS_BETWEEN_REPORTS == 0 && !report(options, done, total, error))
            return false;
    }
    return txn_check(txn, error);
}

bool kb_dump(Txn *txn, const DumpOptions *options, Output *output, GError **error)
{
    g_autoptr(RdfWriter) writer = rdf_writer_new(options->syntax, options->prefixes, output);
    return kb_dump_quads(txn, options, rdf_writer_add, writer, error) && rdf_writer_finish(writer, error);
}
