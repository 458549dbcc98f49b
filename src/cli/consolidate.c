#include "base/output_file.h"
#include "cli/consolidating.h"
#include "cli/model_options.h"
#include "consolidate/class_tree.h"

static struct {
    gboolean dry_run, paper, no_model;
    char *plan_file, *edited_file, *taxonomy_file, *prompt_folder;
} given;

static const GOptionEntry own_options[] = {
    {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &given.dry_run, "Show what would change, with scores and counts",
     NULL},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.plan_file, "Write the plan as SPARQL Update", "FILE"},
    {"apply", 0, 0, G_OPTION_ARG_FILENAME, &given.edited_file,
     "Run this plan as the one step named, so that it can be undone", "FILE"},
    {"paper", 0, 0, G_OPTION_ARG_NONE, &given.paper, "Run the published algorithms, without the guards",
     NULL},
    {"no-model", 0, 0, G_OPTION_ARG_NONE, &given.no_model,
     "Ask no language model, though the KB remembers one", NULL},
    {"taxonomy-json", 0, 0, G_OPTION_ARG_FILENAME, &given.taxonomy_file,
     "Afterwards, write the taxonomy as nested JSON", "FILE"},
    {"prompt-dir", 0, 0, G_OPTION_ARG_FILENAME, &given.prompt_folder,
     "Prefer the prompt files in this folder", "DIR"},
    {0},
};

static bool export_taxonomy(const char *path, OutputFile *file, GError **error)
{
    g_autoptr(Store) store = store_open(path, STORE_EXISTING, error);
    g_autoptr(Txn) txn = store ? txn_begin_read(store, error) : NULL;
    if (!txn)
        return false;
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);
    g_autoptr(ClassTree) tree = class_tree_read(txn, vocabulary);
    class_tree_write_json(tree, output_file_stream(file));
    return txn_check(txn, error) && output_file_commit(file, error);
}

static bool consolidate(GStrv arguments, const ModelSettings *model, GError **error)
{
    Consolidating consolidating = {
        .path = arguments[0],
        .options = {.paper = given.paper,
                    .dry_run = given.dry_run,
                    .prompt_folder = given.prompt_folder,
                    .plan_file = given.edited_file},
        .model = given.no_model ? NULL : model,
        .needs_embeddings = true,
    };
    if (given.edited_file && (g_strv_length(arguments) != 2 || given.dry_run || given.plan_file))
        return fail(error, ERROR_USAGE,
                    "--apply takes one step, the plan's own, and neither --dry-run nor --output");
    for (GStrv name = arguments + 1; *name; name++) {
        Step step;
        if (!step_find(*name, &step, error))
            return false;
        consolidating.is_chosen[step] = true;
    }
    g_autoptr(OutputFile) plans = given.plan_file ? output_file_open(given.plan_file, error) : NULL;
    g_autoptr(OutputFile) taxonomy =
        given.taxonomy_file && !*error ? output_file_open(given.taxonomy_file, error) : NULL;
    consolidating.plans = plans ? output_file_stream(plans) : NULL;
    return !*error && consolidate_and_report(&consolidating, error) &&
           (!plans || output_file_commit(plans, error)) &&
           (!taxonomy || export_taxonomy(arguments[0], taxonomy, error));
}

bool command_consolidate(int argc, char **argv, GError **error)
{
    g_autoptr(ModelOptions) model = model_options_new();
    g_autofree GOptionEntry *options =
        options_join((const GOptionEntry *[]){own_options, embedding_options, NULL});
    const Usage usage = {
        .arguments = "KB [STEP...]",
        .summary = "Tidies a KB in place. Each step is one transaction, which 'gptkb undo' takes back.",
        .description = "Steps, all of them unless some are named:\n"
                       "  relations   merge relations whose names mean the same\n"
                       "  classes     merge classes likewise\n"
                       "  entities    merge duplicate entities\n"
                       "  taxonomy    have a language model put the classes into one tree\n"
                       "  literals    type numbers and dates where their reading is certain\n"
                       "  types       mirror instanceOf as rdf:type\n"
                       "\n"
                       "Examples:\n"
                       "  gptkb consolidate kb\n"
                       "  gptkb consolidate kb relations --dry-run -o plan.ru\n"
                       "  gptkb consolidate kb relations --apply plan.ru\n",
        .min_arguments = 1,
        .max_arguments = G_MAXINT,
        .options = options,
        .more_options = model->entries,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    return arguments && consolidate(arguments, &model->settings, error);
}
