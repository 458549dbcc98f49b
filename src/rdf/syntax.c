#include "rdf/syntax.h"

#include "base/compress.h"

const RdfSyntax rdf_syntaxes[RDF_SYNTAX_COUNT] = {
    {RDF_TURTLE,
     "Turtle",
     {"ttl", "turtle", "n3"},
     {"text/turtle", "application/x-turtle", "application/turtle", "text/n3"},
     .readable = true},
    {RDF_TRIG,
     "TriG",
     {"trig"},
     {"application/trig", "application/x-trig"},
     .has_graphs = true,
     .readable = true},
    {RDF_NTRIPLES,
     "N-Triples",
     {"nt", "ntriples", "n-triples"},
     {"application/n-triples", "text/plain"},
     .readable = true},
    {RDF_NQUADS,
     "N-Quads",
     {"nq", "nquads", "n-quads"},
     {"application/n-quads", "text/x-nquads"},
     .has_graphs = true,
     .readable = true},
    {RDF_XML,
     "RDF/XML",
     {"rdf", "rdfxml", "xml", "owl", "rdfs"},
     {"application/rdf+xml", "application/xml", "text/xml"},
     .readable = true},
    {RDF_JSONLD, "JSON-LD", {"jsonld", "json-ld"}, {"application/ld+json"}, .has_graphs = true},
};

const RdfSyntax *rdf_syntax_named(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < RDF_SYNTAX_COUNT; i++)
        if (g_strv_contains(rdf_syntaxes[i].names, lower))
            return &rdf_syntaxes[i];
    return NULL;
}

const RdfSyntax *rdf_syntax_of_path(const char *path)
{
    g_autofree char *extension = path_content_extension(path);
    return rdf_syntax_named(extension);
}

const RdfSyntax *rdf_syntax_of_media_type(const char *content_type)
{
    g_autofree char *type = g_ascii_strdown(content_type, (gssize)strcspn(content_type, ";"));
    g_strstrip(type);
    for (size_t i = 0; i < RDF_SYNTAX_COUNT; i++)
        if (g_strv_contains(rdf_syntaxes[i].media_types, type))
            return &rdf_syntaxes[i];
    return NULL;
}
