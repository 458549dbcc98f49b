#include "elicit/concepts/insertion.h"

#include "elicit/prose.h"

enum { SCREEN_SIZE = 20 };

typedef enum { UPWARD, DOWNWARD } Direction;

static bool has_numbers(const char *text)
{
    return g_regex_match_simple("^\\W*(none\\b|\\d+(\\W+(and )?\\d+)*\\W*$)", text, G_REGEX_CASELESS, 0);
}

static bool has_direction(const char *text)
{
    return strstr(text, "[[") && strstr(strstr(text, "[["), "]]");
}

static const Form screen_forms[] = {[UPWARD] = TEXT_FORM("concepts-broader", has_numbers),
                                    [DOWNWARD] = TEXT_FORM("concepts-narrower", has_numbers)};
static const Form synonym_form = CHOICE_FORM("concepts-synonym", "yes", "no");
static const Form direction_form = TEXT_FORM("concepts-direction", has_direction);

/* `above` has all ancestors of its members and `below` all descendants, and they never meet.
 * So whatever the model says, linking them makes no cycle. */
typedef struct {
    Inserter *inserter;
    Errand *errand;
    Concept *category;
    Concepts *above, *below;
    Concept *synonym;
} Search;

static void search_clear(Search *search)
{
    g_hash_table_unref(search->above);
    g_hash_table_unref(search->below);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

Inserter inserter_new(Hierarchy *hierarchy, bool is_pairwise)
{
    return (Inserter){hierarchy, is_pairwise, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void inserter_clear(Inserter *inserter)
{
    g_hash_table_unref(inserter->screened);
}

/* ---- Comparing the new concept with others ---- */

static char *pair_key(const Search *search, const Concept *other, Direction direction)
{
    const Concept *pair[] = {search->category, other};
    return g_strconcat(pair[direction]->name, "\n", pair[!direction]->name, NULL);
}

static Choice screened(const Search *search, const Concept *other, Direction direction)
{
    g_autofree char *key = pair_key(search, other, direction);
    return GPOINTER_TO_UINT(g_hash_table_lookup(search->inserter->screened, key));
}

static void screen_group(const Search *search, Concept **others, guint count, Direction direction)
{
    g_autoptr(GString) list = g_string_new(NULL), names = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        const char *description = others[i]->description;
        g_string_append_printf(list, "%u. %s%s%s\n", i + 1, others[i]->name, description ? ": " : "",
                               description ? description : "");
        g_string_append_printf(names, "%s%s", i ? ", " : "", others[i]->name);
    }
    const Topic topic = {search->inserter->hierarchy->seed, search->category, NULL, list->str, names->str};
    const Heard *heard = topic_try(search->errand, &screen_forms[direction], topic, 0);
    if (!heard)
        return;
    g_auto(GStrv) words = g_str_tokenize_and_fold(heard->text, NULL, NULL);
    for (guint i = 0; i < count; i++) {
        g_autofree char *number = g_strdup_printf("%u", i + 1);
        /* A model that cannot pick is asked about each. */
        bool is_picked = heard->problem || g_strv_contains((const char *const *)words, number);
        g_hash_table_insert(search->inserter->screened, pair_key(search, others[i], direction),
                            GUINT_TO_POINTER(is_picked ? CHOICE_YES : CHOICE_NO));
    }
}

static void screen(const Search *search, GPtrArray *others, Direction direction)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint i = 0; i < others->len; i++)
        if (screened(search, others->pdata[i], direction) == CHOICE_UNKNOWN)
            g_ptr_array_add(open, others->pdata[i]);
    for (guint i = 0; i < open->len; i += SCREEN_SIZE)
        screen_group(search, (Concept **)open->pdata + i, MIN(SCREEN_SIZE, open->len - i), direction);
}

/* Those of `others` that lie in this direction. All are asked at once. */
static GPtrArray *compare(const Search *search, GPtrArray *others, Direction direction)
{
    const Inserter *inserter = search->inserter;
    if (!inserter->is_pairwise)
        screen(search, others, direction);
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < others->len; i++) {
        const Concept *pair[] = {search->category, others->pdata[i]};
        if ((inserter->is_pairwise || screened(search, pair[1], direction) == CHOICE_YES) &&
            ask_is_subconcept(search->errand, inserter->hierarchy->seed, pair[direction], pair[!direction]) ==
                CHOICE_YES)
            g_ptr_array_add(found, others->pdata[i]);
    }
    return found;
}

/* ---- The traversal ---- */

static guint count_in(Concepts *set, const GPtrArray *concepts)
{
    guint count = 0;
    for (guint i = 0; i < concepts->len; i++)
        count += g_hash_table_contains(set, concepts->pdata[i]) != 0;
    return count;
}

/* A concept can be above the new one only if all its parents are, and below it only if all its children are.
 * Takes those that can now be asked about out of `open`. */
static GPtrArray *take_askable(Concepts *open, Concepts *found, Direction direction)
{
    GPtrArray *askable = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, open);
    for (Concept *other; g_hash_table_iter_next(&iterator, (void **)&other, NULL);) {
        const GPtrArray *outer = direction == UPWARD ? other->parents : other->children;
        if (g_hash_table_contains(found, other) || count_in(found, outer) < outer->len)
            continue;
        g_ptr_array_add(askable, other);
        g_hash_table_iter_remove(&iterator);
    }
    concepts_sort(askable);
    return askable;
}

static void open_children(Concepts *open, const Concept *parent)
{
    for (guint i = 0; i < parent->children->len; i++)
        if (!((Concept *)parent->children->pdata[i])->is_closed)
            g_hash_table_add(open, parent->children->pdata[i]);
}

static bool traverse(Search *search, Concepts *open, Direction direction)
{
    Concepts *found = direction == UPWARD ? search->above : search->below;
    for (;;) {
        g_autoptr(GPtrArray) askable = take_askable(open, found, direction);
        g_autoptr(GPtrArray) confirmed = compare(search, askable, direction);
        if (!errand_is_answered(search->errand) || !confirmed->len)
            return errand_is_answered(search->errand);
        for (guint i = 0; i < confirmed->len; i++) {
            g_hash_table_add(found, confirmed->pdata[i]);
            if (direction == UPWARD)
                open_children(open, confirmed->pdata[i]);
        }
    }
}

/* The members of `above` or `below` that lie nearest to the new concept. */
static GPtrArray *nearest(const Search *search, Direction direction)
{
    Concepts *set = direction == UPWARD ? search->above : search->below;
    GPtrArray *members = concepts_sorted(set);
    for (guint i = members->len; i-- > 0;) {
        const Concept *member = members->pdata[i];
        if (count_in(set, direction == UPWARD ? member->children : member->parents))
            g_ptr_array_remove_index(members, i);
    }
    return members;
}

static bool top_search(Search *search)
{
    concepts_add_ancestors(search->above, search->category->origin);
    g_autoptr(Concepts) open = concepts_new();
    g_autoptr(GPtrArray) known = concepts_sorted(search->above);
    for (guint i = 0; i < known->len; i++)
        open_children(open, known->pdata[i]);
    return traverse(search, open, UPWARD);
}

static bool is_said_to_be_narrower(const char *text, const Concept *category)
{
    const char *start = strstr(text, "[[") + strlen("[[");
    g_autofree char *first = g_strndup(start, (size_t)(strstr(start, "]]") - start));
    return prose_is_same(first, category->name);
}

/* Whether a person's steering lets a new concept come between this one and its parents. */
static bool may_be_lowered(const Concept *category)
{
    for (guint i = 0; i < category->parents->len; i++)
        if (((Concept *)category->parents->pdata[i])->is_closed)
            return false;
    return !category->is_pinned;
}

/* The new concept and `parent` each seem to be below the other. */
static void settle_mutual(Search *search, Concept *parent)
{
    const Topic topic = {search->inserter->hierarchy->seed, search->category, .other = parent};
    Choice is_synonym = topic_choose(search->errand, &synonym_form, topic);
    if (is_synonym == CHOICE_YES)
        search->synonym = parent;
    if (is_synonym != CHOICE_NO || parent == topic.seed || !may_be_lowered(parent))
        return;
    const char *text = topic_ask(search->errand, &direction_form, topic);
    if (text && is_said_to_be_narrower(text, parent)) {
        g_hash_table_remove(search->above, parent);
        concepts_add_descendants(search->below, parent);
    }
}

static bool find_synonym(Search *search)
{
    g_autoptr(GPtrArray) parents = nearest(search, UPWARD);
    g_autoptr(GPtrArray) mutual = compare(search, parents, DOWNWARD);
    for (guint i = 0; i < mutual->len && !search->synonym && errand_is_answered(search->errand); i++)
        settle_mutual(search, mutual->pdata[i]);
    return errand_is_answered(search->errand);
}

static gboolean is_outside(void *category, void *value G_GNUC_UNUSED, void *set)
{
    return !g_hash_table_contains(set, category);
}

/* Only what is below all the parents can be below the new concept. */
static bool bottom_search(Search *search)
{
    g_autoptr(GPtrArray) parents = nearest(search, UPWARD);
    g_autoptr(Concepts) open = NULL;
    for (guint i = 0; i < parents->len; i++) {
        g_autoptr(Concepts) descendants = concepts_new();
        concepts_add_descendants(descendants, parents->pdata[i]);
        g_hash_table_remove(descendants, parents->pdata[i]);
        if (open)
            g_hash_table_foreach_remove(open, is_outside, descendants);
        else
            open = g_steal_pointer(&descendants);
    }
    return traverse(search, open, DOWNWARD);
}

static bool find_place(Search *search)
{
    return top_search(search) && find_synonym(search) && (search->synonym || bottom_search(search));
}

void inserter_prepare(Inserter *inserter, Errand *errand, Concept *category, GPtrArray *new_siblings)
{
    g_auto(Search) search = {inserter, errand, category, concepts_new(), concepts_new(), NULL};
    if (find_place(&search))
        g_ptr_array_unref(compare(&search, new_siblings, UPWARD));
}

bool inserter_insert(Inserter *inserter, Errand *errand, Concept *category)
{
    g_auto(Search) search = {inserter, errand, category, concepts_new(), concepts_new(), NULL};
    if (!find_place(&search))
        return false;
    if (search.synonym) {
        hierarchy_add_name(inserter->hierarchy, search.synonym, search.synonym->synonyms, category->name);
        return false;
    }
    g_autoptr(GPtrArray) parents = nearest(&search, UPWARD), children = nearest(&search, DOWNWARD);
    hierarchy_add(inserter->hierarchy, category);
    for (guint i = 0; i < parents->len; i++)
        concept_link(category, parents->pdata[i]);
    for (guint i = 0; i < children->len; i++)
        if (!((Concept *)children->pdata[i])->is_pinned)
            concept_link(children->pdata[i], category);
    return true;
}
