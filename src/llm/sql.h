/* SQLite with GErrors, for the ledger and the tables that tasks keep in it. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <sqlite3.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* Sets `error` from the database's last failure, naming its file, and gives false. */
bool sql_fail(sqlite3 *database, GError **error);

/* Runs statements that have no parameters. */
bool sql_execute(sqlite3 *database, const char *statements, GError **error);

sqlite3_stmt *sql_prepare(sqlite3 *database, const char *statement, GError **error);

/* Steps to the next row. False at the end, and on failure, which sets `error`; both reset the statement. */
bool sql_next(sqlite3_stmt *statement, GError **error);

/* Steps to the end, and resets the statement. */
bool sql_run(sqlite3_stmt *statement, GError **error);

typedef bool (*SqlVisit)(void *context, sqlite3_stmt *row, GError **error);

/* Like sql_run(), and visits each row. */
bool sql_each(sqlite3_stmt *statement, SqlVisit visit, void *context, GError **error);

/* The first column of the last row, or 0 if there is none. */
bool sql_run_for_integer(sqlite3_stmt *statement, int64_t *value, GError **error);
bool sql_integer(sqlite3 *database, const char *query, int64_t *value, GError **error);

/* The text is not copied. Data that is NULL binds NULL. */
static inline void sql_bind_text(sqlite3_stmt *statement, int parameter, Text text)
{
    sqlite3_bind_text64(statement, parameter, text.data, text.length, SQLITE_STATIC, SQLITE_UTF8);
}

static inline void sql_bind_string(sqlite3_stmt *statement, int parameter, const char *string)
{
    sqlite3_bind_text(statement, parameter, string, -1, SQLITE_STATIC);
}

static inline const char *sql_string(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

/* Valid until the next step, and followed by a NUL. NULL gives data that is NULL. */
static inline Text sql_text(sqlite3_stmt *statement, int column)
{
    const char *data = sql_string(statement, column);
    return (Text){data, (size_t)sqlite3_column_bytes(statement, column)};
}
