/* rdf-speed FILE: the CPU time of reading an RDF file, and of writing its first quads in each syntax. */
#include "rdf/iri.h"
#include "rdf/reader.h"
#include "rdf/writer.h"

#include <stdio.h>
#include <time.h>

enum { KEPT_QUADS = 1000 * 1000 };

typedef struct {
    Arena arena;
    GArray *quads;
} Sample;

static void report(const char *action, const RdfSyntax *syntax, clock_t start, size_t count)
{
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("%-6s%-10s %.3f s of CPU a million triples\n", action, syntax->title,
           seconds * 1e6 / (double)count);
}

static bool count_quad(void *count, G_GNUC_UNUSED const Quad *quad, G_GNUC_UNUSED GError **error)
{
    ++*(size_t *)count;
    return true;
}

static bool keep_quad(void *context, const Quad *quad, G_GNUC_UNUSED GError **error)
{
    Sample *sample = context;
    if (sample->quads->len < KEPT_QUADS) {
        Quad copy = {term_copy(&sample->arena, &quad->subject), term_copy(&sample->arena, &quad->predicate),
                     term_copy(&sample->arena, &quad->object), term_copy(&sample->arena, &quad->graph)};
        g_array_append_val(sample->quads, copy);
    }
    return true;
}

static bool discard(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Text bytes, G_GNUC_UNUSED GError **error)
{
    return true;
}

static bool read_file(const char *path, QuadSink sink, void *context, GError **error)
{
    g_autoptr(Input) input = input_open(path, error);
    g_autofree char *base = iri_of_path(path);
    return input &&
           rdf_read(input, &(RdfReadOptions){rdf_syntax_of_path(path), .base = base}, sink, context, error);
}

static bool time_writer(const RdfSyntax *syntax, const GArray *quads, GError **error)
{
    g_autoptr(Prefixes) prefixes = prefixes_new(NULL);
    g_autoptr(Output) output = output_new(discard, NULL);
    g_autoptr(RdfWriter) writer = rdf_writer_new(syntax, prefixes, output);
    clock_t start = clock();
    for (guint i = 0; i < quads->len; i++)
        if (!rdf_writer_add(writer, &g_array_index(quads, Quad, i), error))
            return false;
    report("write", syntax, start, quads->len);
    return true;
}

static bool time_all(const char *path, GError **error)
{
    size_t count = 0;
    clock_t start = clock();
    if (!read_file(path, count_quad, &count, error))
        return false;
    report("read", rdf_syntax_of_path(path), start, count);

    g_autoptr(GArray) quads = g_array_new(FALSE, FALSE, sizeof(Quad));
    Sample sample = {.quads = quads};
    bool is_done = read_file(path, keep_quad, &sample, error);
    for (size_t i = 0; is_done && i < RDF_SYNTAX_COUNT; i++)
        is_done = time_writer(&rdf_syntaxes[i], quads, error);
    arena_clear(&sample.arena);
    return is_done;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc == 2 && rdf_syntax_of_path(argv[1]) && time_all(argv[1], &error))
        return 0;
    g_printerr("%s\n", error ? error->message : "usage: rdf-speed FILE.ttl");
    return 1;
}
