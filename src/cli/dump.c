#include "kb/dump.h"
#include "base/compress.h"
#include "base/output_file.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/rdf_options.h"
#include "import/csv_dump.h"
#include "import/object_table.h"
#include "kb/settings.h"

#include <unistd.h>

#define FORMATS "ttl, nt, nq, trig, rdf, jsonld, csv or objects"

typedef bool (*DumpWriter)(Txn *txn, const DumpOptions *options, Output *output, GError **error);

/* A table leaves `*syntax` NULL. */
static bool choose_syntax(const char *format, const char *path, const RdfSyntax **syntax, DumpWriter *write,
                          GError **error)
{
    g_autofree char *name = format ? g_ascii_strdown(format, -1) : path_content_extension(path ? path : "");
    *syntax = rdf_syntax_named(name);
    *write = strcmp(name, "csv") == 0 ? csv_dump : strcmp(name, "objects") == 0 ? object_table_dump : kb_dump;
    if (*syntax || *write != kb_dump)
        return true;
    *syntax = &rdf_syntaxes[RDF_TURTLE];
    return !format || fail(error, ERROR_USAGE, "there is no format '%s'; use " FORMATS, format);
}

static void note_omitted_graphs(Txn *txn, const RdfSyntax *syntax)
{
    const Quad anything = {0};
    uint64_t omitted =
        txn_count(txn, &anything, MATCH_ALL_GRAPHS) - txn_count(txn, &anything, MATCH_ONE_GRAPH);
    if (omitted)
        g_printerr("gptkb: %s has no named graphs, so their triples (%s) are left out; --format trig or nq "
                   "has them all\n",
                   syntax ? syntax->title : "CSV", progress_count(omitted).text);
}

static bool write_dump(Txn *txn, DumpWriter write, DumpOptions options, const char *path, GError **error)
{
    g_autoptr(Prefixes) prefixes = kb_prefixes(txn);
    /* A bar would garble a dump that goes to the same terminal, or to a pager on it. */
    g_autoptr(Progress) progress = path || lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0 ? progress_new() : NULL;
    options.prefixes = prefixes;
    options.progress = progress;
    options.cancelled = path ? catch_interrupt() : NULL;
    g_autoptr(OutputFile) file = output_file_open(path, error);
    if (!file)
        return false;
    /* Excel takes a file for UTF-8 only by this mark. A program that reads a pipe may not expect it. */
    if (write == csv_dump && path && strcmp(path, "-") != 0)
        output_string(output_file_stream(file), "\uFEFF");
    return write(txn, &options, output_file_stream(file), error) && output_file_commit(file, error);
}

static bool dump(const char *kb, DumpWriter write, DumpOptions options, const char *path, GError **error)
{
    g_autoptr(Store) store = store_open(kb, STORE_EXISTING, error);
    g_autoptr(Txn) txn = store ? txn_begin_read(store, error) : NULL;
    if (!txn)
        return false;
    if (options.graph && !txn_has_graph(txn, options.graph))
        return txn_check(txn, error) &&
               fail(error, ERROR_NOT_FOUND, "%s has no graph <%.*s>", kb, TEXT_ARGS(options.graph->text));
    if (!write_dump(txn, write, options, path, error))
        return false;
    if (!options.graph && write != object_table_dump && !(options.syntax && options.syntax->has_graphs))
        note_omitted_graphs(txn, options.syntax);
    return true;
}

bool command_dump(int argc, char **argv, GError **error)
{
    g_autofree char *format = NULL, *path = NULL, *graph_name = NULL;
    const GOptionEntry options[] = {
        {"format", 'f', 0, G_OPTION_ARG_STRING, &format,
         FORMATS " (default: by the file's extension, else ttl)", "NAME"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "Write this file, packed if it ends in .gz or .zst",
         "FILE"},
        {"graph", 'g', 0, G_OPTION_ARG_STRING, &graph_name, "Write only this named graph", "IRI"},
        {0},
    };
    const Usage usage = {
        .arguments = "KB",
        .summary = "Writes a knowledge base as RDF or CSV, grouped by subject, to standard output or a file.",
        .description = "nq, trig and jsonld hold every graph; the other formats hold the default graph.\n"
                       "A file appears only once it is whole.\n\n"
                       "Examples:\n"
                       "  gptkb dump kb -o kb.ttl.gz\n"
                       "  gptkb dump kb --format nq\n"
                       "  gptkb dump kb -o kb.csv",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    Term graph = {0};
    if (!arguments || !parse_iri_option("--graph", graph_name, &graph, error))
        return false;
    DumpOptions dump_options = {.graph = graph_name ? &graph : NULL};
    DumpWriter write = NULL;
    return choose_syntax(format, path, &dump_options.syntax, &write, error) &&
           dump(arguments[0], write, dump_options, path, error);
}
