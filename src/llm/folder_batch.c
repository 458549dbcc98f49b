/* Batches that the user carries to a model and back, as files in a folder.
 *
 * We write NAME.requests.jsonl. Results may be in files of any other name, split or joined in any way: a
 * batch has ended once some file holds a result for it.
 */
#include "llm/batch_service.h"

#include <glib/gstdio.h>

#define REQUESTS_SUFFIX ".requests.jsonl"

static char *requests_path(const BatchTicket *ticket)
{
    return g_strconcat(ticket->place, "/", ticket->name, REQUESTS_SUFFIX, NULL);
}

static bool find(BatchTicket *ticket, GHashTable *taken G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    g_autofree char *path = requests_path(ticket);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        ticket->remote_id = g_strdup(ticket->name);
    return true;
}

static bool submit(BatchTicket *ticket, GString *requests, GError **error)
{
    g_autofree char *path = requests_path(ticket);
    if (g_mkdir_with_parents(ticket->place, 0777) != 0)
        return fail_errno(error, "cannot make the folder %s", ticket->place);
    return g_file_set_contents(path, requests->str, (gssize)requests->len, error) &&
           find(ticket, NULL, error);
}

static Text contents(GMappedFile *file)
{
    return (Text){g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
}

/* The name of the batch that a line is a result of; its data is NULL for any other line, such as a request.
 */
static Text batch_of(Text line)
{
    const char *name = memmem(line.data, line.length, "\"" BATCH_NAME_PREFIX, strlen("\"" BATCH_NAME_PREFIX));
    bool is_request = memmem(line.data, line.length, "\"url\"", strlen("\"url\""));
    if (!name || is_request || line.data + line.length - name <= BATCH_NAME_LENGTH)
        return (Text){0};
    return (Text){name + 1, BATCH_NAME_LENGTH};
}

static void note_file(GHashTable *notes, Text batch, const char *path)
{
    g_autofree char *name = g_strndup(batch.data, batch.length);
    GPtrArray *paths = g_hash_table_lookup(notes, name);
    if (!paths) {
        paths = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(notes, g_steal_pointer(&name), paths);
    }
    if (!paths->len || strcmp(paths->pdata[paths->len - 1], path) != 0)
        g_ptr_array_add(paths, g_strdup(path));
}

/* Notes which files have results of which batch, once a run. */
static bool survey(const char *folder, GHashTable *notes, GError **error)
{
    if (g_hash_table_contains(notes, folder))
        return true;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return false;
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        /* Tools that copy files hide them until they are whole. */
        if (name[0] == '.' || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
        if (!file)
            return false;
        for (Text rest = contents(file); rest.length;) {
            Text batch = batch_of(json_take_line(&rest));
            if (batch.data)
                note_file(notes, batch, path);
        }
    }
    g_hash_table_insert(notes, g_strdup(folder), g_ptr_array_new());
    return true;
}

static bool poll(BatchTicket *ticket, BatchState *state, GString *results, GError **error)
{
    if (!survey(ticket->place, ticket->notes, error))
        return false;
    const GPtrArray *paths = g_hash_table_lookup(ticket->notes, ticket->name);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(paths->pdata[i], false, error);
        if (!file)
            return false;
        for (Text rest = contents(file); rest.length;) {
            Text line = json_take_line(&rest);
            if (text_equal(batch_of(line), text_of(ticket->name)))
                g_string_append_c(g_string_append_len(results, line.data, (gssize)line.length), '\n');
        }
    }
    *state = paths ? BATCH_ENDED : BATCH_RUNNING;
    return true;
}

static void clean_up(const BatchTicket *ticket)
{
    g_autofree char *path = requests_path(ticket);
    const GPtrArray *results = g_hash_table_lookup(ticket->notes, ticket->name);
    /* The user may have put the results in its place, those of other batches among them. */
    if (!results || !g_ptr_array_find_with_equal_func((GPtrArray *)results, path, g_str_equal, NULL))
        g_remove(path);
}

const BatchService folder_batches = {
    .name = "folder",
    .max_questions = OPENAI_MAX_QUESTIONS,
    .max_bytes = OPENAI_MAX_BYTES,
    .price_share = 1,
    .before_body = OPENAI_BEFORE_BODY,
    .submit = submit,
    .find = find,
    .poll = poll,
    .read_result = openai_read_result,
    .clean_up = clean_up,
};
