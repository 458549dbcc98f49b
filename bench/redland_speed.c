/* redland-speed FILE FOLDER: our storage beside Redland's Berkeley DB storage, through the librdf API.
 *
 * Each gets the first million statements of FILE in a new store under FOLDER. Parsing is not timed.
 */
#include "rdf/reader.h"
#include "redland/model.h"
#include "redland/node.h"

#include <stdio.h>

enum { MAX_STATEMENTS = 1000 * 1000, LOOKUPS = 50 * 1000 };

static bool keep_statement(void *context, const Quad *quad, G_GNUC_UNUSED GError **error)
{
    GPtrArray *statements = context;
    librdf_world *world = redland_world();
    if (statements->len < MAX_STATEMENTS)
        g_ptr_array_add(statements,
                        librdf_new_statement_from_nodes(world, redland_node(world, &quad->subject),
                                                        redland_node(world, &quad->predicate),
                                                        redland_node(world, &quad->object)));
    return true;
}

/* Each job gives the number of statements that it wrote or found, on which the storages should agree. */

static size_t add_all(librdf_model *model, GPtrArray *statements)
{
    /* Berkeley DB's storage has no transactions, so it is synced instead. */
    bool has_transaction = librdf_model_transaction_start(model) == 0;
    size_t count = 0;
    for (guint i = 0; i < statements->len; i++)
        count += librdf_model_add_statement(model, statements->pdata[i]) == 0;
    int status = has_transaction ? librdf_model_transaction_commit(model) : librdf_model_sync(model);
    return status == 0 ? count : 0;
}

static size_t drain(librdf_stream *stream)
{
    size_t count = 0;
    for (; !librdf_stream_end(stream); librdf_stream_next(stream))
        count += librdf_stream_get_object(stream) != NULL;
    librdf_free_stream(stream);
    return count;
}

static size_t read_all(librdf_model *model, G_GNUC_UNUSED GPtrArray *statements)
{
    return drain(librdf_model_as_stream(model));
}

/* A prime stride spreads the samples over the data. */
static librdf_statement *sample(GPtrArray *statements, size_t number)
{
    return statements->pdata[number * 104729 % statements->len];
}

static size_t test_statements(librdf_model *model, GPtrArray *statements)
{
    size_t count = 0;
    for (size_t i = 0; i < LOOKUPS; i++)
        count += librdf_model_contains_statement(model, sample(statements, i)) != 0;
    return count;
}

static size_t find_objects(librdf_model *model, GPtrArray *statements)
{
    size_t count = 0;
    for (size_t i = 0; i < LOOKUPS; i++) {
        librdf_statement *statement = sample(statements, i);
        librdf_iterator *objects = librdf_model_get_targets(model, statement->subject, statement->predicate);
        for (; !librdf_iterator_end(objects); librdf_iterator_next(objects))
            count += librdf_iterator_get_object(objects) != NULL;
        librdf_free_iterator(objects);
    }
    return count;
}

/* Only a few, since Berkeley DB's storage reads everything for each. */
static size_t find_subjects(librdf_model *model, GPtrArray *statements)
{
    size_t count = 0;
    for (size_t i = 1; i <= 3; i++) {
        librdf_statement pattern;
        librdf_statement_init(redland_world(), &pattern);
        pattern.subject = sample(statements, i)->subject;
        count += drain(librdf_model_find_statements(model, &pattern));
    }
    return count;
}

static const struct {
    const char *name;
    size_t (*run)(librdf_model *model, GPtrArray *statements);
} jobs[] = {
    {"add, and commit or sync", add_all},           {"read everything", read_all},
    {"50,000 contains_statement", test_statements}, {"50,000 get_targets", find_objects},
    {"3 finds by subject", find_subjects},
};

static librdf_model *open_berkeley(const char *folder)
{
    g_autofree char *options = g_strdup_printf("hash-type='bdb',new='yes',dir='%s'", folder);
    librdf_storage *storage = librdf_new_storage(redland_world(), "hashes", "berkeley", options);
    librdf_model *model = storage ? librdf_new_model(redland_world(), storage, NULL) : NULL;
    if (storage)
        librdf_free_storage(storage);
    return model;
}

static bool compare(const char *path, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) statements = g_ptr_array_new_with_free_func((GDestroyNotify)librdf_free_statement);
    g_autoptr(Input) input = input_open(path, error);
    RdfReadOptions options = {.syntax = rdf_syntax_of_path(path)};
    if (!input || !rdf_read(input, &options, keep_statement, statements, error) || !statements->len)
        return false;
    g_autoptr(librdf_model) ours = redland_open(folder, STORE_CREATE, error);
    g_autoptr(librdf_model) theirs = ours ? open_berkeley(folder) : NULL;
    if (!theirs)
        return ours && redland_fail(error);

    printf("%-28s%30s%30s\n", "", "gptkb", "Berkeley DB");
    for (size_t job = 0; job < G_N_ELEMENTS(jobs); job++) {
        printf("%-28s", jobs[job].name);
        for (int side = 0; side < 2; side++) {
            gint64 start = g_get_monotonic_time();
            size_t count = jobs[job].run(side ? theirs : ours, statements);
            printf("%9.4f s%8zu statements", (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC,
                   count);
        }
        printf("\n");
    }
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc == 3 && rdf_syntax_of_path(argv[1]) && !g_file_test(argv[2], G_FILE_TEST_EXISTS) &&
        compare(argv[1], argv[2], &error))
        return 0;
    g_printerr("%s\n", error ? error->message : "usage: redland-speed FILE.ttl NEW-FOLDER");
    return 1;
}
