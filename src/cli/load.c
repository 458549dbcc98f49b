#include "base/compress.h"
#include "base/progress.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/rdf_options.h"
#include "kb/new_folder.h"
#include "rdf/iri.h"
#include "rdf/reader.h"
#include "store/store.h"

#include <stdio.h>
#include <unistd.h>

/* Reading the clock for every quad would show in the time of a load. */
enum { QUADS_BETWEEN_REPORTS = 16 * 1024 };

#define FORMATS "ttl, trig, nt, nq or rdf"

typedef struct {
    char **paths;
    const char *format; /* or NULL */
    Term graph, base;
    Progress *progress;
    const atomic_bool *is_interrupted;
    Input *input; /* the file being read */
    QuadSink sink;
    void *sink_context;
    uint64_t read_count, added_count;
} Load;

static const RdfSyntax *choose_syntax(const Load *load, const char *path, GError **error)
{
    g_autofree char *extension = path_content_extension(path);
    /* A pipe has no extension, and TriG includes Turtle and N-Triples. */
    const RdfSyntax *syntax = rdf_syntax_named(load->format ? load->format : *extension ? extension : "trig");
    if (!syntax && load->format)
        g_set_error(error, GPTKB_ERROR, ERROR_USAGE, "there is no format '%s'; use " FORMATS, load->format);
    else if (!syntax)
        g_set_error(error, GPTKB_ERROR, ERROR_USAGE,
                    "the name of %s does not tell its format; give --format " FORMATS, path);
    return syntax;
}

/* A mistyped last name should not show only after the other files have been read. */
static bool check_paths(const Load *load, GError **error)
{
    for (char **path = load->paths; *path; path++) {
        if (strcmp(*path, "-") != 0 && access(*path, R_OK) != 0)
            return fail_errno(error, "cannot open %s", *path);
        if (!choose_syntax(load, *path, error))
            return false;
    }
    return true;
}

static bool check_interrupt(const Load *load, GError **error)
{
    return !*load->is_interrupted ||
           fail(error, ERROR_CANCELLED, "the load was interrupted, and has added nothing");
}

static bool take_quad(void *context, const Quad *quad, GError **error)
{
    Load *load = context;
    if (++load->read_count % QUADS_BETWEEN_REPORTS == 0)
        progress_update(load->progress, input_fraction(load->input), "%s triples read; %s",
                        progress_count(load->read_count).text, input_name(load->input));
    return check_interrupt(load, error) && load->sink(load->sink_context, quad, error);
}

static char *base_of(const Load *load, const char *path)
{
    if (load->base.kind != TERM_NONE)
        return g_strndup(load->base.text.data, load->base.text.length);
    return strcmp(path, "-") == 0 ? NULL : iri_of_path(path);
}

static bool read_file(Load *load, const char *path, GError **error)
{
    g_autoptr(Input) input = input_open(path, error);
    g_autofree char *base = base_of(load, path);
    RdfReadOptions options = {choose_syntax(load, path, NULL), base, load->graph};
    load->input = input;
    return input && rdf_read(input, &options, take_quad, load, error);
}

static bool read_files(void *context, QuadSink sink, void *sink_context, GError **error)
{
    Load *load = context;
    load->sink = sink;
    load->sink_context = sink_context;
    for (char **path = load->paths; *path; path++)
        if (!read_file(load, *path, error))
            return false;
    progress_stage(load->progress, "%s triples read; sorting and writing them",
                   progress_count(load->read_count).text);
    return true;
}

static bool load_into(Load *load, const char *kb, GError **error)
{
    g_autoptr(NewFolder) folder = new_folder_note(kb);
    g_autoptr(Store) store = store_open(kb, STORE_CREATE, error);
    g_autoptr(Txn) txn = store ? txn_begin_write(store, error) : NULL;
    if (!txn)
        return false;
    bool is_unused = txn_version(txn) == 0;
    g_autoptr(Progress) progress = progress_new();
    load->progress = progress;
    load->is_interrupted = catch_interrupt();
    if (txn_load(txn, read_files, load, &load->added_count, error) && check_interrupt(load, error))
        return txn_commit(txn, error);
    if (is_unused)
        new_folder_remove(folder);
    return false;
}

bool command_load(int argc, char **argv, GError **error)
{
    g_autofree char *format = NULL, *graph = NULL, *base = NULL;
    const GOptionEntry options[] = {
        {"format", 'f', 0, G_OPTION_ARG_STRING, &format, FORMATS " (default: by each file's extension)",
         "NAME"},
        {"graph", 'g', 0, G_OPTION_ARG_STRING, &graph, "Load into this named graph, not the default graph",
         "IRI"},
        {"base", 0, 0, G_OPTION_ARG_STRING, &base,
         "Resolve relative IRIs against this (default: the file's own address)", "IRI"},
        {0},
    };
    const Usage usage = {
        .arguments = "KB FILE...",
        .summary = "Adds RDF files to a knowledge base, which it makes if need be: all of them, or nothing.",
        .description =
            "It reads Turtle, TriG, N-Triples, N-Quads and RDF/XML, plain or packed with gzip or zstd.\n"
            "The FILE - is standard input, read as Turtle or TriG unless --format says otherwise.\n\n"
            "Examples:\n"
            "  gptkb load kb gptkb.ttl.gz\n"
            "  gptkb load kb --graph https://example.org/schema schema.owl",
        .min_arguments = 2,
        .max_arguments = G_MAXINT,
        .options = options,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    if (!arguments)
        return false;
    Load load = {.paths = arguments + 1, .format = format};
    if (!parse_iri_option("--graph", graph, &load.graph, error) ||
        !parse_iri_option("--base", base, &load.base, error) || !check_paths(&load, error) ||
        !load_into(&load, arguments[0], error))
        return false;
    printf("Triples read: %s; new: %s\n", progress_count(load.read_count).text,
           progress_count(load.added_count).text);
    return true;
}
