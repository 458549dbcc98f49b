/* An entity's page. Each list is cut short and leads to the whole, so the work for a page is bounded. */
#include "server/pages/entity.h"

#include "server/pages/mined.h"
#include "server/pages/pages.h"
#include "server/pages/subject.h"

enum { MAX_READ_GROUPS = 300, MAX_OTHERS = 30, MAX_PATH_STEPS = 40, MAX_CLASSES = 6 };

typedef struct {
    Order order;
    const char *name; /* in the view */
    size_t shown_groups, shown_others;
    GCompareDataFunc compare;
} Direction;

static int importance(const Page *page, const Group *group)
{
    if (group->relation == page->class_relation)
        return 2;
    return page_is_fact(page, group->relation);
}

static int compare_by_name(const void *left, const void *right, void *page)
{
    const Group *a = left, *b = right;
    int order = importance(page, b) - importance(page, a);
    size_t a_length = a->name.text.length, b_length = b->name.text.length;
    if (!order && a_length && b_length)
        order = g_ascii_strncasecmp(a->name.text.data, b->name.text.data, MIN(a_length, b_length));
    if (!order)
        order = (a_length > b_length) - (a_length < b_length);
    return order ? order : text_compare(a->name.text, b->name.text);
}

static int compare_by_count(const void *left, const void *right, void *page)
{
    const Group *a = left, *b = right;
    int order = importance(page, b) - importance(page, a);
    return order ? order : (a->count < b->count) - (a->count > b->count);
}

static const Direction outgoing = {ORDER_SPO, "outgoing", MAX_READ_GROUPS, MAX_OTHERS, compare_by_name};
static const Direction incoming = {ORDER_OPS, "incoming", 12, 6, compare_by_count};

/* Appends the relation, and then the other ends that are shown, to `ids`. */
static Group read_group(Page *page, TermId id, const Direction *direction, const Tally *tally, GArray *ids)
{
    Row rows[MAX_OTHERS];
    size_t count = reading_rows(&page->reading, select_two(direction->order, id, tally->id), 0,
                                MIN(tally->count, direction->shown_others), rows);
    g_array_append_val(ids, tally->id);
    for (size_t i = 0; i < count; i++)
        g_array_append_val(ids, rows[i].at[2]);
    return (Group){.relation = tally->id, .count = tally->count, .other_count = count};
}

static void link_groups(Page *page, const Direction *direction, Groups groups, const GArray *ids)
{
    const TermId *id = (const TermId *)ids->data;
    Term *term = arena_new(page->arena, Term, ids->len);
    txn_terms(page->visit->txn, id, ids->len, page->arena, term);
    for (Group *group = groups.items; group < groups.items + groups.count; group++) {
        PageKind kind = direction == &outgoing ? link_object_kind(page, group->relation) : AS_ENTITY;
        group->name = link_to_known(page, *id++, term++, AS_RELATION);
        group->others = arena_new(page->arena, Link, group->other_count);
        for (size_t i = 0; i < group->other_count; i++)
            group->others[i] = link_to_known(page, *id++, term++, kind);
    }
}

static Groups read_groups(Page *page, TermId id, const Direction *direction)
{
    g_autoptr(GArray) tallies =
        reading_tally(&page->reading, select_one(direction->order, id), MAX_READ_GROUPS);
    if (tallies->len > direction->shown_groups)
        tallies_keep_largest(tallies, direction->shown_groups);
    Groups groups = {arena_new(page->arena, Group, tallies->len), tallies->len};
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(TermId));
    for (size_t i = 0; i < groups.count; i++)
        groups.items[i] = read_group(page, id, direction, &g_array_index(tallies, Tally, i), ids);
    link_groups(page, direction, groups, ids);
    g_qsort_with_data(groups.items, (int)groups.count, sizeof(Group), direction->compare, page);
    return groups;
}

static Text address_of_rest(Page *page, TermId id, const Direction *direction, TermId relation)
{
    return direction == &outgoing ? address_of_statements(page, id, relation, NO_ID)
                                  : address_of_statements(page, NO_ID, relation, id);
}

static void add_groups(Page *page, TermId id, const Direction *direction, Groups groups)
{
    if (!groups.count)
        return;
    View *section = view_append(page->view, direction->name);
    uint64_t total = reading_count(&page->reading, select_one(direction->order, id)), grouped = 0;
    for (const Group *group = groups.items; group < groups.items + groups.count; group++) {
        View *view = view_append_link(section, "groups", group->name);
        for (size_t i = 0; i < group->other_count; i++)
            view_append_link(view, "others", group->others[i]);
        view_set_count(view, "count", group->count);
        view_set(view, "minor", importance(page, group) ? TEXT("") : TEXT("yes"));
        view_set(view, "more",
                 group->count > group->other_count ? address_of_rest(page, id, direction, group->relation)
                                                   : TEXT(""));
        grouped += group->count;
    }
    view_set_count(section, "total", total);
    view_set(section, "shows_counts", direction == &incoming ? TEXT("yes") : TEXT(""));
    view_set(section, "all", grouped < total ? address_of_rest(page, id, direction, NO_ID) : TEXT(""));
}

static bool add_statements(Page *page, const Entity *entity, G_GNUC_UNUSED GError **error)
{
    add_groups(page, entity->id, &outgoing, entity->outgoing);
    add_groups(page, entity->id, &incoming, entity->incoming);
    return true;
}

static const Group *find_group(Groups groups, TermId relation)
{
    static const Group none;
    for (size_t i = 0; i < groups.count; i++)
        if (groups.items[i].relation == relation)
            return &groups.items[i];
    return &none;
}

static bool add_identity(Page *page, const Entity *entity, G_GNUC_UNUSED GError **error)
{
    const Group *classes = find_group(entity->outgoing, page->class_relation);
    for (size_t i = 0; i < MIN(classes->other_count, MAX_CLASSES); i++)
        view_append_link(page->view, "classes", classes->others[i]);
    const Group *aliases = find_group(entity->outgoing, page->reading.name_relations[ALIAS_RELATION]);
    for (size_t i = 0; i < aliases->other_count; i++)
        view_append_link(page->view, "aliases", aliases->others[i]);
    view_set(page->view, "has_aliases", aliases->count ? TEXT("yes") : TEXT(""));

    Term term = page_term(page, entity->id);
    if (reading_first(&page->reading, select_two(ORDER_OPS, entity->id, page->class_relation)))
        view_set(page->view, "as_class", address_of(page, &term, AS_CLASS));
    if (term.kind == TERM_IRI)
        view_set(page->view, "as_query",
                 address_of_query(page, page_format(page, "SELECT * {\n  <%.*s> ?relation ?object\n}",
                                                    TEXT_ARGS(term.text))));
    return true;
}

static bool contains(const TermId *ids, size_t count, TermId id)
{
    while (count && ids[count - 1] != id)
        count--;
    return count > 0;
}

/* Loaded or merged parents may go round in a circle. */
static bool add_path_from_seed(Page *page, const Entity *entity, G_GNUC_UNUSED GError **error)
{
    TermId steps[MAX_PATH_STEPS], step = entity->id;
    Link links[MAX_PATH_STEPS];
    size_t count = 0;
    for (; step && count < MAX_PATH_STEPS && !contains(steps, count, step); count++) {
        steps[count] = step;
        /* Now, since the label and the parent lie in one block. */
        links[count] = count ? link_to(page, step, AS_ENTITY) : entity->link;
        step = reading_first(&page->reading, select_two(ORDER_SPO, step, page->relations[ROLE_PARENT]));
    }
    const Group *layer = find_group(entity->outgoing, page->relations[ROLE_LAYER]);
    if (count == 1 && !layer->other_count)
        return true;
    View *path = view_append(page->view, "path");
    view_set(path, "layer", layer->other_count ? layer->others[0].text : TEXT(""));
    view_set(path, "is_cut", step ? TEXT("yes") : TEXT(""));
    while (--count)
        view_append_link(path, "steps", links[count]);
    return true;
}

static EntitySection *const sections[] = {
    add_identity,    add_statements, add_path_from_seed, add_neighbourhood,
    add_crawl_state, add_verdicts,   add_side_by_side,
};

static bool fill_entity(Page *page, TermId id, GError **error)
{
    Entity entity = {id, link_to(page, id, AS_ENTITY), read_groups(page, id, &outgoing),
                     read_groups(page, id, &incoming)};
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (!sections[i](page, &entity, error))
            return false;
    return true;
}

static bool fill_answers(Page *page, TermId id, GError **error)
{
    return add_attempts(page, &(Entity){id, .link = link_to(page, id, AS_ENTITY)}, error);
}

static bool is_entity(Page *page, TermId id)
{
    return !id_in(id, FIRST_LITERAL_ID, FIRST_BLANK_ID) && !id_is_inline(id) &&
           reading_mentions(&page->reading, id);
}

bool handle_entity_page(Visit *visit, GError **error)
{
    static const SubjectPage entity = {AS_ENTITY, MERGED_ENTITY, "entity", is_entity, fill_entity};
    static const SubjectPage answers = {AS_ENTITY, MERGED_ENTITY, "answers", is_entity, fill_answers};
    g_auto(Page) page = page_open(visit);
    if (!subject_is_named(&page))
        return page_redirect(&page, page_format(&page, "%ssearch", page.root.data), error);
    const SubjectPage *mined = mined_page_for(&page);
    if (mined)
        return subject_page_answer(&page, mined, error);
    bool wants_answers = text_equal(page_parameter(&page, "view"), TEXT("answer"));
    return subject_page_answer(&page, wants_answers ? &answers : &entity, error);
}
