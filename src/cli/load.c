#include "import/load.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/rdf_options.h"

#include <stdio.h>

static bool load(const char *kb, LoadOptions options, GError **error)
{
    g_autoptr(Progress) progress = progress_new();
    options.progress = progress;
    options.cancelled = catch_interrupt();
    LoadCounts counts;
    if (!kb_load(kb, &options, &counts, error))
        return false;
    g_clear_pointer(&progress, progress_free);
    printf("Triples read: %s; new: %s%s\n", progress_count(counts.read).text,
           progress_count(counts.added).text, counts.sent > counts.read ? " (with labels)" : "");
    return true;
}

/* Takes the angle brackets off those that have them. */
static bool parse_namespaces(GStrv namespaces, GError **error)
{
    for (char **namespace = namespaces; namespace && *namespace; namespace ++) {
        g_autofree char *given = g_steal_pointer(namespace);
        Term iri = {0};
        bool is_iri = parse_iri_option("--namespace", given, &iri, error);
        *namespace = is_iri ? g_strndup(iri.text.data, iri.text.length) : g_steal_pointer(&given);
        if (!is_iri)
            return false;
    }
    return true;
}

bool command_load(int argc, char **argv, GError **error)
{
    g_autofree char *format = NULL, *graph = NULL, *base = NULL, *class_relation = NULL;
    g_auto(GStrv) namespaces = NULL;
    const GOptionEntry options[] = {
        {"format", 'f', 0, G_OPTION_ARG_STRING, &format, LOAD_FORMATS " (default: by each file's extension)",
         "NAME"},
        {"graph", 'g', 0, G_OPTION_ARG_STRING, &graph, "Load into this named graph, not the default graph",
         "IRI"},
        {"base", 0, 0, G_OPTION_ARG_STRING, &base,
         "Resolve relative IRIs against this (default: the file's own address)", "IRI"},
        {"namespace", 0, 0, G_OPTION_ARG_STRING_ARRAY, &namespaces,
         "Make the IRIs that start with this the KB's own entities and relations", "IRI"},
        {"class-relation", 0, 0, G_OPTION_ARG_STRING, &class_relation, "Read this relation as instanceOf",
         "NAME"},
        {0},
    };
    const Usage usage = {
        .arguments = "KB FILE...",
        .summary = "Adds files to a knowledge base, which it makes if need be: all of them, or nothing.",
        .description =
            "It reads Turtle, TriG, N-Triples, N-Quads and RDF/XML, and CSV, TSV and JSON Lines with the\n"
            "columns subject, predicate and object, each plain or packed with gzip or zstd. It also reads "
            "the\n"
            "GPTKB authors' SQLite files; 'gptkb crawl' can go on with one that is unfinished.\n"
            "The FILE - is standard input, read as Turtle or TriG unless --format says otherwise.\n\n"
            "Examples:\n"
            "  gptkb load kb gptkb.ttl.gz\n"
            "  gptkb load kb --graph https://example.org/schema schema.owl\n"
            "  gptkb load kb facts.csv --class-relation 'is a'",
        .min_arguments = 2,
        .max_arguments = G_MAXINT,
        .options = options,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    if (!arguments)
        return false;
    LoadOptions chosen = {
        .paths = arguments + 1, .format = format, .namespaces = namespaces, .class_relation = class_relation};
    return parse_iri_option("--graph", graph, &chosen.graph, error) &&
           parse_iri_option("--base", base, &chosen.base, error) && parse_namespaces(namespaces, error) &&
           load(arguments[0], chosen, error);
}
