#include "consolidate/step_run.h"

#include "consolidate/words.h"
#include "kb/folder.h"
#include "llm/prompt.h"
#include "rdf/iri.h"
#include "sparql/parse.h"

#include <xxhash.h>

StepRun *step_run_new(Store *store, const char *path, const ConsolidateOptions *options, GError **error)
{
    Txn *snapshot = txn_begin_read(store, error);
    if (!snapshot)
        return NULL;
    StepRun *run = g_new(StepRun, 1);
    *run = (StepRun){
        .options = options,
        .path = path,
        .snapshot = snapshot,
        .vocabulary = vocabulary_new(snapshot),
        .embedder = embedder_new(&options->embedding, path, options->progress),
        .tasks = g_hash_table_new(g_str_hash, g_str_equal),
    };
    run->plan = step_plan_new(run->vocabulary->prefixes);
    return run;
}

void step_run_free(StepRun *run)
{
    if (!run)
        return;
    txn_free(run->snapshot);
    vocabulary_free(run->vocabulary);
    embedder_free(run->embedder);
    asker_free(run->asker);
    ledger_close(run->ledger);
    g_hash_table_unref(run->tasks);
    step_plan_free(run->plan);
    g_bytes_unref(run->judged_before);
    g_bytes_unref(run->judged);
    arena_clear(&run->arena);
    g_free(run);
}

uint64_t step_run_digest(const StepRun *run)
{
    const ConsolidateOptions *options = run->options;
    const Thresholds *limits = &options->thresholds;
    g_autofree char *text = g_strdup_printf(
        "%d %g %g %g %g %s %s", options->paper, limits->alpha, limits->low, limits->high, limits->entities,
        embedding_is_remote(&options->embedding) ? options->embedding.source : "",
        options->embedding.model ? options->embedding.model : "");
    return XXH3_64bits(text, strlen(text));
}

bool step_run_has_model(const StepRun *run)
{
    return run->options->model && !run->lacks_model;
}

bool step_run_end_snapshot(StepRun *run, GError **error)
{
    g_autoptr(Txn) snapshot = g_steal_pointer(&run->snapshot);
    return !snapshot || txn_check(snapshot, error);
}

bool step_run_select(StepRun *run, const char *query, SolutionSink sink, void *context, GError **error)
{
    g_autofree char *text =
        g_strdup_printf("PREFIX gptkbp: <%.*s> %s", TEXT_ARGS(run->vocabulary->relations), query);
    g_autoptr(Query) parsed = query_parse(text_of(text), NULL, error);
    return parsed && query_select(parsed, run->snapshot, &(RunOptions){0}, sink, context, error);
}

/* A name of ours may hold a colon or a slash if it was loaded. */
static Text name_in(const Vocabulary *vocabulary, Text iri)
{
    if (text_has_prefix(iri, vocabulary->entities))
        return text_from(iri, vocabulary->entities.length);
    if (text_has_prefix(iri, vocabulary->relations))
        return text_from(iri, vocabulary->relations.length);
    return iri_local_name(iri);
}

Text name_label(const Vocabulary *vocabulary, const Term *term, GString *label)
{
    if (term->kind != TERM_IRI)
        return label_clean(label, term->text);
    g_autoptr(GString) decoded = g_string_new(NULL);
    iri_append_label(decoded, name_in(vocabulary, term->text));
    return label_clean(label, (Text){decoded->str, decoded->len});
}

Name step_run_name(StepRun *run, const Term *term, uint64_t frequency)
{
    g_autoptr(GString) label = g_string_new(NULL);
    name_label(run->vocabulary, term, label);
    Name name = {.term = term_copy(&run->arena, term), .frequency = frequency};
    name.iri = name.term;
    if (term->kind != TERM_IRI) {
        g_autoptr(GString) buffer = g_string_new(NULL);
        Term iri = vocabulary_entity(run->vocabulary, text_of(label->str), buffer);
        name.iri = term_copy(&run->arena, &iri);
    }
    g_autofree char *words = words_spaced(text_of(label->str));
    name.label = arena_copy(&run->arena, text_of(label->str)).data;
    name.words = arena_copy(&run->arena, text_of(words)).data;
    return name;
}

static int by_frequency(const void *left, const void *right)
{
    const Name *a = left;
    const Name *b = right;
    if (a->frequency != b->frequency)
        return a->frequency > b->frequency ? -1 : 1;
    return text_compare(a->iri.text, b->iri.text);
}

void names_sort(GArray *names)
{
    g_array_sort(names, by_frequency);
}

typedef struct {
    StepRun *run;
    GArray *names;
    GHashTable *places; /* of classes, by IRI, from 1 */
} Gathering;

static uint64_t read_count(const Term *count)
{
    g_autofree char *digits = g_strndup(count->text.data, count->text.length);
    return g_ascii_strtoull(digits, NULL, 10);
}

static bool gather_relation(void *context, const Term *row, GError **error G_GNUC_UNUSED)
{
    Gathering *gathering = context;
    if (vocabulary_is_fact(gathering->run->vocabulary, &row[0])) {
        Name name = step_run_name(gathering->run, &row[0], read_count(&row[1]));
        g_array_append_val(gathering->names, name);
    }
    return true;
}

/* The literal "Person" and gptkb:Person are one class, which goes by its IRI. */
static bool gather_class(void *context, const Term *row, GError **error G_GNUC_UNUSED)
{
    Gathering *gathering = context;
    Name name = step_run_name(gathering->run, &row[0], 0);
    if (row[0].kind == TERM_BLANK || !*name.label)
        return true;
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(gathering->places, name.iri.text.data));
    if (!place) {
        place = g_array_append_val(gathering->names, name)->len;
        g_hash_table_insert(gathering->places, (char *)name.iri.text.data, GSIZE_TO_POINTER(place));
    }
    Name *class = &g_array_index(gathering->names, Name, place - 1);
    class->frequency += read_count(&row[1]);
    if (name.term.kind == TERM_IRI) {
        class->term = name.term;
        return true;
    }
    if (!class->literals)
        class->literals = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(class->literals, g_memdup2(&name.term, sizeof name.term));
    return true;
}

static void clear_name(void *name)
{
    g_clear_pointer(&((Name *)name)->literals, g_ptr_array_unref);
}

static GArray *gather_names(StepRun *run, const char *query, SolutionSink sink, GError **error)
{
    g_autoptr(GArray) names = g_array_new(false, false, sizeof(Name));
    g_array_set_clear_func(names, clear_name);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    if (!step_run_select(run, query, sink, &(Gathering){run, names, places}, error))
        return NULL;
    names_sort(names);
    return g_steal_pointer(&names);
}

GArray *step_run_relations(StepRun *run, GError **error)
{
    return gather_names(run, "SELECT ?p (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?p", gather_relation, error);
}

GArray *step_run_classes(StepRun *run, GError **error)
{
    return gather_names(run, "SELECT ?c (COUNT(*) AS ?n) { ?s gptkbp:" INSTANCE_OF " ?c } GROUP BY ?c",
                        gather_class, error);
}

const Task *step_run_task(StepRun *run, const Task *model, GError **error)
{
    Task *task = g_hash_table_lookup(run->tasks, model->name);
    if (task)
        return task;
    g_autofree char *instructions = prompt_load(run->options->prompt_folder, model->name, NULL, error);
    if (!instructions)
        return NULL;
    task = arena_new(&run->arena, Task, 1);
    *task = *model;
    task->instructions = arena_copy(&run->arena, text_of(instructions)).data;
    g_hash_table_insert(run->tasks, (char *)task->name, task);
    return task;
}

bool step_run_ask(StepRun *run, const Interview *interview, GError **error)
{
    static const char *const causes[] = {
        [STOP_BUDGET] = "the budget is spent (raise --budget, or do without a model: --no-model)",
        [STOP_INTERRUPTED] = "interrupted",
        [STOP_WAITING] = "waiting for result files in the batch folder",
    };
    if (!step_run_end_snapshot(run, error))
        return false;
    if (!run->asker) {
        run->ledger = kb_open_ledger(run->path, LEDGER_ASK, error);
        run->asker = run->ledger ? asker_new(run->ledger, run->options->model, error) : NULL;
    }
    if (!run->asker || !asker_run(run->asker, interview, &run->stop, error)) {
        run->lacks_model = run->options->model_is_optional && (*error)->code != ERROR_CORRUPT;
        if (run->lacks_model) {
            (*error)->code = ERROR_NOT_FOUND;
            g_prefix_error(error, "cannot ask the model that the KB remembers: ");
        }
        return false;
    }
    return run->stop == STOP_FINISHED ||
           fail(error, ERROR_CANCELLED,
                "%s; the answers so far are kept, and the same command goes on from them", causes[run->stop]);
}
