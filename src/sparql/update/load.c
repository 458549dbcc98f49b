/* LOAD. A download goes to a temporary file first, so a document of any size loads in bounded memory. */
#include "rdf/reader.h"
#include "sparql/service/remote.h"
#include "sparql/update/updater.h"

#include <unistd.h>

#define LOAD_ACCEPT                                                                                          \
    "Accept: text/turtle, application/n-triples, application/trig;q=0.9, application/n-quads;q=0.9, "        \
    "application/rdf+xml;q=0.8, */*;q=0.1"

/* How many quads go by between looks at the clock. */
enum { CHECK_INTERVAL = 4096 };

typedef struct {
    const RunOptions *run;
    char *iri;  /* after any redirects */
    char *path; /* of the file to read */
    bool downloaded;
    RdfReadOptions read;

    QuadSink sink; /* or NULL, to check the document only */
    void *sink_context;
    uint64_t quad_count;
} Source;

static void source_clear(Source *source)
{
    if (source->downloaded)
        unlink(source->path);
    g_free(source->iri);
    g_free(source->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

static bool download(Source *source, GError **error)
{
    const int descriptor = g_file_open_tmp("gptkb-load-XXXXXX", &source->path, error);
    if (descriptor < 0)
        return false;
    source->downloaded = true;
    g_autoptr(Output) output = output_new_descriptor(descriptor);
    const HttpRequest request = {.url = source->iri, .headers = (const char *[]){LOAD_ACCEPT, NULL}};
    g_auto(RemoteReply) reply = {0};
    const bool fetched = remote_fetch(&request, source->run, output, &reply, error);
    close(descriptor);
    if (!fetched)
        return false;
    g_free(source->iri);
    source->iri = g_steal_pointer(&reply.url);
    /* Servers call all sorts of files text/plain, so the name counts first. */
    source->read.syntax = rdf_syntax_of_path(source->iri);
    if (!source->read.syntax || !g_str_has_prefix(reply.content_type, "text/plain")) {
        const RdfSyntax *announced = rdf_syntax_of_media_type(reply.content_type);
        source->read.syntax = announced ? announced : source->read.syntax;
    }
    return true;
}

static bool find_file(Source *source, bool allowed, GError **error)
{
    if (!allowed)
        return fail(error, ERROR_DENIED, "LOAD reads files only on the command line");
    source->path = g_filename_from_uri(source->iri, NULL, error);
    source->read.syntax = rdf_syntax_of_path(source->iri);
    return source->path;
}

static bool obtain(Source *source, const UpdateOptions *options, GError **error)
{
    const bool is_file = g_strcmp0(g_uri_peek_scheme(source->iri), "file") == 0;
    if (!(is_file ? find_file(source, options->load_files, error) : download(source, error)))
        return false;
    source->read.base = source->iri;
    return source->read.syntax ||
           fail(error, ERROR_INVALID, "neither the name nor the type of <%s> says which RDF syntax it has",
                source->iri);
}

static bool pass_quad(void *context, const Quad *quad, GError **error)
{
    Source *source = context;
    return (++source->quad_count % CHECK_INTERVAL || run_options_check(source->run, error)) &&
           (!source->sink || source->sink(source->sink_context, quad, error));
}

/* A QuadSource. */
static bool read_source(void *context, QuadSink sink, void *sink_context, GError **error)
{
    Source *source = context;
    source->sink = sink;
    source->sink_context = sink_context;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Input) input = input_open(source->path, &cause);
    if (input && rdf_read(input, &source->read, pass_quad, source, &cause))
        return true;
    g_autoptr(GString) message = g_string_new(cause->message);
    if (source->downloaded)
        g_string_replace(message, source->path, source->iri, 1);
    g_set_error_literal(error, cause->domain, cause->code, message->str);
    return false;
}

bool updater_load(const Updater *updater, const Operation *operation, GError **error)
{
    g_auto(Source) source = {
        .run = &updater->options->run,
        .iri = g_strndup(operation->source.text.data, operation->source.text.length),
        .read.graph = operation->target,
    };
    /* With SILENT, a broken document must change nothing and leave the transaction whole. */
    if (operation->silent &&
        !(obtain(&source, updater->options, NULL) && read_source(&source, NULL, NULL, NULL)))
        return run_options_check(source.run, error);
    return (operation->silent || obtain(&source, updater->options, error)) &&
           txn_create_graph(updater->txn, &operation->target, error) &&
           txn_load(updater->txn, read_source, &source, &updater->counts->inserted, error);
}
