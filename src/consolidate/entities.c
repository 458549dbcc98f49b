/* The step "entities": merges duplicates. Only entities that share a block are compared.
 *
 * People are blocked by birth date, as in the paper, and need similar labels. Without options->paper, all
 * entities are also blocked by the words of their labels. Either way they must share facts.
 */
#include "consolidate/duplicates.h"
#include "consolidate/words.h"
#include "embed/nearest.h"

#include <xxhash.h>

/* How many earlier members of its block an entity is compared with: the nearest, or else the first. */
enum { MAX_RIVALS = 16 };

/* An entity's place in a block. */
typedef struct {
    uint64_t key;
    bool is_by_birth;
    uint32_t name; /* its place among the names, once they are sorted */
    Text iri;
} Member;

typedef struct {
    StepRun *run;
    GArray *members;
    GHashTable *people; /* IRIs, for options->paper */
    MergedNames *merged;
    Arena arena;
} Blocks;

static void blocks_clear(Blocks *blocks)
{
    g_array_unref(blocks->members);
    g_hash_table_unref(blocks->people);
    merged_names_free(blocks->merged);
    arena_clear(&blocks->arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Blocks, blocks_clear)

static void add_member(Blocks *blocks, uint64_t key, bool is_by_birth, Text iri)
{
    Member member = {key, is_by_birth, 0, arena_copy(&blocks->arena, iri)};
    g_array_append_val(blocks->members, member);
}

/* ---- Blocking ---- */

static bool find_people(Blocks *blocks, GError **error)
{
    static const char *const names[] = {"person", "human", "human being", NULL};
    StepRun *run = blocks->run;
    g_autoptr(GArray) classes = step_run_classes(run, error);
    for (guint i = 0; classes && i < classes->len; i++) {
        const Name *class = &g_array_index(classes, Name, i);
        guint literals = class->literals ? class->literals->len : 0;
        for (guint j = 0; j <= literals && g_strv_contains(names, class->words); j++) {
            Quad pattern = {.predicate = run->vocabulary->instance_of,
                            .object = j < literals ? *(Term *)class->literals->pdata[j] : class->iri};
            g_autoptr(Matches) matches = txn_match(run->snapshot, &pattern, MATCH_ONE_GRAPH);
            for (const Quad *fact; (fact = matches_next(matches));)
                g_hash_table_add(blocks->people,
                                 g_strndup(fact->subject.text.data, fact->subject.text.length));
        }
    }
    return classes != NULL;
}

static bool is_person(const Blocks *blocks, const Term *entity)
{
    g_autofree char *iri = g_strndup(entity->text.data, entity->text.length);
    return entity->kind == TERM_IRI &&
           (!blocks->run->options->paper || g_hash_table_contains(blocks->people, iri));
}

static void block_by_relation(Blocks *blocks, const Term *relation)
{
    g_autoptr(Matches) matches =
        txn_match(blocks->run->snapshot, &(Quad){.predicate = *relation}, MATCH_ONE_GRAPH);
    for (const Quad *fact; (fact = matches_next(matches));) {
        if (!is_person(blocks, &fact->subject))
            continue;
        ValueKey key = value_key(blocks->run, &fact->object);
        add_member(blocks, key.hash, true, fact->subject.text);
        if (key.other_hash != key.hash)
            add_member(blocks, key.other_hash, true, fact->subject.text);
    }
}

static bool block_by_birth(Blocks *blocks, GError **error)
{
    g_autoptr(GArray) relations = step_run_relations(blocks->run, error);
    for (guint i = 0; relations && i < relations->len; i++)
        if (names_birth_date(g_array_index(relations, Name, i).words))
            block_by_relation(blocks, &g_array_index(relations, Name, i).iri);
    return relations != NULL;
}

static bool block_by_label(void *context, const Term *entity, GError **error G_GNUC_UNUSED)
{
    Blocks *blocks = context;
    if (entity->kind != TERM_IRI || !text_has_prefix(entity->text, blocks->run->vocabulary->entities))
        return true;
    g_autofree char *words = words_of_term(entity);
    g_autofree char *key = entity_name_key(words);
    if (*key)
        add_member(blocks, XXH3_64bits(key, strlen(key)), false, entity->text);
    return true;
}

static int by_block(const void *left, const void *right)
{
    const Member *a = left;
    const Member *b = right;
    if (a->is_by_birth != b->is_by_birth)
        return a->is_by_birth - b->is_by_birth;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->name != b->name ? (a->name > b->name) - (a->name < b->name) : text_compare(a->iri, b->iri);
}

static size_t block_size(const Member *first, const Member *end)
{
    const Member *member = first;
    while (member < end && member->key == first->key && member->is_by_birth == first->is_by_birth)
        member++;
    return (size_t)(member - first);
}

/* Drops the blocks of one, and gives the entities of the others, those with the most facts first. */
static GArray *name_members(Blocks *blocks)
{
    g_array_sort(blocks->members, by_block);
    Member *members = (void *)blocks->members->data;
    GArray *names = g_array_new(false, false, sizeof(Name));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    guint kept = 0;
    for (size_t at = 0, size = 0; at < blocks->members->len; at += size) {
        size = block_size(members + at, members + blocks->members->len);
        for (size_t i = at; size > 1 && i < at + size; i++) {
            Term iri = term_iri(members[i].iri);
            if (merged_into(blocks->merged, MERGED_ENTITY, &iri, &blocks->arena).kind != TERM_NONE)
                continue;
            members[kept++] = members[i];
            if (!g_hash_table_add(places, (char *)iri.text.data))
                continue;
            Name name = step_run_name(blocks->run, &iri, count_facts(blocks->run, &iri));
            g_array_append_val(names, name);
        }
    }
    g_array_set_size(blocks->members, kept);

    names_sort(names);
    for (guint i = 0; i < names->len; i++)
        g_hash_table_insert(places, (char *)g_array_index(names, Name, i).iri.text.data, GUINT_TO_POINTER(i));
    for (guint i = 0; i < kept; i++)
        members[i].name = GPOINTER_TO_UINT(g_hash_table_lookup(places, members[i].iri.data));
    g_array_sort(blocks->members, by_block);
    return names;
}

/* ---- Comparing ---- */

static void compare(StepRun *run, Merges *merges, uint32_t name, uint32_t rival, float cosine)
{
    size_t leader = merges_leader(merges, rival);
    if (merges->items[name].verdict > VERDICT_DOUBTFUL || leader == name)
        return;
    const Name *new = &merges->names[run->options->paper ? rival : leader];
    merges_propose(merges, name,
                   (Merge){(uint32_t)leader, cosine, judge_entities(run, &merges->names[name], new)});
}

static void compare_all(StepRun *run, Merges *merges, const Member *block, size_t size)
{
    for (size_t i = 1; i < size; i++)
        for (size_t rival = 0; rival < MIN(i, MAX_RIVALS); rival++)
            compare(run, merges, block[i].name, block[rival].name, 1);
}

static bool compare_similar(StepRun *run, Merges *merges, const Member *block, const Vectors *vectors,
                            GError **error)
{
    g_autofree float *floors = g_new(float, vectors->count);
    for (size_t i = 0; i < vectors->count; i++)
        floors[i] = (float)run->options->thresholds.entities;
    g_autofree Neighbour *neighbours =
        nearest_find(&(NearestSearch){.queries = vectors, .floors = floors, .count = MAX_RIVALS}, error);
    for (size_t i = 0; neighbours && i < vectors->count * MAX_RIVALS; i++)
        if (neighbours[i].index != NO_NEIGHBOUR)
            compare(run, merges, block[i / MAX_RIVALS].name, block[neighbours[i].index].name,
                    neighbours[i].cosine);
    return neighbours != NULL;
}

static bool compare_by_birth(StepRun *run, Merges *merges, const Member *members, size_t count,
                             GError **error)
{
    g_autofree const char **labels = g_new(const char *, count);
    for (size_t i = 0; i < count; i++)
        labels[i] = merges->names[members[i].name].label;
    g_autoptr(Vectors) vectors = embedder_embed(run->embedder, labels, count, error);
    for (size_t at = 0, size = 0; vectors && at < count; at += size) {
        size = block_size(members + at, members + count);
        if (!compare_similar(run, merges, members + at,
                             &(Vectors){size, vectors->width, vectors_row(vectors, at)}, error))
            return false;
    }
    return vectors != NULL;
}

static bool compare_blocks(const Blocks *blocks, Merges *merges, GError **error)
{
    const Member *members = (const void *)blocks->members->data;
    size_t count = blocks->members->len;
    size_t at = 0;
    for (size_t size = 0; at < count && !members[at].is_by_birth; at += size) {
        size = block_size(members + at, members + count);
        compare_all(blocks->run, merges, members + at, size);
    }
    return at == count || compare_by_birth(blocks->run, merges, members + at, count - at, error);
}

/* ---- The plan ---- */

#define MERGED_ENTITIES "GRAPH gptkbp:" MERGES_GRAPH " { ?old gptkbp:entityMergedInto ?new }"

static const char *const operations[] = {
    "# An entity takes the crawl position of the duplicate that was met first.\n"
    "DELETE { ?new gptkbp:" BFS_LAYER " ?own ; gptkbp:" BFS_PARENT " ?ownParent }\n"
    "INSERT { ?new gptkbp:" BFS_LAYER " ?layer ; gptkbp:" BFS_PARENT " ?parent }\n"
    "WHERE {\n"
    "    " MERGED_ENTITIES "\n"
    "    ?old gptkbp:" BFS_LAYER " ?layer OPTIONAL { ?old gptkbp:" BFS_PARENT " ?parent }\n"
    "    OPTIONAL { ?new gptkbp:" BFS_LAYER " ?own } OPTIONAL { ?new gptkbp:" BFS_PARENT " ?ownParent }\n"
    "    FILTER(!BOUND(?own) || ?layer < ?own)\n"
    "    FILTER NOT EXISTS {\n"
    "        GRAPH gptkbp:" MERGES_GRAPH " { ?rival gptkbp:entityMergedInto ?new }\n"
    "        ?rival gptkbp:" BFS_LAYER " ?rivalLayer\n"
    "        FILTER(?rivalLayer < ?layer || (?rivalLayer = ?layer && STR(?rival) < STR(?old)))\n"
    "    }\n"
    "}",

    "DELETE { ?old ?p ?o } INSERT { ?new ?kept ?o }\n"
    "WHERE {\n"
    "    " MERGED_ENTITIES " ?old ?p ?o\n"
    "    BIND(IF(?p = rdfs:label, skos:altLabel, IF(?p IN (gptkbp:" BFS_LAYER ", gptkbp:" BFS_PARENT
    "), ?unbound, ?p)) AS ?kept)\n"
    "}",

    "DELETE { ?s ?p ?old } INSERT { ?s ?p ?new }\n"
    "WHERE { " MERGED_ENTITIES " ?s ?p ?old }",

    "# If the entity is a class too, the merges of classes must lead to its new name, and not away from it.\n"
    "WITH gptkbp:" MERGES_GRAPH "\n"
    "DELETE { ?class gptkbp:classMergedInto ?old } INSERT { ?class gptkbp:classMergedInto ?new }\n"
    "WHERE { ?old gptkbp:entityMergedInto ?new . ?class gptkbp:classMergedInto ?old }",

    "DELETE { GRAPH gptkbp:" MERGES_GRAPH " { ?new gptkbp:classMergedInto ?class } }\n"
    "WHERE {\n"
    "    GRAPH gptkbp:" MERGES_GRAPH
    " { ?old gptkbp:entityMergedInto ?new . ?new gptkbp:classMergedInto ?class }\n"
    "    FILTER EXISTS { ?s gptkbp:" INSTANCE_OF " ?new }\n"
    "}",
};

bool plan_entities_step(StepRun *run, GError **error)
{
    g_auto(Blocks) blocks = {.run = run,
                             .members = g_array_new(false, false, sizeof(Member)),
                             .people = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                             .merged = merged_names_new(run->snapshot, run->vocabulary->prefixes)};
    bool is_started = run->options->paper
                          ? find_people(&blocks, error)
                          : step_run_select(run, "SELECT DISTINCT ?s { ?s gptkbp:" INSTANCE_OF " ?c }",
                                            block_by_label, &blocks, error);
    if (!is_started || !block_by_birth(&blocks, error))
        return false;
    g_autoptr(GArray) names = name_members(&blocks);
    g_autoptr(Merges) merges = merges_new(MERGED_ENTITY, names);
    if (!compare_blocks(&blocks, merges, error) || !merges_plan(merges, run, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        step_plan_add(run->plan, "%s", operations[i]);
    return true;
}
