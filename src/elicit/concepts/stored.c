#include "elicit/concepts/stored.h"

#include "elicit/prose.h"
#include "rdf/writer.h"

#define GRAPH_PREFIX "concepts-"

NamedGraph *hierarchy_graph(Txn *txn, const Vocabulary *vocabulary, const char *seed)
{
    g_autofree char *name = g_strconcat(GRAPH_PREFIX, seed, NULL);
    return named_graph_new(vocabulary, name, txn);
}

const char *concept_iri(NamedGraph *graph, const Hierarchy *hierarchy, const Concept *category)
{
    const char *const path[] = {hierarchy->seed->name, category->name};
    return named_graph_node(graph, CONCEPT_KIND, path, category == hierarchy->seed ? 1 : 2);
}

/* ---- Reading ---- */

GPtrArray *hierarchy_seeds(Txn *txn, const Vocabulary *vocabulary)
{
    GPtrArray *seeds = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) iri = g_string_new(NULL);
    const Quad pattern = {.predicate = vocabulary_relation(vocabulary, TEXT("seedConcept"), iri)};
    g_autoptr(Matches) matches = txn_match(txn, &pattern, MATCH_ALL_GRAPHS);
    for (const Quad *quad; (quad = matches_next(matches));)
        if (term_equal(&quad->subject, &quad->graph))
            g_ptr_array_add(seeds, g_strndup(quad->object.text.data, quad->object.text.length));
    g_ptr_array_sort(seeds, compare_strings);
    return seeds;
}

static void read_names(NamedGraph *graph, const char *node, const char *predicate, Hierarchy *hierarchy,
                       Concept *category, GPtrArray *names)
{
    g_autoptr(GPtrArray) values = named_graph_values(graph, node, predicate);
    for (guint i = 0; i < values->len; i++)
        hierarchy_add_name(hierarchy, category, names, values->pdata[i]);
}

static Concept *read_concept(NamedGraph *graph, const char *node, Hierarchy *hierarchy)
{
    const char *name = named_graph_value(graph, node, "rdfs:label");
    Concept *category = name ? concept_named(hierarchy, name) : NULL;
    if (!name)
        return NULL;
    if (!category)
        hierarchy_add(hierarchy, category = concept_new(name, NULL));
    if (!category->description)
        category->description = g_strdup(named_graph_value(graph, node, "rdfs:comment"));
    category->is_explored = named_graph_value(graph, node, "gptkbp:explored") != NULL;
    category->is_closed = named_graph_value(graph, node, "gptkbp:closed") != NULL;
    category->is_pinned = named_graph_value(graph, node, "gptkbp:pinned") != NULL;
    read_names(graph, node, "skos:altLabel", hierarchy, category, category->synonyms);
    read_names(graph, node, "skos:hiddenLabel", hierarchy, category, category->former_names);
    return category;
}

/* An update may have left a cycle or an orphan, which this mends. */
static void read_links(NamedGraph *graph, const char *node, GHashTable *by_node, Concept *seed)
{
    Concept *category = g_hash_table_lookup(by_node, node);
    if (!category || category == seed)
        return;
    const char *origin = named_graph_value(graph, node, "gptkbp:listedUnder");
    category->origin = origin ? g_hash_table_lookup(by_node, origin) : NULL;
    g_autoptr(GPtrArray) parents = named_graph_values(graph, node, "rdfs:subClassOf");
    for (guint i = 0; i < parents->len; i++) {
        Concept *parent = g_hash_table_lookup(by_node, parents->pdata[i]);
        if (parent)
            concept_link(category, parent);
    }
    if (!category->parents->len)
        concept_link(category, seed);
}

static void read_name_set(NamedGraph *graph, const char *predicate, GHashTable *set)
{
    g_autoptr(GPtrArray) names = named_graph_values(graph, graph->iri, predicate);
    for (guint i = 0; i < names->len; i++)
        name_set_add(set, names->pdata[i]);
}

Hierarchy *hierarchy_read(Txn *txn, const Vocabulary *vocabulary, const char *seed)
{
    g_autoptr(GPtrArray) seeds = hierarchy_seeds(txn, vocabulary);
    const char *spelling = prose_find(seeds, seed);
    if (!spelling)
        return NULL;
    Hierarchy *hierarchy = hierarchy_new(spelling);
    g_autoptr(NamedGraph) graph = hierarchy_graph(txn, vocabulary, hierarchy->seed->name);
    hierarchy->max_depth = (unsigned)named_graph_number(graph, graph->iri, "gptkbp:explorationDepth");
    hierarchy->threshold = (unsigned)named_graph_number(graph, graph->iri, "gptkbp:frequencyThreshold");
    read_name_set(graph, "gptkbp:dismissedName", hierarchy->dismissed);
    read_name_set(graph, "gptkbp:rejectedName", hierarchy->rejected);
    read_name_set(graph, "gptkbp:followedInstruction", hierarchy->followed);

    g_autoptr(GPtrArray) nodes =
        named_graph_subjects(graph, "rdf:type", named_graph_expand(graph, "owl:Class"));
    g_autoptr(GHashTable) by_node = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < nodes->len; i++)
        g_hash_table_insert(by_node, nodes->pdata[i], read_concept(graph, nodes->pdata[i], hierarchy));
    for (guint i = 0; i < nodes->len; i++)
        read_links(graph, nodes->pdata[i], by_node, hierarchy->seed);
    return hierarchy;
}

/* ---- Writing ---- */

static void add_class(NamedGraph *graph, const Hierarchy *hierarchy, const Concept *category)
{
    const char *node = concept_iri(graph, hierarchy, category);
    named_graph_add_type(graph, node, "owl:Class");
    named_graph_add_text(graph, node, "rdfs:label", category->name);
    named_graph_add_text(graph, node, "rdfs:comment", category->description);
    for (guint i = 0; i < category->synonyms->len; i++)
        named_graph_add_text(graph, node, "skos:altLabel", category->synonyms->pdata[i]);
    for (guint i = 0; i < category->parents->len; i++)
        named_graph_add_link(graph, node, "rdfs:subClassOf",
                             concept_iri(graph, hierarchy, category->parents->pdata[i]));
}

static void add_ontology(NamedGraph *graph, Hierarchy *hierarchy)
{
    named_graph_add_type(graph, graph->iri, "owl:Ontology");
    g_autoptr(GPtrArray) concepts = hierarchy_by_depth(hierarchy);
    for (guint i = 0; i < concepts->len; i++)
        add_class(graph, hierarchy, concepts->pdata[i]);
}

static void add_concept_state(NamedGraph *graph, const Hierarchy *hierarchy, const Concept *category)
{
    const char *node = concept_iri(graph, hierarchy, category);
    named_graph_add_flag(graph, node, "gptkbp:explored", category->is_explored);
    named_graph_add_flag(graph, node, "gptkbp:closed", category->is_closed);
    named_graph_add_flag(graph, node, "gptkbp:pinned", category->is_pinned);
    if (category->origin)
        named_graph_add_link(graph, node, "gptkbp:listedUnder",
                             concept_iri(graph, hierarchy, category->origin));
    for (guint i = 0; i < category->former_names->len; i++)
        named_graph_add_text(graph, node, "skos:hiddenLabel", category->former_names->pdata[i]);
}

static void add_name_set(NamedGraph *graph, const char *predicate, GHashTable *set)
{
    g_autoptr(GList) names = g_hash_table_get_values(set);
    for (const GList *link = names; link; link = link->next)
        named_graph_add_text(graph, graph->iri, predicate, link->data);
}

static void replace_graph(NamedGraph *graph, void *context)
{
    Hierarchy *hierarchy = context;
    named_graph_forget(graph, NULL);
    add_ontology(graph, hierarchy);
    named_graph_add_text(graph, graph->iri, "gptkbp:seedConcept", hierarchy->seed->name);
    named_graph_add_number(graph, graph->iri, "gptkbp:explorationDepth", hierarchy->max_depth);
    named_graph_add_number(graph, graph->iri, "gptkbp:frequencyThreshold", hierarchy->threshold);
    add_name_set(graph, "gptkbp:dismissedName", hierarchy->dismissed);
    add_name_set(graph, "gptkbp:rejectedName", hierarchy->rejected);
    add_name_set(graph, "gptkbp:followedInstruction", hierarchy->followed);
    for (guint i = 0; i < hierarchy->concepts->len; i++)
        add_concept_state(graph, hierarchy, hierarchy->concepts->pdata[i]);
}

bool hierarchy_save(Hierarchy *hierarchy, const char *path, GError **error)
{
    g_autofree char *name = g_strconcat(GRAPH_PREFIX, hierarchy->seed->name, NULL);
    return named_graph_edit(path, name, replace_graph, hierarchy, error);
}

bool hierarchy_write_owl(Hierarchy *hierarchy, const Vocabulary *vocabulary, const RdfSyntax *syntax,
                         Output *output, GError **error)
{
    g_autoptr(RdfWriter) writer = rdf_writer_new(syntax, vocabulary->prefixes, output);
    g_autoptr(NamedGraph) graph = hierarchy_graph(NULL, vocabulary, hierarchy->seed->name);
    graph->sink = rdf_writer_add;
    graph->context = writer;
    add_ontology(graph, hierarchy);
    /* OWL 2 DL wants each property declared. */
    named_graph_add_type(graph, named_graph_expand(graph, "skos:altLabel"), "owl:AnnotationProperty");
    return named_graph_check(graph, error) && rdf_writer_finish(writer, error);
}

static void write_dot_string(Output *output, const char *text)
{
    output_char(output, '"');
    for (; *text; text++) {
        if (strchr("\"\\", *text))
            output_char(output, '\\');
        output_char(output, *text);
    }
    output_char(output, '"');
}

static void write_dot_node(Output *output, const Concept *category)
{
    g_autoptr(GString) label = g_string_new(category->name);
    for (guint i = 0; i < category->synonyms->len; i++)
        g_string_append_printf(label, " = %s", (char *)category->synonyms->pdata[i]);
    output_string(output, "  ");
    write_dot_string(output, category->name);
    output_string(output, " [label=");
    write_dot_string(output, label->str);
    output_string(output, ", tooltip=");
    write_dot_string(output, category->description ? category->description : category->name);
    output_string(output, "]\n");
}

bool hierarchy_write_dot(Hierarchy *hierarchy, Output *output, GError **error)
{
    output_string(output, "digraph {\n  rankdir=LR\n  node [shape=box, style=rounded]\n  edge [dir=back]\n");
    g_autoptr(GPtrArray) concepts = hierarchy_by_depth(hierarchy);
    for (guint i = 0; i < concepts->len; i++) {
        const Concept *category = concepts->pdata[i];
        write_dot_node(output, category);
        for (guint k = 0; k < category->parents->len; k++) {
            output_string(output, "  ");
            write_dot_string(output, ((Concept *)category->parents->pdata[k])->name);
            output_string(output, " -> ");
            write_dot_string(output, category->name);
            output_char(output, '\n');
        }
    }
    output_string(output, "}\n");
    return output_flush(output, error);
}
