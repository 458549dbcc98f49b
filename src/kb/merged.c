#include "kb/merged.h"

#include "kb/vocabulary.h"

struct MergedNames {
    Txn *txn;
    Arena arena;
    Term graph, instance_of, layer, parent;
    Term properties[MERGED_KIND_COUNT];
    bool has_merges[MERGED_KIND_COUNT];
};

const char *merged_property(MergedKind kind)
{
    static const char *const properties[] = {
        [MERGED_RELATION] = "relationMergedInto",
        [MERGED_CLASS] = "classMergedInto",
        [MERGED_ENTITY] = "entityMergedInto",
    };
    return properties[kind];
}

static Term join_iri(Arena *arena, Text start, const char *end)
{
    g_autofree char *iri = g_strdup_printf("%.*s%s", TEXT_ARGS(start), end);
    return term_iri(arena_copy(arena, text_of(iri)));
}

MergedNames *merged_names_new(Txn *txn, const Prefixes *prefixes)
{
    MergedNames *names = g_new0(MergedNames, 1);
    Text properties = prefixes->items[PREFIX_GPTKBP].iri;
    names->txn = txn;
    names->graph = join_iri(&names->arena, properties, MERGES_GRAPH);
    names->instance_of = join_iri(&names->arena, properties, INSTANCE_OF);
    names->layer = join_iri(&names->arena, properties, BFS_LAYER);
    names->parent = join_iri(&names->arena, properties, BFS_PARENT);
    for (MergedKind kind = 0; kind < MERGED_KIND_COUNT; kind++) {
        names->properties[kind] = join_iri(&names->arena, properties, merged_property(kind));
        Quad pattern = {.predicate = names->properties[kind], .graph = names->graph};
        names->has_merges[kind] = txn_count(txn, &pattern, MATCH_ONE_GRAPH) > 0;
    }
    return names;
}

void merged_names_free(MergedNames *names)
{
    if (names)
        arena_clear(&names->arena);
    g_free(names);
}

Term merged_into(MergedNames *names, MergedKind kind, const Term *old, Arena *arena)
{
    if (!names->has_merges[kind] || old->kind != TERM_IRI)
        return (Term){0};
    Quad pattern = {.subject = *old, .predicate = names->properties[kind], .graph = names->graph};
    g_autoptr(Matches) matches = txn_match(names->txn, &pattern, MATCH_ONE_GRAPH);
    const Quad *merge = matches_next(matches);
    /* A class is merged into itself when its literal gives way to its IRI. */
    return merge && !term_equal(&merge->object, old) ? term_copy(arena, &merge->object) : (Term){0};
}

GArray *merged_from(MergedNames *names, MergedKind kind, const Term *name, Arena *arena)
{
    GArray *olds = g_array_new(false, false, sizeof(Term));
    Quad pattern = {.predicate = names->properties[kind], .object = *name, .graph = names->graph};
    g_autoptr(Matches) matches = txn_match(names->txn, &pattern, MATCH_ONE_GRAPH);
    for (const Quad *merge; (merge = matches_next(matches));) {
        if (term_equal(&merge->subject, name))
            continue;
        Term old = term_copy(arena, &merge->subject);
        g_array_append_val(olds, old);
    }
    return olds;
}

/* Whether `term` was replaced. */
static bool follow(MergedNames *names, MergedKind kind, Term *term, Arena *arena)
{
    Term merged = merged_into(names, kind, term, arena);
    if (merged.kind != TERM_NONE)
        *term = merged;
    return merged.kind != TERM_NONE;
}

bool merged_names_apply(MergedNames *names, Quad *quad, Arena *arena)
{
    bool is_label = text_equal(quad->predicate.text, TEXT(RDFS_NS "label"));
    bool is_position =
        term_equal(&quad->predicate, &names->layer) || term_equal(&quad->predicate, &names->parent);
    if (follow(names, MERGED_ENTITY, &quad->subject, arena) && (is_label || is_position))
        return false;
    follow(names, MERGED_RELATION, &quad->predicate, arena);
    if (term_equal(&quad->predicate, &names->instance_of))
        follow(names, MERGED_CLASS, &quad->object, arena);
    follow(names, MERGED_ENTITY, &quad->object, arena);
    return true;
}
