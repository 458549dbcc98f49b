#include "base/output_file.h"
#include "cli/command.h"
#include "cli/list_file.h"
#include "cli/mining.h"
#include "cli/model_options.h"
#include "elicit/objects/methods.h"
#include "elicit/objects/stored.h"
#include "elicit/prose.h"
#include "import/recall.h"

#include <stdio.h>

static struct {
    char *list_file, *method, *recall_file, *prompt_folder;
    gboolean filter, filter_only;
} given;

static const GOptionEntry options[] = {
    {"list", 0, 0, G_OPTION_ARG_FILENAME, &given.list_file, "Read names from this file, one a line", "FILE"},
    {"method", 0, 0, G_OPTION_ARG_STRING, &given.method, "How to ask (few-shot)", "few-shot|zero-shot"},
    {"filter", 0, 0, G_OPTION_ARG_NONE, &given.filter,
     "First drop names that are not of known, physical, countable, standalone things", NULL},
    {"filter-only", 0, 0, G_OPTION_ARG_NONE, &given.filter_only, "Only print the names that pass the filter",
     NULL},
    {"recall", 0, 0, G_OPTION_ARG_FILENAME, &given.recall_file,
     "Score a table of recall judgements; it needs no KB", "FILE"},
    {"prompt-dir", 0, 0, G_OPTION_ARG_FILENAME, &given.prompt_folder,
     "Prefer the prompt files in this folder", "DIR"},
    {0},
};

typedef struct {
    GPtrArray *names;
    GHashTable *seen;
} NameList;

static char *name_key(const char *name)
{
    return g_strdelimit(g_utf8_casefold(name, -1), "_", ' ');
}

static bool add_name(void *context, const char *typed, GError **error)
{
    NameList *list = context;
    g_autoptr(GString) name = g_string_new(NULL);
    label_clean(name, text_of(typed));
    if (!prose_is_name(name->str))
        return fail(error, ERROR_USAGE,
                    "'%.200s' is not the short name of an object; give one name at a time", name->str);
    if (g_hash_table_add(list->seen, name_key(name->str)))
        g_ptr_array_add(list->names, g_strdup(name->str));
    return true;
}

static bool gather_names(GStrv typed, GPtrArray *names, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    NameList list = {names, seen};
    for (; *typed; typed++)
        if (!add_name(&list, *typed, error))
            return false;
    return !given.list_file || (list_file_read(given.list_file, add_name, &list, error) &&
                                (names->len || fail(error, ERROR_USAGE, "%s has no names", given.list_file)));
}

/* So that "violin" is the item that the KB has as "Violin", and is not paid for again. */
static bool adopt_spellings(const Mining *mining, GPtrArray *names, GError **error)
{
    g_autoptr(Txn) txn = txn_begin_read(mining->store, error);
    if (!txn)
        return false;
    g_autoptr(NamedGraph) graph = named_graph_new(mining->vocabulary, OBJECTS_GRAPH, txn);
    g_autoptr(GPtrArray) items = objects_items(graph);
    g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < items->len; i++) {
        const char *label = named_graph_value(graph, items->pdata[i], "rdfs:label");
        if (label)
            g_hash_table_insert(spellings, name_key(label), (char *)label);
    }
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *key = name_key(names->pdata[i]);
        const char *spelling = g_hash_table_lookup(spellings, key);
        if (spelling) {
            g_free(names->pdata[i]);
            names->pdata[i] = g_strdup(spelling);
        }
    }
    return txn_check(txn, error);
}

static bool choose_method(ObjectMethod *method, GError **error)
{
    bool is_zero_shot = given.method && prose_is_same(given.method, "zero-shot");
    *method = is_zero_shot ? ask_zero_shot : ask_few_shot;
    return is_zero_shot || !given.method || prose_is_same(given.method, "few-shot") ||
           fail(error, ERROR_USAGE, "--method is few-shot or zero-shot, not '%s'", given.method);
}

static bool mine(Mining *mining, ObjectMethod method, GPtrArray *names, GError **error)
{
    guint listed = names->len;
    if (!adopt_spellings(mining, names, error) || !mining_connect(mining, given.prompt_folder, error))
        return false;
    if (given.filter || given.filter_only) {
        if (!objects_filter(mining->inquiry, names, error))
            return false;
        progress_note(mining->progress, "%u of %u names pass the filter", names->len, listed);
    }
    g_autoptr(GPtrArray) objects = objects_new();
    bool is_done = given.filter_only || objects_mine(mining->inquiry, method, names, objects, error);
    /* What was finished is stored even if the model has failed since. */
    if (!objects_save(objects, mining->path, is_done ? error : NULL) || !is_done)
        return false;
    mining_report(mining);
    for (guint i = 0; given.filter_only && i < names->len; i++)
        puts(names->pdata[i]);
    return true;
}

typedef struct {
    unsigned kinds[OBJECT_LEVELS];   /* items, subtypes and subsubtypes */
    unsigned divided[OBJECT_LEVELS]; /* the items that have any of that level */
    unsigned with_parts, parts, with_materials, materials;
} Counts;

static void count_materials(Counts *counts, const char *wording)
{
    g_autoptr(GPtrArray) names = materials_parse(wording, &(const char *){NULL});
    counts->with_materials += names->len > 0;
    counts->materials += names->len;
}

static Counts count_objects(const GPtrArray *objects)
{
    Counts counts = {0};
    const char *last_items[OBJECT_LEVELS] = {0};
    for (guint i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i], *before = i ? objects->pdata[i - 1] : NULL;
        bool is_new = !before;
        for (size_t level = 0; object->path[level]; level++) {
            is_new = is_new || g_strcmp0(object->path[level], before->path[level]) != 0;
            counts.kinds[level] += is_new;
            counts.divided[level] += g_strcmp0(object->path[0], last_items[level]) != 0;
            last_items[level] = object->path[0];
        }
        counts.with_parts += object->parts->len > 0;
        counts.parts += object->parts->len;
        count_materials(&counts, object->materials);
        for (guint k = 0; k < object->parts->len; k++)
            count_materials(&counts, object_part(object, k)->materials);
    }
    return counts;
}

static void print_count(const char *title, unsigned count, unsigned among, const char *unit)
{
    printf("%-16s%10s", title, progress_count(count).text);
    if (among)
        printf("%8.2f for each %s that has any", (double)count / among, unit);
    putchar('\n');
}

static bool print_counts(const Mining *mining, GError **error)
{
    g_autoptr(Txn) txn = txn_begin_read(mining->store, error);
    g_autoptr(GPtrArray) objects = txn ? objects_read(txn, mining->vocabulary) : NULL;
    if (!txn || !txn_check(txn, error))
        return false;
    Counts counts = count_objects(objects);
    print_count("items", counts.kinds[0], 0, NULL);
    print_count("subtypes", counts.kinds[1], counts.divided[1], "item");
    print_count("subsubtypes", counts.kinds[2], counts.divided[2], "item");
    print_count("objects", objects->len, 0, NULL);
    print_count("parts", counts.parts, counts.with_parts, "object");
    print_count("materials", counts.materials, counts.with_materials, "part or whole");
    return true;
}

static bool print_recall(GError **error)
{
    g_autoptr(OutputFile) file = output_file_open(NULL, error);
    return file && recall_report(given.recall_file, output_file_stream(file), error) &&
           output_file_commit(file, error);
}

bool command_objects(int argc, char **argv, GError **error)
{
    g_autoptr(ModelOptions) model = model_options_new();
    const Usage usage = {
        .arguments = "KB [NAME...]",
        .summary =
            "Asks for the subtypes, parts and materials of objects, and prints the counts of all in the KB.",
        .description =
            "Examples:\n"
            "  gptkb objects kb Violin Umbrella --model gpt-4.1-mini\n"
            "  gptkb objects kb --list nouns.txt --filter --method zero-shot --model gpt-4.1-mini\n"
            "  gptkb dump kb --format objects -o objects.tsv",
        .max_arguments = G_MAXINT,
        .options = options,
        .more_options = model->entries,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    if (!arguments)
        return false;
    if (given.recall_file)
        return g_strv_length(arguments) < 2 && !given.list_file
                   ? print_recall(error)
                   : fail(error, ERROR_USAGE, "--recall only scores its table, and takes no names");
    if (!arguments[0])
        return fail(error, ERROR_USAGE, "name a KB: gptkb objects KB [NAME...]");
    ObjectMethod method = NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_auto(Mining) mining = {0};
    return choose_method(&method, error) && gather_names(arguments + 1, names, error) &&
           mining_open(&mining, arguments[0], names->len ? STORE_CREATE : STORE_EXISTING, &model->settings,
                       error) &&
           (!names->len || mine(&mining, method, names, error)) &&
           (given.filter_only || print_counts(&mining, error));
}
