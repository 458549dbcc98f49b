/* Whole documents: the KB's dump, and our vocabulary. */
#include "base/compress.h"
#include "base/resource.h"
#include "kb/dump.h"
#include "kb/settings.h"
#include "server/routes.h"

/* The path's endings say the syntax and the packing. */
bool handle_dump(Visit *visit, GError **error)
{
    const char *path = visit->request->path;
    DumpOptions options = {.syntax = rdf_syntax_of_path(path), .prefixes = visit->prefixes};
    response_add_header(visit->response, "Content-Disposition", "attachment");
    if (compression_of_path(path) == COMPRESSION_NONE)
        return kb_dump(visit->txn, &options, response_body(visit->response, options.syntax->media_types[0]),
                       error);
    g_autoptr(Compressor) gzip =
        compressor_new(COMPRESSION_GZIP, response_body(visit->response, "application/gzip"));
    return kb_dump(visit->txn, &options, compressor_output(gzip), error) && compressor_finish(gzip, error);
}

bool handle_ontology(Visit *visit, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GString) turtle = g_string_new(resource_text("ontology/gptkb.ttl").data);
    g_autofree char *base = setting_get(visit->txn, SETTING_BASE);
    g_string_replace(turtle, DEFAULT_BASE, base, 0);
    output_string(response_body(visit->response, "text/turtle"), turtle->str);
    return true;
}
