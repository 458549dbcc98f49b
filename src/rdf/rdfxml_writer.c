/* RDF/XML, with one rdf:Description for each subject. */
#include "rdf/characters.h"
#include "rdf/escape.h"
#include "rdf/writing.h"

/* The prefix of a namespace that is declared on the element that uses it. */
#define LOCAL_PREFIX "p"

static bool write_attribute(Output *output, const char *name, Text value)
{
    output_char(output, ' ');
    output_string(output, name);
    output_text(output, TEXT("=\""));
    bool is_exact = output_xml_text(output, value);
    output_char(output, '"');
    return is_exact;
}

static void start(Writing *writing)
{
    output_text(writing->output, TEXT("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<rdf:RDF"));
    for (size_t i = 0; i < PREFIX_COUNT; i++) {
        const Prefix *prefix = &writing->prefixes->items[i];
        g_autofree char *name = g_strconcat("xmlns:", prefix->name.data, NULL);
        output_text(writing->output, TEXT("\n   "));
        write_attribute(writing->output, name, prefix->iri);
    }
    output_text(writing->output, TEXT(">\n"));
}

static bool write_node(Output *output, const char *iri_attribute, const Term *node)
{
    if (node->kind == TERM_IRI)
        return write_attribute(output, iri_attribute, node->text);
    output_text(output, TEXT(" rdf:nodeID=\""));
    output_blank_label(output, node->text);
    output_char(output, '"');
    return true;
}

static void open_subject(Writing *writing, const Term *subject)
{
    output_text(writing->output, TEXT("  <rdf:Description"));
    write_node(writing->output, "rdf:about", subject);
    output_text(writing->output, TEXT(">\n"));
}

static void close_subject(Writing *writing)
{
    output_text(writing->output, TEXT("  </rdf:Description>\n"));
}

/* The longest XML name that the IRI ends in, without a part of a percent escape. It may be empty. */
static Text element_name(Text iri)
{
    const char *end = iri.data + iri.length, *start = end;
    for (const char *next = end; (next = g_utf8_find_prev_char(iri.data, next));) {
        gunichar character = g_utf8_get_char(next);
        if (character != '.' && !is_name_character(character))
            break;
        if ((character == '_' || is_name_letter(character)) && next - iri.data >= 2 && next[-1] != '%' &&
            next[-2] != '%')
            start = next;
    }
    return (Text){start, (size_t)(end - start)};
}

/* As elements, these names are syntax. */
static bool is_reserved(Text namespace, Text name)
{
    static const char *const names[] = {"RDF",       "ID",          "about",     "bagID",
                                        "parseType", "resource",    "nodeID",    "li",
                                        "datatype",  "Description", "aboutEach", "aboutEachPrefix"};
    for (size_t i = 0; text_equal(namespace, TEXT(RDF_NS)) && i < G_N_ELEMENTS(names); i++)
        if (text_equal(name, text_of(names[i])))
            return true;
    return false;
}

static const Prefix *declared_prefix(const Prefixes *prefixes, Text namespace)
{
    for (size_t i = 0; i < PREFIX_COUNT; i++)
        if (text_equal(prefixes->items[i].iri, namespace))
            return &prefixes->items[i];
    return NULL;
}

static void write_tag(Output *output, Text opening, const Prefix *prefix, Text name)
{
    output_text(output, opening);
    output_text(output, prefix ? prefix->name : TEXT(LOCAL_PREFIX));
    output_char(output, ':');
    output_text(output, name);
}

/* From the start tag's last attribute to the end tag. */
static bool write_literal(Output *output, const Term *literal)
{
    bool is_exact = literal->kind == TERM_STRING ||
                    write_attribute(output, literal->kind == TERM_TYPED ? "rdf:datatype" : "xml:lang",
                                    literal->qualifier);
    output_char(output, '>');
    return output_xml_text(output, literal->text) && is_exact;
}

static bool write_property(Writing *writing, const Quad *quad, GError **error)
{
    Output *output = writing->output;
    Text predicate = quad->predicate.text, name = element_name(predicate);
    Text namespace = {predicate.data, predicate.length - name.length};
    if (!name.length || is_reserved(namespace, name))
        return fail(error, ERROR_INVALID,
                    "RDF/XML cannot write the predicate <%.*s> as an element; use Turtle",
                    TEXT_ARGS(predicate));

    const Prefix *prefix = declared_prefix(writing->prefixes, namespace);
    write_tag(output, TEXT("    <"), prefix, name);
    bool is_exact = prefix || write_attribute(output, "xmlns:" LOCAL_PREFIX, namespace);
    if (term_is_literal(&quad->object)) {
        is_exact &= write_literal(output, &quad->object);
        write_tag(output, TEXT("</"), prefix, name);
    } else {
        is_exact &= write_node(output, "rdf:resource", &quad->object);
        output_char(output, '/');
    }
    output_text(output, TEXT(">\n"));
    return is_exact || fail(error, ERROR_INVALID,
                            "XML cannot hold a control character in the <%.*s> of <%.*s>; use Turtle",
                            TEXT_ARGS(predicate), TEXT_ARGS(quad->subject.text));
}

const WriterClass rdfxml_writer = {
    .start = start,
    .open = {[GROUP_SUBJECT] = open_subject},
    .write_object = write_property,
    .close = {[GROUP_SUBJECT] = close_subject},
    .ending = "</rdf:RDF>\n",
};
