#include "consolidate/referee.h"

#include "llm/answer_text.h"

enum { PAIRS_PER_QUESTION = 25 };

static const char *const task_names[] = {
    [MERGED_RELATION] = "merge-relations",
    [MERGED_CLASS] = "merge-classes",
    [MERGED_ENTITY] = "merge-entities",
};

static const char schema[] =
    "{\"type\":\"object\",\"additionalProperties\":false,\"required\":[\"yes\"],"
    "\"properties\":{\"yes\":{\"type\":\"array\",\"items\":{\"type\":\"integer\"}}}}";

typedef struct {
    Merges *merges;
    Progress *progress;
    const Task *task;
    GArray *disputed; /* the indexes of the names to ask about */
    GString *subject;
    size_t asked, answered;
} Referee;

/* A question's tag is the place of its first pair in `disputed`. */
static size_t pair_count(const Referee *referee, size_t first)
{
    return MIN(referee->disputed->len - first, PAIRS_PER_QUESTION);
}

static bool next_question(void *context, Question *question, GError **error G_GNUC_UNUSED)
{
    Referee *referee = context;
    size_t count = pair_count(referee, referee->asked);
    if (!count)
        return true;
    g_string_truncate(referee->subject, 0);
    for (size_t pair = 0; pair < count; pair++) {
        const Name *names = referee->merges->names;
        size_t index = g_array_index(referee->disputed, size_t, referee->asked + pair);
        g_string_append_printf(referee->subject, "%s%zu. %s -> %s", pair ? "\n" : "", pair + 1,
                               names[index].label, names[referee->merges->items[index].into].label);
    }
    *question =
        (Question){.task = referee->task, .subject = referee->subject->str, .tag = (int64_t)referee->asked};
    referee->asked += count;
    return true;
}

static bool read_answer(const Answer *answer, size_t count, bool is_yes[PAIRS_PER_QUESTION])
{
    g_autoptr(json_object) reply = answer_json(answer->text);
    json_object *numbers = json_object_object_get(reply, "yes");
    if (!json_object_is_type(numbers, json_type_array))
        return false;
    for (size_t i = 0; i < json_object_array_length(numbers); i++) {
        int64_t number = json_object_get_int64(json_object_array_get_idx(numbers, i));
        if (number < 1 || number > (int64_t)count)
            return false;
        is_yes[number - 1] = true;
    }
    return true;
}

static bool is_usable(void *context, const Question *question, const Answer *answer)
{
    bool is_yes[PAIRS_PER_QUESTION];
    return read_answer(answer, pair_count(context, (size_t)question->tag), is_yes);
}

static bool take_answer(void *context, const Question *question, const Answer *answer,
                        GError **error G_GNUC_UNUSED)
{
    Referee *referee = context;
    size_t first = (size_t)question->tag;
    size_t count = pair_count(referee, first);
    bool is_yes[PAIRS_PER_QUESTION] = {0};
    if (answer->outcome != OUTCOME_ANSWERED || !read_answer(answer, count, is_yes))
        return true;
    for (size_t pair = 0; pair < count; pair++) {
        size_t index = g_array_index(referee->disputed, size_t, first + pair);
        referee->merges->items[index].verdict = is_yes[pair] ? VERDICT_SAME : VERDICT_WRONG;
    }
    referee->answered += count;
    progress_update(referee->progress, (double)referee->answered / referee->disputed->len,
                    "asking the model about %s merges", progress_count(referee->disputed->len).text);
    return true;
}

bool referee_merges(Merges *merges, StepRun *run, GError **error)
{
    const ConsolidateOptions *options = run->options;
    g_autoptr(GArray) disputed = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < merges->count; i++)
        if (merges->items[i].verdict != VERDICT_WRONG && merges->items[i].verdict != VERDICT_RESPELLED)
            g_array_append_val(disputed, i);
    if (!options->model || !disputed->len)
        return true;

    Task model = {.name = task_names[merges->kind], .schema = schema, .max_tokens = 256, .usual_tokens = 30};
    const Task *task = step_run_task(run, &model, error);
    if (!task)
        return false;
    g_autoptr(GString) subject = g_string_new(NULL);
    Referee referee = {merges, options->progress, task, disputed, subject, 0, 0};
    Interview interview = {
        .next = next_question, .usable = is_usable, .answered = take_answer, .context = &referee};
    if (!step_run_ask(run, &interview, error)) {
        if (!run->lacks_model)
            return false;
        progress_note(options->progress, "%s", (*error)->message);
        g_clear_error(error);
    }
    if (referee.answered < disputed->len)
        progress_note(options->progress,
                      "The model did not judge %s pairs of names, so the guards alone did.",
                      progress_count(disputed->len - referee.answered).text);
    return true;
}
