/* A folder of texts as a search service, through SQLite's full-text index. */
#include "analyze/services.h"

#include "base/text_file.h"
#include "llm/sql.h"

static bool index_file(sqlite3_stmt *insert, const char *path, const char *name, GError **error)
{
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return false;
    g_auto(GStrv) paragraphs = g_regex_split_simple("\\n[ \\t]*\\n", text, G_REGEX_RAW, 0);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        sql_bind_string(insert, 1, name);
        sql_bind_string(insert, 2, *paragraph);
        if (!sql_run(insert, error))
            return false;
    }
    return true;
}

/* `name` is the path below the user's folder: the rest of it is not for publishing. */
static bool index_folder(sqlite3_stmt *insert, const char *folder, const char *name, GError **error)
{
    g_autoptr(GDir) directory = g_dir_open(folder, 0, error);
    for (const char *entry; directory && (entry = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        g_autofree char *inner = g_build_filename(name, entry, NULL);
        bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
        bool is_text = g_regex_match_simple("\\.(txt|md)$", entry, G_REGEX_CASELESS | G_REGEX_RAW, 0);
        if (is_folder ? !index_folder(insert, path, inner, error)
                      : is_text && !index_file(insert, path, inner, error))
            return false;
    }
    return directory != NULL;
}

static bool fill_index(sqlite3 *index, const char *folder, GError **error)
{
    if (!sql_execute(index, "CREATE VIRTUAL TABLE texts USING fts5(file, paragraph); BEGIN", error))
        return false;
    g_autoptr(sqlite3_stmt) insert = sql_prepare(index, "INSERT INTO texts VALUES (?, ?)", error);
    int64_t count = 0;
    return insert && index_folder(insert, folder, "", error) &&
           sql_integer(index, "SELECT count(*) FROM texts", &count, error) &&
           (count || fail(error, ERROR_NOT_FOUND, "%s has no .txt or .md file", folder)) &&
           sql_execute(index, "COMMIT", error);
}

sqlite3 *texts_index(const char *folder, GError **error)
{
    sqlite3 *index = NULL;
    if (sqlite3_open(":memory:", &index) == SQLITE_OK ? fill_index(index, folder, error)
                                                      : sql_fail(index, error))
        return index;
    sqlite3_close(index);
    return NULL;
}

static bool add_match(void *snippets, sqlite3_stmt *row, G_GNUC_UNUSED GError **error)
{
    snippets_add(snippets, sql_string(row, 0), sql_string(row, 1), NULL);
    return true;
}

json_object *texts_search(sqlite3 *index, const char *words, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\W+", words, 0, 0);
    g_autofree char *inner = g_strjoinv("\" OR \"", parts);
    g_autofree char *any_word = g_strconcat("\"", inner, "\"", NULL);
    g_autoptr(sqlite3_stmt) search = sql_prepare(
        index, "SELECT file, snippet(texts, 1, '', '', '…', 64) FROM texts(?) ORDER BY rank, file LIMIT ?",
        error);
    if (!search)
        return NULL;
    sql_bind_string(search, 1, any_word);
    sqlite3_bind_int(search, 2, SNIPPET_COUNT);
    g_autoptr(json_object) snippets = json_object_new_array();
    return sql_each(search, add_match, snippets, error) ? g_steal_pointer(&snippets) : NULL;
}
