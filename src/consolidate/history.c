/* The stack is a note with a line for each step: its name, and the KB's base address at the time. */
#include "consolidate/history.h"

#include "base/lines.h"
#include "consolidate/judged.h"
#include "kb/settings.h"

#define HISTORY_NOTE "consolidation history"

static GString *read_history(Txn *txn)
{
    Text note = txn_note(txn, HISTORY_NOTE);
    return g_string_new_len(note.data, (gssize)note.length);
}

/* A step's journal is named by where its line starts. */
static char *name_journal(size_t line_start)
{
    return g_strdup_printf("consolidation %zu", line_start);
}

void history_begin(Txn *txn)
{
    g_autofree char *journal = name_journal(txn_note(txn, HISTORY_NOTE).length);
    txn_journal(txn, journal);
}

bool history_push(Txn *txn, Step step, GError **error)
{
    g_autoptr(GString) history = read_history(txn);
    g_autofree char *base = setting_get(txn, SETTING_BASE);
    g_string_append_printf(history, "%s %s\n", step_name(step), base);
    return txn_set_note(txn, HISTORY_NOTE, text_of(history->str), error);
}

bool history_undo(Store *store, Undone *undone, GError **error)
{
    *undone = (Undone){.step = STEP_COUNT};
    g_autoptr(Txn) txn = txn_begin_write(store, error);
    if (!txn)
        return false;
    g_autoptr(GString) history = read_history(txn);
    if (!history->len)
        return txn_check(txn, error);

    const char *last_break = strrchr(g_strchomp(history->str), '\n');
    size_t start = last_break ? (size_t)(last_break + 1 - history->str) : 0;
    g_auto(GStrv) fields = g_strsplit(history->str + start, " ", 2);
    g_autofree char *base = setting_get(txn, SETTING_BASE);
    if (g_strv_length(fields) != 2 || !step_find(fields[0], &undone->step, NULL))
        return fail(error, ERROR_CORRUPT, "the record of consolidation steps is damaged");
    if (!g_str_equal(fields[1], base))
        return fail(error, ERROR_INVALID,
                    "the step '%s' ran when the KB's base was %s; set the base back to that, then undo it",
                    fields[0], fields[1]);
    g_autofree char *journal = name_journal(start);
    return txn_revert(txn, journal, &undone->counts.inserted, &undone->counts.removed, error) &&
           judged_forget(txn, undone->step, error) &&
           txn_set_note(txn, HISTORY_NOTE, (Text){history->str, start}, error) && txn_commit(txn, error);
}

void history_each_change(Txn *txn, Step step, JournalVisit visit, void *context)
{
    Text history = txn_note(txn, HISTORY_NOTE);
    g_autofree char *opening = g_strconcat(step_name(step), " ", NULL);
    for (Text lines = history, line; lines_next(&lines, &line);) {
        g_autofree char *journal = name_journal((size_t)(line.data - history.data));
        if (text_has_prefix(line, text_of(opening)))
            txn_journal_each(txn, journal, visit, context);
    }
}
