#include "import/recall.h"

#include "import/named_columns.h"

enum { REFERENCE, DATA_SET, KIND, SCORE };

static const char *const columns[] = {"external_dataset", "our_dataset", "part_material", "score", NULL};

typedef struct {
    char *title;
    unsigned items;
    double credit;
} Tally;

static void clear_tally(void *tally)
{
    g_free(((Tally *)tally)->title);
}

static Tally *find_tally(GArray *tallies, char **cells)
{
    g_autofree char *title = g_strjoin("\t", cells[REFERENCE], cells[DATA_SET], cells[KIND], NULL);
    for (guint i = 0; i < tallies->len; i++)
        if (g_ascii_strcasecmp(g_array_index(tallies, Tally, i).title, title) == 0)
            return &g_array_index(tallies, Tally, i);
    const Tally tally = {.title = g_steal_pointer(&title)};
    g_array_append_val(tallies, tally);
    return &g_array_index(tallies, Tally, tallies->len - 1);
}

static bool add_judgement(void *tallies, char **cells, GError **error)
{
    if (g_str_equal(cells[SCORE], "-"))
        return true;
    char *end = NULL;
    double credit = g_ascii_strtod(g_strdelimit(cells[SCORE], ",", '.'), &end);
    if (*end || end == cells[SCORE] || (credit != 0 && credit != 0.5 && credit != 1))
        return fail(error, ERROR_SYNTAX, "a score is 1, 0.5, 0, or - to skip the row; not '%s'",
                    cells[SCORE]);
    Tally *tally = find_tally(tallies, cells);
    tally->items++;
    tally->credit += credit;
    return true;
}

bool recall_report(const char *path, Output *output, GError **error)
{
    g_autoptr(GArray) tallies = g_array_new(false, false, sizeof(Tally));
    g_array_set_clear_func(tallies, clear_tally);
    g_autoptr(Lines) lines = lines_open(path, path, error);
    if (!lines || !named_columns_read(lines, columns, add_judgement, tallies, error))
        return false;
    output_string(output, "reference\tdata\tkind\titems\trecall\n");
    for (guint i = 0; i < tallies->len; i++) {
        const Tally *tally = &g_array_index(tallies, Tally, i);
        output_format(output, "%s\t%u\t%.2f\n", tally->title, tally->items,
                      100 * tally->credit / tally->items);
    }
    return true;
}
