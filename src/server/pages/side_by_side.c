/* An entity's facts beside those in the KBs of `serve --compare`. */
#include "analyze/runs.h"
#include "kb/merged.h"
#include "server/pages/entity.h"

enum { MAX_FACTS = 2000 };

typedef struct {
    const char *relation, *value; /* as they are compared */
    Text shown;
    size_t column;
} Statement;

static const char *keep_key(Page *page, const Vocabulary *vocabulary, const Term *term)
{
    g_autoptr(GString) key = g_string_new(NULL);
    return page_format(page, "%s", comparison_key(vocabulary, term, key)).data;
}

/* Each KB has its own base address and its own merges. */
static bool read_column(Page *page, Txn *txn, Text label, size_t column, GArray *statements, GError **error)
{
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);
    g_autoptr(MergedNames) merged = merged_names_new(txn, vocabulary->prefixes);
    g_autoptr(GString) buffer = g_string_new(NULL);
    Term named = vocabulary_entity(vocabulary, label, buffer);
    Term kept = merged_into(merged, MERGED_ENTITY, &named, page->arena);
    g_autoptr(Matches) matches =
        txn_match(txn, &(Quad){.subject = kept.kind == TERM_NONE ? named : kept}, MATCH_ONE_GRAPH);
    size_t end = statements->len + MAX_FACTS;
    for (const Quad *quad; statements->len < end && (quad = matches_next(matches));) {
        if (!vocabulary_is_fact(vocabulary, &quad->predicate))
            continue;
        Statement statement = {keep_key(page, vocabulary, &quad->predicate),
                               keep_key(page, vocabulary, &quad->object), .column = column};
        statement.shown = term_is_literal(&quad->object) ? arena_copy(page->arena, quad->object.text)
                                                         : text_of(statement.value);
        g_array_append_val(statements, statement);
    }
    return txn_check(txn, error);
}

static bool read_columns(Page *page, const Entity *entity, View *table, GArray *statements, GError **error)
{
    const Site *site = page->visit->site;
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(page->visit->txn);
    Term subject = page_term(page, entity->id);
    Text label = text_of(keep_key(page, vocabulary, &subject));
    for (guint column = 0; column < site->compared->len; column++) {
        const ComparedKb *kb = &g_array_index(site->compared, ComparedKb, column);
        g_autoptr(Txn) txn = txn_begin_read(kb->store, error);
        if (!txn || !read_column(page, txn, label, column, statements, error))
            return false;
        View *header = view_append(table, "kbs");
        g_autofree char *model = setting_get(txn, SETTING_MODEL);
        view_set(header, "name", text_of(kb->name));
        view_set(header, "crawled", page_format(page, "%s", model ? model : ""));
    }
    return true;
}

static int by_fact_and_column(const void *left, const void *right)
{
    const Statement *a = left, *b = right;
    int order = strcmp(a->relation, b->relation);
    order = order ? order : strcmp(a->value, b->value);
    return order ? order : (a->column > b->column) - (a->column < b->column);
}

/* The statements of one relation. */
static void add_relation(Page *page, View *table, const Statement *statements, size_t count)
{
    size_t columns = page->visit->site->compared->len;
    View *row = view_append(table, "rows");
    view_set(row, "relation", text_of(statements->relation));
    View **cells = arena_new(page->arena, View *, columns);
    for (size_t column = 0; column < columns; column++)
        cells[column] = view_append(row, "cells");
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t support = 0;
        for (; end < count && g_str_equal(statements[end].value, statements[first].value); end++)
            support += end == first || statements[end].column != statements[end - 1].column;
        for (size_t i = first; i < end; i++) {
            View *value = view_append(cells[statements[i].column], "values");
            view_set(value, "text", statements[i].shown);
            view_set(value, "agreement",
                     text_of(support == columns ? "all"
                             : support > 1      ? "some"
                                                : "alone"));
            view_set(value, "support", page_format(page, "%zu/%zu", support, columns));
        }
    }
}

/* Those that exactly `columns` KBs use. */
static void add_relations_in(Page *page, View *table, const GArray *statements, size_t columns)
{
    const Statement *all = (const void *)statements->data;
    g_autoptr(GHashTable) users = g_hash_table_new(NULL, NULL);
    for (size_t first = 0, end = 0; first < statements->len; first = end) {
        for (; end < statements->len && g_str_equal(all[end].relation, all[first].relation); end++)
            g_hash_table_add(users, GSIZE_TO_POINTER(all[end].column));
        if (g_hash_table_size(users) == columns)
            add_relation(page, table, all + first, end - first);
        g_hash_table_remove_all(users);
    }
}

bool add_side_by_side(Page *page, const Entity *entity, GError **error)
{
    if (!page->visit->site->compared->len)
        return true;
    View *table = view_append(page->view, "side_by_side");
    g_autoptr(GArray) statements = g_array_new(false, false, sizeof(Statement));
    if (!read_columns(page, entity, table, statements, error))
        return false;
    g_array_sort(statements, by_fact_and_column);
    /* Models name relations differently, so those that most KBs share come first. */
    for (size_t columns = page->visit->site->compared->len; columns; columns--)
        add_relations_in(page, table, statements, columns);
    return true;
}
