#include "analyze/judge.h"

#include "llm/answer_text.h"
#include "llm/prompt.h"

#define SCHEMA(verdict)                                                                                      \
    "{\"type\":\"object\",\"additionalProperties\":false,\"required\":[\"verdict\"],"                        \
    "\"properties\":{\"verdict\":{\"type\":\"string\"" verdict "}}}"

typedef struct {
    Study study;
    const Task *task;
    GArray *checks;
    Progress *progress;
    size_t next, answered;
    const char *turns[2];
} Judging;

static bool next_question(void *context, Question *question, G_GNUC_UNUSED GError **error)
{
    Judging *judging = context;
    while (judging->next < judging->checks->len) {
        size_t place = judging->next++;
        const Check *check = &g_array_index(judging->checks, Check, place);
        if (check->search && !json_field(check->question, "snippets"))
            continue;
        judging->turns[0] = json_format(check->question).data;
        *question = (Question){.task = judging->task,
                               .subject = check->claim,
                               .turns = judging->turns,
                               .layer = MAX(check->layer, 0),
                               .tag = (int64_t)place};
        break;
    }
    return true;
}

/* One of the study's verdicts, or NULL. For the best parent, the model names a candidate. */
static const char *read_verdict(const Judging *judging, const Check *check, const Answer *answer)
{
    const char *const *verdicts = study_kinds[judging->study].verdicts;
    g_autoptr(json_object) reply = answer_json(answer->text);
    const char *said = json_field_string(reply, "verdict");
    json_object *candidates = json_field(check->question, "candidates");
    for (size_t i = 0; said && i < json_length(candidates); i++)
        if (g_ascii_strcasecmp(said, json_object_get_string(json_item(candidates, i))) == 0)
            return verdicts[g_ascii_strcasecmp(said, check->parent) != 0];
    for (; said && !candidates && *verdicts; verdicts++)
        if (g_ascii_strcasecmp(said, *verdicts) == 0)
            return *verdicts;
    return NULL;
}

static bool is_usable(void *context, const Question *question, const Answer *answer)
{
    const Judging *judging = context;
    return read_verdict(judging, &g_array_index(judging->checks, Check, question->tag), answer) != NULL;
}

static bool take_answer(void *context, const Question *question, const Answer *answer,
                        G_GNUC_UNUSED GError **error)
{
    Judging *judging = context;
    Check *check = &g_array_index(judging->checks, Check, question->tag);
    if (answer->outcome == OUTCOME_ANSWERED)
        check->verdict = read_verdict(judging, check, answer);
    progress_update(judging->progress, (double)++judging->answered / judging->checks->len, "judging %s",
                    study_kinds[judging->study].name);
    return true;
}

static char *make_schema(Study study)
{
    g_autofree char *verdicts = g_strjoinv("\",\"", (GStrv)study_kinds[study].verdicts);
    return study == STUDY_PARENTS ? g_strdup(SCHEMA(""))
                                  : g_strdup_printf(SCHEMA(",\"enum\":[\"%s\"]"), verdicts);
}

bool judge_checks(Asker *asker, Study study, GArray *checks, const char *prompt_folder, Progress *progress,
                  Arena *tasks, GError **error)
{
    g_autofree char *name = g_strconcat("verify-", study_kinds[study].name, NULL);
    g_autofree char *instructions = prompt_load(prompt_folder, name, NULL, error);
    g_autofree char *schema = make_schema(study);
    if (!instructions)
        return false;
    Task *task = arena_new(tasks, Task, 1);
    *task = (Task){.name = arena_copy(tasks, text_of(name)).data,
                   .instructions = arena_copy(tasks, text_of(instructions)).data,
                   .schema = arena_copy(tasks, text_of(schema)).data,
                   .max_tokens = 256,
                   .usual_tokens = 10};
    Judging judging = {.study = study, .task = task, .checks = checks, .progress = progress};
    return asker_finish(
        asker,
        &(Interview){
            .next = next_question, .usable = is_usable, .answered = take_answer, .context = &judging},
        error);
}
