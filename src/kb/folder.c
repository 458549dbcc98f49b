#include "kb/folder.h"

#define LEDGER_FILE "ledger.sqlite"

bool kb_has_ledger(const char *path)
{
    g_autofree char *file = g_build_filename(path, LEDGER_FILE, NULL);
    return g_file_test(file, G_FILE_TEST_EXISTS);
}

Ledger *kb_open_ledger(const char *path, LedgerMode mode, GError **error)
{
    g_autofree char *file = g_build_filename(path, LEDGER_FILE, NULL);
    return ledger_open(file, mode, error);
}

bool kb_find_ledger(const char *path, Ledger **ledger, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *ledger = kb_open_ledger(path, LEDGER_READ, &cause);
    if (*ledger || g_error_matches(cause, GPTKB_ERROR, ERROR_NOT_FOUND))
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}
