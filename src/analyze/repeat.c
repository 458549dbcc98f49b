/* How much a model's answer to one question varies. */
#include "analyze/verify.h"

#include "analyze/overlap.h"
#include "elicit/crawl/facts.h"
#include "elicit/crawl/plan.h"
#include "kb/folder.h"

#include <math.h>

typedef struct {
    const Task *task;
    const char *subject;
    unsigned times, asked;
    uint16_t answered;
    Facts *facts;
    GHashTable *numbers; /* of labels, from 1 */
    Overlap *overlap;
} Repeating;

static bool next_question(void *context, Question *question, G_GNUC_UNUSED GError **error)
{
    Repeating *repeating = context;
    if (repeating->asked < repeating->times)
        *question =
            (Question){.task = repeating->task, .subject = repeating->subject, .sample = repeating->asked++};
    return true;
}

static bool is_usable(void *context, G_GNUC_UNUSED const Question *question, const Answer *answer)
{
    return facts_are_in(((Repeating *)context)->facts, answer);
}

static uint32_t number_of(GHashTable *numbers, Text text)
{
    g_autoptr(GString) label = g_string_new(NULL);
    label_clean(label, text);
    if (!g_hash_table_contains(numbers, label->str))
        g_hash_table_insert(numbers, g_strdup(label->str), GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
    return GPOINTER_TO_UINT(g_hash_table_lookup(numbers, label->str));
}

static bool take_answer(void *context, const Question *question, const Answer *answer,
                        G_GNUC_UNUSED GError **error)
{
    Repeating *repeating = context;
    if (answer->outcome != OUTCOME_ANSWERED || !is_usable(context, question, answer))
        return true;
    for (guint i = 0; i < repeating->facts->items->len; i++) {
        const Fact *fact = &g_array_index(repeating->facts->items, Fact, i);
        overlap_add(repeating->overlap, (Sighting){.key = {number_of(repeating->numbers, fact->relation),
                                                           number_of(repeating->numbers, fact->object)},
                                                   .run = repeating->answered});
    }
    repeating->answered++;
    return true;
}

static Report *make_report(const Repeating *repeating, const char *model)
{
    Overlap *overlap = repeating->overlap;
    overlap->run_count = repeating->answered;
    overlap_count(overlap);
    double facts = overlap->sightings->len, mean = facts / repeating->answered, squares = 0;
    for (size_t run = 0; run < overlap->run_count; run++)
        squares += pow(overlap_size(overlap, run) - mean, 2);

    Report *report = report_new("Repeated answers");
    Figure *figure = report_add_figure(
        report, "repeats", report_format(report, "%s, by %s", repeating->subject, model),
        "answers,failed,mean facts,deviation,distinct facts,answers with each,mean Jaccard");
    figure_add_count(figure, repeating->answered);
    figure_add_count(figure, repeating->times - repeating->answered);
    figure_add_number(figure, mean, 1);
    figure_add_number(figure, repeating->answered > 1 ? sqrt(squares / (repeating->answered - 1)) : NAN, 1);
    figure_add_count(figure, (double)overlap->distinct);
    figure_add_number(figure, facts / (double)overlap->distinct, 1);
    figure_add_number(figure, overlap_mean_jaccard(overlap), 3);
    return report;
}

static Plan *read_plan(const char *path, const ModelSettings *model, GError **error)
{
    g_autoptr(Store) store = store_open(path, STORE_EXISTING, error);
    g_autoptr(Txn) txn = store ? txn_begin_read(store, error) : NULL;
    return txn ? plan_new(txn, &(CrawlRequest){.model = model}, error) : NULL;
}

Report *repeat_report(const char *path, const char *subject, unsigned times, const ModelSettings *model,
                      GError **error)
{
    g_autoptr(Plan) plan = read_plan(path, model, error);
    g_autoptr(Ledger) ledger = plan ? kb_open_ledger(path, LEDGER_ASK, error) : NULL;
    if (!ledger)
        return NULL;
    /* Under its own name, the crawl does not take these answers for its own. */
    plan->facts_task.name = "repeated-facts";
    g_autoptr(Asker) asker = asker_new(ledger, &plan->model, error);
    g_autoptr(Facts) facts = facts_new();
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(Overlap) overlap = overlap_new(times);
    Repeating repeating = {&plan->facts_task,  subject, times, .facts = facts, .numbers = numbers,
                           .overlap = &overlap};
    Interview interview = {
        .next = next_question, .usable = is_usable, .answered = take_answer, .context = &repeating};
    return asker && asker_finish(asker, &interview, error) ? make_report(&repeating, asker_model(asker))
                                                           : NULL;
}
