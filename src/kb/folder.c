#include "kb/folder.h"

Ledger *kb_open_ledger(const char *path, LedgerMode mode, GError **error)
{
    g_autofree char *file = g_build_filename(path, "ledger.sqlite", NULL);
    return ledger_open(file, mode, error);
}
