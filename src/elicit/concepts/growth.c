/* A wave depends only on the saved hierarchy and the answers, never on their order. So a wave that was cut
 * short is played again from the ledger at no cost. */
#include "elicit/concepts/growth.h"

#include "elicit/concepts/insertion.h"
#include "elicit/concepts/listing.h"
#include "elicit/concepts/stored.h"
#include "elicit/prose.h"

enum { WAVE_SIZE = 256 };

typedef struct {
    Concept *category;
    bool is_repeat; /* the hierarchy or an earlier candidate has its name */
    bool is_inserted;
    Choice verdict;
} Candidate;

typedef struct {
    Hierarchy *hierarchy;
    bool may_appeal;
    Inserter inserter;
    GHashTable *listings;  /* for each explored concept, the concepts that were listed */
    GHashTable *newcomers; /* for each explored concept, those that are new and verified */
    GPtrArray *candidates;
} Wave;

static void candidate_free(void *data)
{
    Candidate *candidate = data;
    if (!candidate->is_inserted)
        concept_free(candidate->category);
    g_free(candidate);
}

static void wave_clear(Wave *wave)
{
    inserter_clear(&wave->inserter);
    g_hash_table_unref(wave->listings);
    g_hash_table_unref(wave->newcomers);
    g_ptr_array_unref(wave->candidates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wave, wave_clear)

GPtrArray *hierarchy_frontier(Hierarchy *hierarchy)
{
    g_autoptr(GPtrArray) concepts = hierarchy_by_depth(hierarchy);
    GPtrArray *frontier = g_ptr_array_new();
    for (guint i = 0; i < concepts->len; i++) {
        Concept *category = concepts->pdata[i];
        if (category->depth < hierarchy->max_depth && !category->is_explored && !category->is_closed &&
            !category->has_failed)
            g_ptr_array_add(frontier, category);
    }
    return frontier;
}

static void list(Errand *errand, void *category, void *context)
{
    Wave *wave = context;
    GPtrArray *listed = list_subconcepts(errand, wave->hierarchy, category, wave->may_appeal);
    if (listed)
        g_hash_table_insert(wave->listings, category, listed);
}

static void gather_candidates(Wave *wave, const GPtrArray *parents)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < parents->len; i++) {
        Concept *parent = parents->pdata[i];
        const GPtrArray *listed = g_hash_table_lookup(wave->listings, parent);
        parent->has_failed = !listed;
        for (guint k = 0; listed && k < listed->len; k++) {
            Candidate *candidate = g_new0(Candidate, 1);
            Concept *category = candidate->category = listed->pdata[k];
            category->origin = parent;
            candidate->is_repeat = !g_hash_table_add(keys, prose_key(category->name)) ||
                                   concept_named(wave->hierarchy, category->name);
            g_ptr_array_add(wave->candidates, candidate);
        }
    }
}

static void verify(Errand *errand, Candidate *candidate, const Wave *wave)
{
    const Hierarchy *hierarchy = wave->hierarchy;
    Concept *category = candidate->category;
    if (!name_set_has(hierarchy->rejected, category->name))
        candidate->verdict =
            verify_subconcept(errand, hierarchy->seed, category, category->origin, wave->may_appeal);
    /* By now it may have another name. */
    if (name_set_has(hierarchy->rejected, category->name))
        candidate->verdict = CHOICE_UNKNOWN;
}

static void verify_new(Errand *errand, void *item, void *context)
{
    Candidate *candidate = item;
    if (!candidate->is_repeat)
        verify(errand, candidate, context);
}

static bool is_newcomer(const Wave *wave, const Candidate *candidate)
{
    return candidate->verdict == CHOICE_YES && !concept_named(wave->hierarchy, candidate->category->name);
}

static void group_newcomers(Wave *wave)
{
    for (guint i = 0; i < wave->candidates->len; i++) {
        const Candidate *candidate = wave->candidates->pdata[i];
        Concept *origin = candidate->category->origin;
        if (!g_hash_table_contains(wave->newcomers, origin))
            g_hash_table_insert(wave->newcomers, origin, g_ptr_array_new());
        if (is_newcomer(wave, candidate))
            g_ptr_array_add(g_hash_table_lookup(wave->newcomers, origin), candidate->category);
    }
}

static void prepare(Errand *errand, void *item, void *context)
{
    Wave *wave = context;
    Candidate *candidate = item;
    if (!is_newcomer(wave, candidate))
        return;
    g_autoptr(GPtrArray) siblings =
        g_ptr_array_copy(g_hash_table_lookup(wave->newcomers, candidate->category->origin), NULL, NULL);
    g_ptr_array_remove(siblings, candidate->category);
    inserter_prepare(&wave->inserter, errand, candidate->category, siblings);
}

/* A known concept was listed below another. */
static void relink(Errand *errand, const Hierarchy *hierarchy, Concept *known, Concept *parent)
{
    if (!known->is_pinned && !concept_is_within(known, parent) && !concept_is_within(parent, known) &&
        ask_is_subconcept(errand, hierarchy->seed, known, parent) == CHOICE_YES)
        concept_link(known, parent);
}

static void insert(Errand *errand, void *item, void *context)
{
    Wave *wave = context;
    Candidate *candidate = item;
    Concept *category = candidate->category;
    if (candidate->is_repeat && !candidate->verdict && !concept_named(wave->hierarchy, category->name))
        verify(errand, candidate, wave);
    Concept *known = concept_named(wave->hierarchy, category->name);
    if (known)
        relink(errand, wave->hierarchy, known, category->origin);
    else if (candidate->verdict == CHOICE_NO)
        name_set_add(wave->hierarchy->dismissed, category->name);
    else if (candidate->verdict == CHOICE_YES)
        candidate->is_inserted = inserter_insert(&wave->inserter, errand, category);
}

/* Its origin stays unexplored, so that --retry-failed comes back to it. */
static void give_up(void *item, void *context G_GNUC_UNUSED)
{
    Candidate *candidate = item;
    candidate->verdict = CHOICE_UNKNOWN;
    candidate->category->origin->has_failed = true;
}

static bool play_wave(Wave *wave, GPtrArray *parents, Inquiry *inquiry, GError **error)
{
    static const Stage listing = {"listing", list, NULL, false};
    static const Stage verifying = {"verifying", verify_new, give_up, false};
    static const Stage comparing = {"comparing", prepare, give_up, false};
    static const Stage inserting = {"inserting", insert, give_up, true};
    bool is_listed = inquiry_run(inquiry, &listing, parents, wave, error);
    gather_candidates(wave, parents);
    if (!is_listed || !inquiry_run(inquiry, &verifying, wave->candidates, wave, error))
        return false;
    group_newcomers(wave);
    return inquiry_run(inquiry, &comparing, wave->candidates, wave, error) &&
           inquiry_run(inquiry, &inserting, wave->candidates, wave, error);
}

bool hierarchy_grow(Hierarchy *hierarchy, Inquiry *inquiry, bool is_pairwise, const char *path,
                    GError **error)
{
    for (;;) {
        g_autoptr(GPtrArray) parents = hierarchy_frontier(hierarchy);
        if (!parents->len)
            return true;
        g_ptr_array_set_size(parents, (gint)MIN(parents->len, WAVE_SIZE));
        GDestroyNotify free_array = (GDestroyNotify)g_ptr_array_unref;
        g_auto(Wave) wave = {hierarchy,
                             !is_pairwise,
                             inserter_new(hierarchy, is_pairwise),
                             g_hash_table_new_full(NULL, NULL, NULL, free_array),
                             g_hash_table_new_full(NULL, NULL, NULL, free_array),
                             g_ptr_array_new_with_free_func(candidate_free)};
        if (!play_wave(&wave, parents, inquiry, error))
            return false;
        if (inquiry_tally(inquiry).stop != STOP_FINISHED)
            return true;
        for (guint i = 0; i < parents->len; i++) {
            Concept *parent = parents->pdata[i];
            parent->is_explored = !parent->has_failed;
        }
        if (!hierarchy_save(hierarchy, path, error))
            return false;
    }
}
