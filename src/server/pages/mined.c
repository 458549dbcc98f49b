#include "server/pages/mined.h"

#include "elicit/concepts/stored.h"
#include "elicit/objects/stored.h"

static bool has_statements(Page *page, TermId id)
{
    return reading_first(&page->reading, select_one(ORDER_SPO, id)) != NO_ID;
}

static const struct {
    const char *kind;
    SubjectPage page;
} kinds[] = {
    {CONCEPT_KIND, {AS_ENTITY, MERGED_ENTITY, "concept", has_statements, fill_concept}},
    {OBJECT_KIND, {AS_ENTITY, MERGED_ENTITY, "object", has_statements, fill_object}},
    {PART_KIND, {AS_ENTITY, MERGED_ENTITY, "object", has_statements, fill_object}},
    {MATERIAL_KIND, {AS_ENTITY, MERGED_ENTITY, "material", has_statements, fill_material}},
};

const SubjectPage *mined_page_for(Page *page)
{
    /* Their names have a slash, so most pages need no look-up here. */
    if (*page->visit->rest && !strpbrk(page->visit->rest, "/%"))
        return NULL;
    TermId ids[MAX_READINGS + 1];
    address_read(page, AS_ENTITY, ids);
    /* Loaded data may have such names too, in the graphs that other pages show. */
    if (!*ids || has_statements(page, *ids))
        return NULL;
    const char *entities = page->visit->prefixes->items[PREFIX_GPTKB].iri.data;
    Text iri = page_term(page, *ids).text;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (text_has_prefix(iri, page_format(page, "%s%s/", entities, kinds[i].kind))) {
            page_read_all_graphs(page);
            return &kinds[i].page;
        }
    }
    return NULL;
}

static void set_if_used(Page *page, const char *name, const char *relation)
{
    const char *relations = page->visit->prefixes->items[PREFIX_GPTKBP].iri.data;
    Term term = term_iri(page_format(page, "%s%s", relations, relation));
    if (txn_id(page->visit->txn, &term))
        view_set(page->view, name, TEXT("yes"));
}

void mined_add_navigation(Page *page)
{
    set_if_used(page, "has_concepts", "seedConcept");
    set_if_used(page, "has_objects", "Item");
}

Link mined_link(Page *page, NamedGraph *graph, const char *node)
{
    const char *label = named_graph_value(graph, node, "rdfs:label");
    const Term term = term_iri(text_of(node));
    return (Link){arena_copy(page->arena, text_of(label ? label : node)), address_of(page, &term, AS_ENTITY),
                  .is_node = true};
}

void mined_set(Page *page, View *view, const char *name, const char *text)
{
    view_set(view, name, arena_copy(page->arena, text_of(text ? text : "")));
}

const char *mined_iri(Page *page, TermId id)
{
    return arena_copy(page->arena, page_term(page, id).text).data;
}
