#include "cli/command.h"
#include "kb/settings.h"

#include <stdio.h>

static bool show_all(Txn *txn, GError **error)
{
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        g_autofree char *value = setting_get(txn, setting);
        if (!value) {
            puts(setting_name(setting));
            continue;
        }
        int length = (int)strcspn(value, "\r\n");
        printf("%-17s%.*s%s\n", setting_name(setting), length, value, value[length] ? " ..." : "");
    }
    return txn_check(txn, error);
}

static bool show(Txn *txn, Setting setting, GError **error)
{
    g_autofree char *value = setting_get(txn, setting);
    if (value)
        puts(value);
    return txn_check(txn, error);
}

static bool set(const char *path, Setting setting, const char *value, GError **error)
{
    if (!setting_check(setting, value, error))
        return false;
    g_autoptr(Store) store = store_open(path, STORE_CREATE, error);
    g_autoptr(Txn) txn = store ? txn_begin_write(store, error) : NULL;
    return txn && setting_set(store, txn, setting, value, error) && txn_commit(txn, error);
}

bool command_config(int argc, char **argv, GError **error)
{
    const Usage usage = {
        .arguments = "KB [NAME [VALUE]]",
        .summary = "Shows the KB's settings, or sets one. An empty value restores the default.\n"
                   "A new base address rewrites the stored IRIs.",
        .description = "Examples:\n"
                       "  gptkb config kb\n"
                       "  gptkb config kb title \"What the model knows about Babylon\"\n"
                       "  gptkb config kb base https://kb.example.org/\n",
        .min_arguments = 1,
        .max_arguments = 3,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    Setting setting = 0;
    if (!arguments || (arguments[1] && !setting_find(arguments[1], &setting, error)))
        return false;
    if (arguments[1] && arguments[2])
        return set(arguments[0], setting, arguments[2], error);
    g_autoptr(Store) store = store_open(arguments[0], STORE_EXISTING, error);
    g_autoptr(Txn) txn = store ? txn_begin_read(store, error) : NULL;
    return txn && (arguments[1] ? show(txn, setting, error) : show_all(txn, error));
}
