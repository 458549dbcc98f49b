#include "consolidate/consolidate.h"

#include "consolidate/history.h"
#include "consolidate/judged.h"
#include "sparql/parse.h"

static const struct {
    const char *name;
    bool (*plan)(StepRun *run, GError **error);
} steps[] = {
    [STEP_RELATIONS] = {"relations", plan_relations_step}, [STEP_CLASSES] = {"classes", plan_classes_step},
    [STEP_ENTITIES] = {"entities", plan_entities_step},    [STEP_TAXONOMY] = {"taxonomy", plan_taxonomy_step},
    [STEP_LITERALS] = {"literals", plan_literals_step},    [STEP_TYPES] = {"types", plan_types_step},
};

const char *step_name(Step step)
{
    return steps[step].name;
}

bool step_find(const char *name, Step *step, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (*step = 0; *step < STEP_COUNT; ++*step) {
        if (g_ascii_strcasecmp(name, steps[*step].name) == 0)
            return true;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", steps[*step].name);
    }
    return fail(error, ERROR_USAGE, "there is no step '%s'; the steps are %s", name, names->str);
}

void step_result_clear(StepResult *result)
{
    g_clear_pointer(&result->plan, step_plan_free);
}

/* ---- Settled steps ----
 *
 * Planning takes minutes on a large KB, so it is skipped while nothing but later steps has written to the
 * store. A step's note has the store's version and the settings.
 */

static char *name_note(Step step)
{
    return g_strconcat("settled ", steps[step].name, NULL);
}

/* The settings with which `step` is settled, or NULL. */
static char *read_settled(Txn *txn, Step step)
{
    g_autofree char *name = name_note(step);
    g_autofree char *version = g_strdup_printf("%" G_GUINT64_FORMAT " ", txn_version(txn));
    Text note = txn_note(txn, name);
    return text_has_prefix(note, text_of(version))
               ? g_strndup(note.data + strlen(version), note.length - strlen(version))
               : NULL;
}

static bool write_settled(Txn *txn, Step step, const char *settings, GError **error)
{
    g_autofree char *name = name_note(step);
    g_autofree char *note = g_strdup_printf("%" G_GUINT64_FORMAT " %s", txn_version(txn) + 1, settings);
    return txn_set_note(txn, name, text_of(note), error);
}

static char *digest_settings(const StepRun *run)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT " %d", step_run_digest(run), step_run_has_model(run));
}

static bool is_settled(const StepRun *run, const char *settled)
{
    g_autofree char *settings = digest_settings(run);
    const ModelSettings *model = run->options->model;
    return g_strcmp0(settings, settled) == 0 && !(model && model->retry_failed);
}

/* Carries the notes of the steps before `end` over the commit of `txn`. */
static bool keep_settled(Txn *txn, Step end, GError **error)
{
    for (Step step = 0; step < end; step++) {
        g_autofree char *settings = read_settled(txn, step);
        if (settings && !write_settled(txn, step, settings, error))
            return false;
    }
    return true;
}

/* ---- Running a step ---- */

static bool apply(Store *store, Step step, const StepRun *run, uint64_t planned_version, UpdateCounts *counts,
                  GError **error)
{
    g_autoptr(Txn) txn = txn_begin_write(store, error);
    if (!txn)
        return false;
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);
    if (!text_equal(vocabulary->entities, run->vocabulary->entities))
        return fail(error, ERROR_BUSY, "the KB's base address changed meanwhile; run the step again");
    progress_update(run->options->progress, PROGRESS_UNKNOWN, "rewriting the KB");
    history_begin(txn);
    if (!step_plan_run(run->plan, txn, counts, error))
        return false;
    bool has_changed = counts->inserted || counts->removed;
    g_autofree char *settings = digest_settings(run);
    return (!has_changed || (history_push(txn, step, error) && judged_forget(txn, step, error))) &&
           judged_write(txn, step, run->judged, error) &&
           keep_settled(txn, has_changed ? step : STEP_COUNT, error) &&
           (txn_version(txn) != planned_version || write_settled(txn, step, settings, error)) &&
           txn_commit(txn, error);
}

/* It is parsed once as it stands, so that a mistake is reported with its own line. */
static bool read_plan(StepRun *run, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return false;
    g_autoptr(Update) update = update_parse((Text){text, length}, NULL, error);
    if (!update) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    step_plan_add(run->plan, "%s", text);
    step_plan_summarize(run->plan, "%s applied", path);
    return true;
}

bool consolidate_step(Store *store, const char *path, Step step, const ConsolidateOptions *options,
                      StepResult *result, GError **error)
{
    g_autoptr(StepRun) run = step_run_new(store, path, options, error);
    if (!run)
        return false;
    uint64_t version = txn_version(run->snapshot);
    g_autofree char *settled = options->plan_file ? NULL : read_settled(run->snapshot, step);
    if (is_settled(run, settled))
        return true;
    run->judged_before = judged_read(run->snapshot, step);
    bool is_planned =
        options->plan_file ? read_plan(run, options->plan_file, error) : steps[step].plan(run, error);
    result->stop = run->stop;
    if (!is_planned || !step_run_end_snapshot(run, error))
        return false;
    /* The model may have turned out to be missing, as it was the last time. */
    if (is_settled(run, settled))
        return true;
    if (!options->dry_run && !apply(store, step, run, version, &result->counts, error))
        return false;
    result->plan = g_steal_pointer(&run->plan);
    return true;
}
