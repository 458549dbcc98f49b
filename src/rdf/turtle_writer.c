/* Turtle and TriG; N-Triples and N-Quads. */
#include "rdf/escape.h"
#include "rdf/writing.h"

static void write_prefixes(Writing *writing)
{
    for (size_t i = 0; i < PREFIX_COUNT; i++) {
        const Prefix *prefix = &writing->prefixes->items[i];
        output_format(writing->output, "@prefix %s: <%s> .\n", prefix->name.data, prefix->iri.data);
    }
}

static void open_graph(Writing *writing, const Term *graph)
{
    if (!writing->in_named_graph)
        return;
    output_char(writing->output, '\n');
    output_turtle_term(writing->output, graph, writing->prefixes);
    output_text(writing->output, TEXT(" {"));
}

static void open_subject(Writing *writing, const Term *subject)
{
    output_char(writing->output, '\n');
    output_turtle_term(writing->output, subject, writing->prefixes);
}

static void open_predicate(Writing *writing, const Term *predicate)
{
    if (writing->is_sequel)
        output_text(writing->output, TEXT(" ;\n   "));
    output_char(writing->output, ' ');
    if (text_equal(predicate->text, TEXT(RDF_NS "type")))
        output_char(writing->output, 'a');
    else
        output_turtle_term(writing->output, predicate, writing->prefixes);
}

static bool write_object(Writing *writing, const Quad *quad, G_GNUC_UNUSED GError **error)
{
    if (writing->is_sequel)
        output_text(writing->output, TEXT(",\n       "));
    output_char(writing->output, ' ');
    output_turtle_term(writing->output, &quad->object, writing->prefixes);
    return true;
}

static void close_subject(Writing *writing)
{
    output_text(writing->output, TEXT(" .\n"));
}

static void close_graph(Writing *writing)
{
    if (writing->in_named_graph)
        output_text(writing->output, TEXT("}\n"));
}

const WriterClass turtle_writer = {
    .start = write_prefixes,
    .open = {open_graph, open_subject, open_predicate},
    .write_object = write_object,
    .close = {close_graph, close_subject},
};

static bool write_line(Writing *writing, const Quad *quad, G_GNUC_UNUSED GError **error)
{
    const Term *terms[] = {&quad->subject, &quad->predicate, &quad->object, &quad->graph};
    for (size_t i = 0; i < (writing->in_named_graph ? 4 : 3); i++) {
        output_ntriples_term(writing->output, terms[i]);
        output_char(writing->output, ' ');
    }
    output_text(writing->output, TEXT(".\n"));
    return true;
}

const WriterClass ntriples_writer = {.write_object = write_line};
