#include "base/compress.h"
#include "base/output_file.h"
#include "cli/command.h"
#include "cli/list_file.h"
#include "cli/mining.h"
#include "cli/model_options.h"
#include "elicit/concepts/growth.h"
#include "elicit/concepts/listing.h"
#include "elicit/concepts/steering.h"
#include "elicit/concepts/stored.h"
#include "elicit/prose.h"
#include "kb/folder.h"

#include <stdio.h>

enum { DEFAULT_DEPTH = 3, DEFAULT_THRESHOLD = 20, NOT_GIVEN = G_MININT };

static struct {
    int max_depth, threshold;
    gboolean pairwise, no_model;
    char *steering_file, *prompt_folder;
    GStrv outputs;
    GPtrArray *instructions;
} given = {.max_depth = NOT_GIVEN, .threshold = NOT_GIVEN};

static gboolean add_instruction(const char *option, const char *value, void *data G_GNUC_UNUSED,
                                GError **error G_GNUC_UNUSED)
{
    g_autofree char *typed = g_strconcat(option + strlen("--"), " ", value, NULL);
    GString *instruction = g_string_new(NULL);
    label_clean(instruction, text_of(typed));
    g_ptr_array_add(given.instructions, g_string_free(instruction, false));
    return true;
}

#define STEERING(name, help, value)                                                                          \
    {                                                                                                        \
        name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, G_GNUC_EXTENSION(void *) add_instruction,    \
            help, value                                                                                      \
    }

static const GOptionEntry options[] = {
    {"max-depth", 0, 0, G_OPTION_ARG_INT, &given.max_depth,
     "Explore concepts nearer than this to the seed (3)", "N"},
    {"threshold", 0, 0, G_OPTION_ARG_INT, &given.threshold,
     "How many of 100 listings must start with a token; lower finds more (20)", "N"},
    {"pairwise", 0, 0, G_OPTION_ARG_NONE, &given.pairwise,
     "Ask only the paper's questions: two concepts at a time, and no appeals", NULL},
    {"no-model", 0, 0, G_OPTION_ARG_NONE, &given.no_model,
     "Ask nothing, though the KB or the environment names a model", NULL},
    STEERING("reject", "Remove a concept for good, with what lies only below it", "NAME"),
    STEERING("close", "Add nothing more directly below a concept", "NAME"),
    STEERING("rename", "Give a concept another name", "'NAME -> NEW'"),
    STEERING("move", "Give a concept this one parent", "'NAME -> PARENT'"),
    STEERING("merge", "Make a concept a synonym of another", "'NAME -> OTHER'"),
    {"steer", 0, 0, G_OPTION_ARG_FILENAME, &given.steering_file, "Read such instructions, one a line",
     "FILE"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME_ARRAY, &given.outputs,
     "Write OWL (.owl, .ttl) or a Graphviz drawing (.dot); can be repeated", "FILE"},
    {"prompt-dir", 0, 0, G_OPTION_ARG_FILENAME, &given.prompt_folder,
     "Prefer the prompt files in this folder", "DIR"},
    {0},
};

static bool is_drawing(const char *path)
{
    g_autofree char *extension = path_content_extension(path);
    return g_str_equal(extension, "dot") || g_str_equal(extension, "gv");
}

static bool check_options(const char *seed, GError **error)
{
    if (!prose_is_name(seed))
        return fail(error, ERROR_USAGE, "the seed must be the short name of a concept, such as Goats");
    if (given.max_depth != NOT_GIVEN && given.max_depth < 0)
        return fail(error, ERROR_USAGE, "--max-depth cannot be negative");
    if (given.threshold != NOT_GIVEN && (given.threshold < 1 || given.threshold > LISTING_SAMPLES))
        return fail(error, ERROR_USAGE, "--threshold is from 1 to %d", LISTING_SAMPLES);
    for (GStrv path = given.outputs; path && *path; path++)
        if (!is_drawing(*path) && !rdf_syntax_of_path(*path))
            return fail(error, ERROR_USAGE,
                        "the name of %s does not tell its format; end it in .owl, .ttl or .dot", *path);
    return true;
}

/* A seed that the KB lacks starts a new one. */
static Hierarchy *load(const Mining *mining, const char *seed, bool *is_new, GError **error)
{
    g_autoptr(Txn) txn = txn_begin_read(mining->store, error);
    g_autoptr(Hierarchy) hierarchy = txn ? hierarchy_read(txn, mining->vocabulary, seed) : NULL;
    if (!txn || !txn_check(txn, error))
        return NULL;
    *is_new = !hierarchy;
    if (*is_new) {
        hierarchy = hierarchy_new(seed);
        hierarchy->max_depth = DEFAULT_DEPTH;
        hierarchy->threshold = DEFAULT_THRESHOLD;
    }
    return g_steal_pointer(&hierarchy);
}

static bool has_changes(void)
{
    return given.instructions->len || given.steering_file || given.max_depth != NOT_GIVEN ||
           given.threshold != NOT_GIVEN;
}

typedef struct {
    Hierarchy *hierarchy;
    GHashTable *lines; /* so far */
} SteeringFile;

/* A line takes effect only once: after the lines that follow it, its names may mean something else. */
static bool follow(void *context, const char *instruction, GError **error)
{
    const SteeringFile *file = context;
    g_autoptr(GString) line = g_string_new(instruction);
    while (name_set_has(file->lines, line->str))
        g_string_append(line, " (again)");
    name_set_add(file->lines, line->str);
    if (name_set_has(file->hierarchy->followed, line->str))
        return true;
    name_set_add(file->hierarchy->followed, line->str);
    return hierarchy_steer(file->hierarchy, instruction, error);
}

static bool apply_changes(Hierarchy *hierarchy, GError **error)
{
    if (given.max_depth != NOT_GIVEN)
        hierarchy->max_depth = (unsigned)given.max_depth;
    if (given.threshold != NOT_GIVEN)
        hierarchy->threshold = (unsigned)given.threshold;
    g_autoptr(GHashTable) lines = name_set_new();
    if (given.steering_file &&
        !list_file_read(given.steering_file, follow, &(SteeringFile){hierarchy, lines}, error))
        return false;
    for (guint i = 0; i < given.instructions->len; i++)
        if (!hierarchy_steer(hierarchy, given.instructions->pdata[i], error))
            return false;
    return true;
}

static bool grow(Mining *mining, Hierarchy *hierarchy, GError **error)
{
    if (!hierarchy_grow(hierarchy, mining->inquiry, given.pairwise, mining->path, error))
        return false;
    mining_report(mining);
    return true;
}

static bool change(Mining *mining, const char *seed, GError **error)
{
    bool is_new = false, has_model = !given.no_model && mining_has_model(mining);
    if ((has_model || has_changes()) && !mining_lock(mining, error))
        return false;
    g_autoptr(Hierarchy) hierarchy = load(mining, seed, &is_new, error);
    if (!hierarchy)
        return false;
    if (is_new && given.no_model)
        return fail(error, ERROR_NOT_FOUND, "%s has no hierarchy below %s", mining->path, seed);
    if (!apply_changes(hierarchy, error))
        return false;
    g_autoptr(GPtrArray) frontier = hierarchy_frontier(hierarchy);
    bool asks = (has_model || is_new) && frontier->len;
    return (!asks || mining_connect(mining, given.prompt_folder, error)) &&
           (!(is_new || has_changes()) || hierarchy_save(hierarchy, mining->path, error)) &&
           (!asks || grow(mining, hierarchy, error));
}

/* Table 1 of the paper. */
static void print_statistics(Hierarchy *hierarchy, const Spending *spending)
{
    g_autoptr(GPtrArray) frontier = hierarchy_frontier(hierarchy);
    unsigned count = hierarchy->concepts->len, edges = 0, inserted = 0, deeper = 0, synonyms = 0;
    for (guint i = 0; i < count; i++) {
        Concept *category = hierarchy->concepts->pdata[i];
        edges += category->parents->len;
        inserted +=
            category->parents->len - (g_ptr_array_find(category->parents, category->origin, NULL) != 0);
        deeper += category->depth > hierarchy->max_depth;
        synonyms += category->synonyms->len;
    }
    const struct {
        const char *title;
        double value;
        int decimals;
    } rows[] = {
        {"exploration depth", hierarchy->max_depth, 0},
        {"frequency threshold", hierarchy->threshold, 0},
        {"concepts", count, 0},
        {"  within the depth", count - deeper, 0},
        {"  beyond the depth", deeper, 0},
        {"  still to explore", frontier->len, 0},
        {"synonyms", synonyms, 0},
        {"dismissed", g_hash_table_size(hierarchy->dismissed), 0},
        {"direct subsumptions", edges, 0},
        {"  found by insertion", inserted, 0},
        {"questions per concept", (double)spending->requests / count, 1},
        {"dollars", spending->dollars, 4},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        printf("%-22s%10.*f\n", rows[i].title, rows[i].decimals, rows[i].value);
}

static bool export(Hierarchy *hierarchy, const Vocabulary *vocabulary, const char *path, GError **error)
{
    g_autoptr(OutputFile) file = output_file_open(path, error);
    if (!file)
        return false;
    Output *output = output_file_stream(file);
    return (is_drawing(path)
                ? hierarchy_write_dot(hierarchy, output, error)
                : hierarchy_write_owl(hierarchy, vocabulary, rdf_syntax_of_path(path), output, error)) &&
           output_file_commit(file, error);
}

static bool show(const Mining *mining, const char *seed, GError **error)
{
    g_autoptr(Hierarchy) hierarchy = load(mining, seed, &(bool){0}, error);
    g_autoptr(Ledger) reader = NULL;
    if (!hierarchy || (!mining->ledger && !kb_find_ledger(mining->path, &reader, error)))
        return false;
    Ledger *ledger = mining->ledger ? mining->ledger : reader;
    Spending spending = {0};
    if (ledger && !concept_spending(ledger, hierarchy->seed, &spending, error))
        return false;
    print_statistics(hierarchy, &spending);
    for (GStrv path = given.outputs; path && *path; path++)
        if (!export(hierarchy, mining->vocabulary, *path, error))
            return false;
    return true;
}

bool command_concepts(int argc, char **argv, GError **error)
{
    g_autoptr(ModelOptions) model = model_options_new();
    given.instructions = g_ptr_array_new_with_free_func(g_free);
    const Usage usage = {
        .arguments = "KB SEED",
        .summary =
            "Builds a hierarchy of the concepts below SEED, in a named graph, and prints its statistics.",
        .description = "Run it again to go on. With no model, it only steers, counts and exports.\n\n"
                       "Examples:\n"
                       "  gptkb concepts kb Goats --model gpt-4.1-mini --budget 1\n"
                       "  gptkb concepts kb Goats --reject 'Show Goats' --move 'Boer -> Meat Goats'\n"
                       "  gptkb concepts kb Goats -o goats.owl -o goats.dot",
        .min_arguments = 2,
        .max_arguments = 2,
        .options = options,
        .more_options = model->entries,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    if (!arguments)
        return false;
    g_autoptr(GString) seed = g_string_new(NULL);
    label_clean(seed, text_of(arguments[1]));
    g_auto(Mining) mining = {0};
    return check_options(seed->str, error) &&
           mining_open(&mining, arguments[0], given.no_model ? STORE_EXISTING : STORE_CREATE,
                       &model->settings, error) &&
           change(&mining, seed->str, error) && show(&mining, seed->str, error);
}
