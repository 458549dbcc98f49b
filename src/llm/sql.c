#include "llm/sql.h"

bool sql_fail(sqlite3 *database, GError **error)
{
    const char *path = sqlite3_db_filename(database, "main");
    const char *cause = sqlite3_errmsg(database);
    switch (sqlite3_errcode(database)) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB: return fail(error, ERROR_CORRUPT, "%s is damaged: %s", path, cause);
    case SQLITE_BUSY: return fail(error, ERROR_BUSY, "%s is in use by another program", path);
    default: return fail(error, ERROR_IO, "cannot use %s: %s", path, cause);
    }
}

bool sql_execute(sqlite3 *database, const char *statements, GError **error)
{
    return sqlite3_exec(database, statements, NULL, NULL, NULL) == SQLITE_OK || sql_fail(database, error);
}

sqlite3_stmt *sql_prepare(sqlite3 *database, const char *statement, GError **error)
{
    sqlite3_stmt *prepared = NULL;
    if (sqlite3_prepare_v2(database, statement, -1, &prepared, NULL) != SQLITE_OK)
        sql_fail(database, error);
    return prepared;
}

bool sql_next(sqlite3_stmt *statement, GError **error)
{
    int code = sqlite3_step(statement);
    if (code == SQLITE_ROW)
        return true;
    if (code != SQLITE_DONE)
        sql_fail(sqlite3_db_handle(statement), error);
    sqlite3_reset(statement);
    return false;
}

bool sql_each(sqlite3_stmt *statement, SqlVisit visit, void *context, GError **error)
{
    int code = SQLITE_ROW;
    while ((code = sqlite3_step(statement)) == SQLITE_ROW && (!visit || visit(context, statement, error)))
        continue;
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        sql_fail(sqlite3_db_handle(statement), error);
    sqlite3_reset(statement);
    return code == SQLITE_DONE;
}

bool sql_run(sqlite3_stmt *statement, GError **error)
{
    return sql_each(statement, NULL, NULL, error);
}

static bool read_integer(void *value, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    *(int64_t *)value = sqlite3_column_int64(row, 0);
    return true;
}

bool sql_run_for_integer(sqlite3_stmt *statement, int64_t *value, GError **error)
{
    *value = 0;
    return sql_each(statement, read_integer, value, error);
}

bool sql_integer(sqlite3 *database, const char *query, int64_t *value, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = sql_prepare(database, query, error);
    return statement && sql_run_for_integer(statement, value, error);
}
