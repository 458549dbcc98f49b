/* Whether the model agrees with itself: across inverse relations, and across duplicates. */
#include "analyze/sections.h"

#include "analyze/subjects.h"
#include "consolidate/history.h"

#include <math.h>

enum { SHOWN_RELATIONS = 10 };

/* ---- Mirrored facts ---- */

static void add_mirror(Analysis *analysis, Figure *figure, const char *const *names,
                       const char *const *inverses)
{
    const char *values[] = {"relation", resolve_names(analysis, MERGED_RELATION, names), "inverse",
                            resolve_names(analysis, MERGED_RELATION, inverses), NULL};
    /* One query stands for all the rows. */
    Figure *user = figure->queries->len ? NULL : figure;
    Findings found = *values[1] ? analysis_select(analysis, user, "report-mirrored", values) : (Findings){0};
    if (strchr(values[1], ' '))
        figure->note = report_format(analysis->report, "%s%sAs %s: %s.", figure->note ? figure->note : "",
                                     figure->note ? " " : "", *names, values[1]);
    figure_add_text(figure, *names);
    figure_add_text(figure, *inverses);
    for (size_t column = 0; column < 3; column++)
        figure_add_count(figure, found.count ? findings_number(found, column) : NAN);
    figure_add_share(figure, findings_number(found, 2) / findings_number(found, 0));
}

void add_mirroring(Analysis *analysis, const ContentOptions *options)
{
    static const char *const spouse[] = {"spouse", "married to", NULL};
    static const char *const parent[] = {"parent company", "parent organization", "subsidiary of", NULL};
    static const char *const subsidiary[] = {"subsidiary", "subsidiaries", NULL};
    Figure *figure = report_add_figure(analysis->report, "mirrored", "Consistency: mirrored facts",
                                       "relation,inverse,facts,object has facts,mirrored,share");
    add_mirror(analysis, figure, spouse, spouse);
    add_mirror(analysis, figure, parent, subsidiary);
    add_mirror(analysis, figure, subsidiary, parent);
    for (GStrv mirror = options->mirrors; mirror && *mirror; mirror++) {
        g_auto(GStrv) names = g_strsplit(*mirror, ",", 2);
        add_mirror(analysis, figure, (const char *[]){g_strstrip(names[0]), NULL},
                   (const char *[]){g_strstrip(names[names[1] != NULL]), NULL});
    }
}

/* ---- Duplicates. Only the journal still knows which of them said what: a duplicate's fact was added to the
 * entity that stays unless that had it already. ---- */

typedef struct {
    const char *name;
    unsigned shared, conflicting;
} Dispute;

typedef struct {
    Analysis *analysis;
    GArray *removed;      /* of Row */
    GHashTable *added;    /* by row, and by row without its object: how many came, less those that went */
    GHashTable *disputes; /* by relation */
} Duplicates;

static guint row_hash(const void *key)
{
    const Row *row = key;
    return (row->at[0] * 2654435761U + row->at[1]) * 2654435761U + row->at[2];
}

static gboolean rows_are_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Row)) == 0;
}

static int count_added(const Duplicates *duplicates, Row row)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(duplicates->added, &row));
}

static void add_to_count(Duplicates *duplicates, Row row, int change)
{
    g_hash_table_insert(duplicates->added, g_memdup2(&row, sizeof row),
                        GINT_TO_POINTER(count_added(duplicates, row) + change));
}

static void note_change(void *context, Row triple, bool is_added)
{
    Duplicates *duplicates = context;
    if (!analysis_is_fact(duplicates->analysis, triple.at[PLACE_PREDICATE]))
        return;
    add_to_count(duplicates, (Row){{triple.at[0], triple.at[1]}}, is_added ? 1 : -1);
    if (is_added)
        add_to_count(duplicates, triple, 1);
    else
        g_array_append_val(duplicates->removed, triple);
}

/* `facts` have one subject and one relation. */
static void compare_values(Duplicates *duplicates, MergedNames *merged, const Row *facts, size_t count)
{
    Analysis *analysis = duplicates->analysis;
    TermId relation = facts->at[PLACE_PREDICATE];
    Term old = analysis_term(analysis, facts->at[PLACE_SUBJECT]);
    Quad kept = {.subject = merged_into(merged, MERGED_ENTITY, &old, &analysis->arena),
                 .predicate = analysis_term(analysis, relation)};
    if (kept.subject.kind == TERM_NONE)
        return;
    TermId entity = txn_id(analysis->txn, &kept.subject);
    if ((int)txn_count(analysis->txn, &kept, MATCH_ONE_GRAPH) <=
        count_added(duplicates, (Row){{entity, relation}}))
        return;
    Dispute *dispute = g_hash_table_lookup(duplicates->disputes, GUINT_TO_POINTER(relation));
    if (!dispute) {
        dispute = arena_new(&analysis->arena, Dispute, 1);
        dispute->name = analysis_label(analysis, &kept.predicate);
        g_hash_table_insert(duplicates->disputes, GUINT_TO_POINTER(relation), dispute);
    }
    bool agrees = false;
    for (size_t i = 0; i < count; i++)
        agrees |= !count_added(duplicates, (Row){{entity, relation, facts[i].at[PLACE_OBJECT]}});
    dispute->shared++;
    dispute->conflicting += !agrees;
}

static int by_conflicts(const void *left, const void *right)
{
    const Dispute *a = left, *b = right;
    return a->conflicting != b->conflicting ? (a->conflicting > b->conflicting ? -1 : 1)
                                            : strcmp(a->name, b->name);
}

static void add_dispute(Figure *figure, const Dispute *dispute)
{
    figure_add_text(figure, dispute->name);
    figure_add_count(figure, dispute->shared);
    figure_add_count(figure, dispute->conflicting);
    figure_add_share(figure, (double)dispute->conflicting / dispute->shared);
}

static void add_disputes(Figure *figure, GHashTable *by_relation)
{
    g_autoptr(GList) disputes = g_list_sort(g_hash_table_get_values(by_relation), by_conflicts);
    Dispute all = {.name = "all relations"};
    for (const GList *item = disputes; item; item = item->next) {
        const Dispute *dispute = item->data;
        all.shared += dispute->shared;
        all.conflicting += dispute->conflicting;
        if (dispute->conflicting && figure_row_count(figure) < SHOWN_RELATIONS)
            add_dispute(figure, dispute);
    }
    if (all.shared)
        add_dispute(figure, &all);
}

void add_conflicts(Analysis *analysis, G_GNUC_UNUSED const ContentOptions *options)
{
    g_autoptr(GArray) removed = g_array_new(false, false, sizeof(Row));
    g_autoptr(GHashTable) added = g_hash_table_new_full(row_hash, rows_are_equal, g_free, NULL);
    g_autoptr(GHashTable) disputes = g_hash_table_new(NULL, NULL);
    Duplicates duplicates = {analysis, removed, added, disputes};
    history_each_change(analysis->txn, STEP_ENTITIES, note_change, &duplicates);

    g_autoptr(MergedNames) merged = merged_names_new(analysis->txn, analysis->vocabulary->prefixes);
    const Row *rows = (const void *)removed->data;
    for (size_t first = 0, end = 0; first < removed->len; first = end) {
        while (end < removed->len && rows[end].at[0] == rows[first].at[0] &&
               rows[end].at[1] == rows[first].at[1])
            end++;
        compare_values(&duplicates, merged, rows + first, end - first);
    }
    add_disputes(report_add_figure(analysis->report, "conflicts", "Consistency: values of merged duplicates",
                                   "relation,stated by both,no value in common,share"),
                 disputes);
}
