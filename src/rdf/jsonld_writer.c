/* JSON-LD in expanded form, which needs no context and has one line for each subject. */
#include "rdf/escape.h"
#include "rdf/writing.h"

static void start(Writing *writing)
{
    output_char(writing->output, '[');
}

static void separate(Writing *writing)
{
    if (writing->is_sequel)
        output_char(writing->output, ',');
}

static void open_node(Output *output, const Term *node)
{
    output_text(output, TEXT("{\"@id\":"));
    if (node->kind == TERM_BLANK) {
        output_char(output, '"');
        output_ntriples_term(output, node);
        output_char(output, '"');
    } else {
        output_json_string(output, node->text);
    }
}

static void open_graph(Writing *writing, const Term *graph)
{
    separate(writing);
    if (!writing->in_named_graph)
        return;
    output_char(writing->output, '\n');
    open_node(writing->output, graph);
    output_text(writing->output, TEXT(",\"@graph\":["));
}

static void open_subject(Writing *writing, const Term *subject)
{
    separate(writing);
    output_char(writing->output, '\n');
    open_node(writing->output, subject);
}

static void open_predicate(Writing *writing, const Term *predicate)
{
    output_char(writing->output, ',');
    output_json_string(writing->output, predicate->text);
    output_text(writing->output, TEXT(":["));
}

static void open_value(Output *output, const Term *literal)
{
    output_text(output, TEXT("{\"@value\":"));
    output_json_string(output, literal->text);
    if (literal->kind != TERM_STRING) {
        output_text(output, literal->kind == TERM_TYPED ? TEXT(",\"@type\":") : TEXT(",\"@language\":"));
        output_json_string(output, literal->qualifier);
    }
}

static bool write_object(Writing *writing, const Quad *quad, G_GNUC_UNUSED GError **error)
{
    separate(writing);
    if (term_is_literal(&quad->object))
        open_value(writing->output, &quad->object);
    else
        open_node(writing->output, &quad->object);
    output_char(writing->output, '}');
    return true;
}

static void close_predicate(Writing *writing)
{
    output_char(writing->output, ']');
}

static void close_subject(Writing *writing)
{
    output_char(writing->output, '}');
}

static void close_graph(Writing *writing)
{
    if (writing->in_named_graph)
        output_text(writing->output, TEXT("\n]}"));
}

const WriterClass jsonld_writer = {
    .start = start,
    .open = {open_graph, open_subject, open_predicate},
    .write_object = write_object,
    .close = {close_graph, close_subject, close_predicate},
    .ending = "\n]\n",
    .needs_distinct_predicates = true,
};
