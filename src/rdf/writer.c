#include "rdf/writer.h"

#include "rdf/writing.h"

/* Past this many predicates, a subject is started again rather than remembering more of them. */
enum { MAX_REMEMBERED_PREDICATES = 4096 };

static const WriterClass *const classes[RDF_SYNTAX_COUNT] = {
    [RDF_TURTLE] = &turtle_writer,   [RDF_TRIG] = &turtle_writer, [RDF_NTRIPLES] = &ntriples_writer,
    [RDF_NQUADS] = &ntriples_writer, [RDF_XML] = &rdfxml_writer,  [RDF_JSONLD] = &jsonld_writer,
};

typedef struct {
    TermKind kind;
    GString *text;
} OpenGroup;

struct RdfWriter {
    Writing writing;
    const WriterClass *class;
    bool has_graphs, has_quads;
    OpenGroup groups[GROUP_OBJECT];
    GHashTable *predicates; /* of the open subject, if the class needs them distinct */
};

RdfWriter *rdf_writer_new(const RdfSyntax *syntax, const Prefixes *prefixes, Output *output)
{
    RdfWriter *writer = g_new(RdfWriter, 1);
    *writer = (RdfWriter){
        {.output = output, .prefixes = prefixes}, classes[syntax->id], .has_graphs = syntax->has_graphs};
    for (Group group = 0; group < GROUP_OBJECT; group++)
        writer->groups[group].text = g_string_new(NULL);
    if (writer->class->needs_distinct_predicates)
        writer->predicates = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (writer->class->start)
        writer->class->start(&writer->writing);
    return writer;
}

void rdf_writer_free(RdfWriter *writer)
{
    if (!writer)
        return;
    for (Group group = 0; group < GROUP_OBJECT; group++)
        g_string_free(writer->groups[group].text, TRUE);
    g_clear_pointer(&writer->predicates, g_hash_table_unref);
    g_free(writer);
}

static bool continues(const OpenGroup *group, const Term *term)
{
    return group->kind == term->kind && text_equal((Text){group->text->str, group->text->len}, term->text);
}

/* Starts the subject again if it has had this predicate before. */
static Group keep_predicates_distinct(RdfWriter *writer, Group first, Text predicate)
{
    char *key = g_strndup(predicate.data, predicate.length);
    if (g_hash_table_contains(writer->predicates, key) ||
        g_hash_table_size(writer->predicates) == MAX_REMEMBERED_PREDICATES)
        first = MIN(first, GROUP_SUBJECT);
    if (first <= GROUP_SUBJECT)
        g_hash_table_remove_all(writer->predicates);
    g_hash_table_add(writer->predicates, key);
    return first;
}

/* The outermost group that `terms` do not continue. */
static Group first_new_group(RdfWriter *writer, const Term *const *terms)
{
    Group first = GROUP_GRAPH;
    while (writer->has_quads && first < GROUP_OBJECT && continues(&writer->groups[first], terms[first]))
        first++;
    if (writer->predicates && first < GROUP_OBJECT)
        return keep_predicates_distinct(writer, first, terms[GROUP_PREDICATE]->text);
    return first;
}

static void close_groups(RdfWriter *writer, Group outermost)
{
    for (Group group = GROUP_OBJECT; writer->has_quads && group-- > outermost;)
        if (writer->class->close[group])
            writer->class->close[group](&writer->writing);
}

static void open_group(RdfWriter *writer, Group group, const Term *term)
{
    OpenGroup *open = &writer->groups[group];
    open->kind = term->kind;
    g_string_set_size(open->text, term->text.length);
    if (term->text.length)
        memcpy(open->text->str, term->text.data, term->text.length);
    if (group == GROUP_GRAPH)
        writer->writing.in_named_graph = term->kind != TERM_NONE;
    if (writer->class->open[group])
        writer->class->open[group](&writer->writing, term);
}

bool rdf_writer_add(void *context, const Quad *quad, GError **error)
{
    static const Term default_graph = {0};
    RdfWriter *writer = context;
    const Term *terms[] = {writer->has_graphs ? &quad->graph : &default_graph, &quad->subject,
                           &quad->predicate};
    Group first = first_new_group(writer, terms);
    close_groups(writer, first);
    writer->writing.is_sequel = writer->has_quads;
    for (Group group = first; group < GROUP_OBJECT; group++) {
        open_group(writer, group, terms[group]);
        writer->writing.is_sequel = false;
    }
    writer->has_quads = true;
    return writer->class->write_object(&writer->writing, quad, error) &&
           output_check(writer->writing.output, error);
}

bool rdf_writer_finish(RdfWriter *writer, GError **error)
{
    close_groups(writer, GROUP_GRAPH);
    if (writer->class->ending)
        output_string(writer->writing.output, writer->class->ending);
    return output_flush(writer->writing.output, error);
}
