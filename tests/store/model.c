/* The store agrees with a plain array of flags through random writes of every size. The graph is large
 * enough to use two upper levels. The argument is a folder for the store. */
#include "store/write.h"

enum { SUBJECTS = 3000, PREDICATES = 20, OBJECTS = 50, TRIPLES = SUBJECTS * PREDICATES * OBJECTS };

static const char *folder;

static Row row_at(size_t index)
{
    return (Row){{ZERO_ID + index / OBJECTS / PREDICATES, ZERO_ID + index / OBJECTS % PREDICATES,
                  ZERO_ID + index % OBJECTS}};
}

static void write_random_rows(Txn *txn, GRand *random, StepKind kind, size_t count, bool *present)
{
    RowList rows = {0};
    uint64_t expected = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = (size_t)g_rand_int_range(random, 0, TRIPLES);
        expected += present[index] != (kind == STEP_INSERT);
        present[index] = kind == STEP_INSERT;
        row_list_add(&rows, row_at(index));
    }
    g_assert_cmpuint(write_rows(txn, kind, NO_ID, &rows), ==, expected);
}

static void check_random_ranges(Txn *txn, GRand *random, const bool *present)
{
    g_autoptr(Cursor) cursor = txn_cursor(txn, ORDER_SPO, &(TermId){NO_ID}, 1);
    for (unsigned round = 0; round < 20; round++) {
        size_t low = (size_t)g_rand_int_range(random, 0, TRIPLES - 9000);
        size_t high = low + (size_t)g_rand_int_range(random, 0, round % 2 ? 9000 : 40);
        uint64_t expected = 0;
        cursor_seek(cursor, row_at(low));
        Window window;
        for (size_t index = low; index < high; index++)
            if (present[index]) {
                g_assert_true(cursor_window(cursor, row_at(high), &window));
                g_assert_true(row_equal(window_row(&window, 0), row_at(index)));
                cursor_advance(cursor, 1);
                expected++;
            }
        g_assert_false(cursor_window(cursor, row_at(high), &window));
        cursor_seek(cursor, row_at(low));
        g_assert_cmpuint(cursor_skip(cursor, row_at(high)), ==, expected);
    }
}

static Store *open_store(const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    Store *store = store_open(path, STORE_CREATE, NULL);
    g_assert_nonnull(store);
    return store;
}

static void writes_of_all_sizes_agree_with_the_model(void)
{
    g_autoptr(Store) store = open_store("sizes");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree bool *present = g_new0(bool, TRIPLES);
    static const size_t sizes[] = {1, 30, 3000, 7000, 1, 7000, 90000};
    g_autoptr(Txn) txn = txn_begin_write(store, NULL);
    for (unsigned round = 0; round < 32; round++) {
        StepKind kind = round % 3 == 2 ? STEP_REMOVE : STEP_INSERT;
        write_random_rows(txn, random, kind, round == 9 ? 1500000 : sizes[round % G_N_ELEMENTS(sizes)],
                          present);
        check_random_ranges(txn, random, present);
    }
    TreeState state = tree_state(txn, (Tree){ORDER_POS, NO_ID});
    g_assert_true(state.sizes[0] && state.sizes[1]);
    g_assert_true(txn_verify(txn, NULL));
    write_random_rows(txn, random, STEP_REMOVE, 1000000, present);
    check_random_ranges(txn, random, present);
}

static Quad quad_of(const char *object, const char *graph)
{
    return (Quad){term_iri(TEXT("urn:s")), term_iri(TEXT("urn:p")), term_string(text_of(object)),
                  graph ? term_iri(text_of(graph)) : (Term){0}};
}

static void change(Txn *txn, bool insert, Quad quad)
{
    g_autoptr(Changes) changes = changes_new(NULL);
    changes_add(changes, &quad);
    g_assert_true(insert ? txn_insert(txn, changes, NULL, NULL) : txn_remove(txn, changes, NULL, NULL));
}

static void reverting_a_journal_keeps_later_changes(void)
{
    g_autoptr(Store) store = open_store("journal");
    Txn *txn = txn_begin_write(store, NULL);
    change(txn, true, quad_of("kept", NULL));
    change(txn, true, quad_of("removed", NULL));
    change(txn, true, quad_of("dropped", "urn:old"));
    txn_journal(txn, "step");
    change(txn, true, quad_of("kept", NULL));
    change(txn, false, quad_of("removed", NULL));
    change(txn, true, quad_of("added", "urn:new"));
    g_assert_true(txn_drop_graph(txn, &(Term){.kind = TERM_IRI, .text = TEXT("urn:old")}, NULL));
    g_assert_true(txn_commit(txn, NULL));
    txn_free(txn);

    txn = txn_begin_write(store, NULL);
    change(txn, true, quad_of("later", NULL));
    uint64_t added = 0;
    uint64_t removed = 0;
    g_assert_true(txn_revert(txn, "step", &added, &removed, NULL) && added == 2 && removed == 1);
    g_autoptr(GString) found = g_string_new(NULL);
    Matches *matches = txn_match(txn, &(Quad){0}, MATCH_ALL_GRAPHS);
    for (const Quad *quad; (quad = matches_next(matches));)
        g_string_append_printf(found, "%.*s ", TEXT_ARGS(quad->object.text));
    matches_free(matches);
    g_assert_cmpstr(found->str, ==, "kept removed later dropped ");
    g_assert_false(txn_has_graph(txn, &(Term){.kind = TERM_IRI, .text = TEXT("urn:new")}));
    g_assert_true(txn_verify(txn, NULL));
    txn_free(txn);
}

/* Term `number`, of a length that sometimes fills a page and sometimes exceeds it. */
static Term term_at(Arena *arena, unsigned number)
{
    size_t padding = number % 97 ? number % 40 : 4040 + number % 50 + (number % 5 ? 0 : 70000);
    g_autofree char *text = g_strdup_printf("http://example.org/%u/%0*u", number % 3, (int)padding, number);
    Text copy = arena_copy(arena, text_of(text));
    Term kinds[] = {term_iri(copy), term_string(copy), term_blank(copy),
                    term_lang_string(copy, TEXT("en-GB")),
                    term_typed(copy, number % 2 ? TEXT(XSD_NS "date") : TEXT("urn:type"))};
    return kinds[number % G_N_ELEMENTS(kinds)];
}

static void terms_come_back_across_transactions(void)
{
    g_autoptr(Store) store = open_store("terms");
    g_auto(Arena) arena = {0};
    enum { ROUNDS = 12, STEP = 700 };
    for (unsigned round = 1; round <= ROUNDS; round++) {
        g_autoptr(Txn) txn = txn_begin_write(store, NULL);
        g_autoptr(Changes) changes = changes_new(NULL);
        for (unsigned number = 0; number < round * STEP; number++)
            changes_add(
                changes,
                &(Quad){term_iri(TEXT("urn:s")), term_iri(TEXT("urn:p")), term_at(&arena, number), {0}});
        uint64_t added = 0;
        g_assert_true(txn_insert(txn, changes, &added, NULL) && added == STEP);
        for (unsigned number = 0; number < round * STEP; number += 7) {
            Term term = term_at(&arena, number);
            Term stored;
            txn_terms(txn, &(TermId){txn_id(txn, &term)}, 1, &arena, &stored);
            g_assert_true(term_equal(&term, &stored));
        }
        g_assert_true(txn_verify(txn, NULL) && txn_commit(txn, NULL));
        arena_reset(&arena);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    folder = argv[1];
    g_test_add_func("/writes-of-all-sizes-agree-with-the-model", writes_of_all_sizes_agree_with_the_model);
    g_test_add_func("/reverting-a-journal-keeps-later-changes", reverting_a_journal_keeps_later_changes);
    g_test_add_func("/terms-come-back-across-transactions", terms_come_back_across_transactions);
    return g_test_run();
}
