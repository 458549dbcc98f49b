#include "elicit/crawl/phrases.h"

#include "base/lines.h"
#include "kb/vocabulary.h"
#include "llm/answer_text.h"

char *phrases_numbered(const char *phrases)
{
    GString *message = g_string_new(NULL);
    Text lines = text_of(phrases), phrase;
    for (int number = 1; lines_next(&lines, &phrase); number++)
        g_string_append_printf(message, "%s%d. %.*s", number > 1 ? "\n" : "", number, TEXT_ARGS(phrase));
    return g_string_free(message, false);
}

static Judgement *find_by_text(GArray *judgements, json_object *value)
{
    if (!json_object_is_type(value, json_type_string))
        return NULL;
    g_autoptr(GString) buffer = g_string_new(NULL);
    Text phrase = label_clean(buffer, text_of(json_object_get_string(value)));
    for (guint i = 0; i < judgements->len; i++)
        if (text_equal(g_array_index(judgements, Judgement, i).phrase, phrase))
            return &g_array_index(judgements, Judgement, i);
    return NULL;
}

/* Where no schema is enforced, a model may give the phrase itself, or the number in quotes. */
static Judgement *find_by_number(GArray *judgements, json_object *value)
{
    guint64 number;
    if (value &&
        g_ascii_string_to_unsigned(json_object_get_string(value), 10, 1, judgements->len, &number, NULL))
        return &g_array_index(judgements, Judgement, number - 1);
    return find_by_text(judgements, value);
}

static void judge_by_numbers(GArray *judgements, json_object *list)
{
    size_t count = json_object_array_length(list);
    bool makes_sense = count == 0;
    for (size_t i = 0; i < count; i++) {
        Judgement *judgement = find_by_number(judgements, json_object_array_get_idx(list, i));
        if (judgement)
            judgement->verdict = VERDICT_NAMED;
        makes_sense |= judgement != NULL;
    }
    for (guint i = 0; makes_sense && i < judgements->len; i++)
        if (g_array_index(judgements, Judgement, i).verdict == VERDICT_PENDING)
            g_array_index(judgements, Judgement, i).verdict = VERDICT_LITERAL;
}

/* A phrase that comes back respelled is asked about again; once it is alone, any spelling means it. */
static void judge_by_phrases(GArray *judgements, json_object *list)
{
    size_t count = json_object_array_length(list);
    for (size_t i = 0; i < count; i++) {
        json_object *item = json_object_array_get_idx(list, i);
        json_object *is_named = json_object_object_get(item, "is_ne");
        Judgement *judgement = count == 1 && judgements->len == 1
                                   ? &g_array_index(judgements, Judgement, 0)
                                   : find_by_text(judgements, json_object_object_get(item, "phrase"));
        if (judgement && json_object_is_type(is_named, json_type_boolean))
            judgement->verdict = json_object_get_boolean(is_named) ? VERDICT_NAMED : VERDICT_LITERAL;
    }
}

/* The list under `key`, or the answer itself if that is a bare list. */
static json_object *list_in(json_object *root, const char *key)
{
    json_object *list =
        json_object_is_type(root, json_type_object) ? json_object_object_get(root, key) : root;
    return json_object_is_type(list, json_type_array) ? list : NULL;
}

GArray *phrases_judge(const char *phrases, Text answer)
{
    GArray *judgements = g_array_new(false, false, sizeof(Judgement));
    for (Text lines = text_of(phrases), phrase; lines_next(&lines, &phrase);)
        g_array_append_vals(judgements, &(Judgement){phrase, VERDICT_PENDING}, 1);
    g_autoptr(json_object) root = answer_json(answer);
    json_object *list;
    if ((list = list_in(root, "entities")))
        judge_by_numbers(judgements, list);
    if ((list = list_in(root, "phrases")))
        judge_by_phrases(judgements, list);
    return judgements;
}

bool phrases_are_judged(const char *phrases, Text answer)
{
    g_autoptr(GArray) judgements = phrases_judge(phrases, answer);
    for (guint i = 0; i < judgements->len; i++)
        if (g_array_index(judgements, Judgement, i).verdict != VERDICT_PENDING)
            return true;
    return false;
}

static bool gather_entry(void *verdicts, const LedgerEntry *entry, GError **error G_GNUC_UNUSED)
{
    if (entry->answer.outcome != OUTCOME_ANSWERED)
        return true;
    g_autoptr(GArray) judgements = phrases_judge(entry->question.subject, entry->answer.text);
    g_autoptr(GString) buffer = g_string_new(NULL);
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *judgement = &g_array_index(judgements, Judgement, i);
        if (judgement->verdict != VERDICT_PENDING)
            verdicts_set(verdicts, label_clean(buffer, judgement->phrase), judgement->verdict);
    }
    return true;
}

bool phrases_gather(const Recording *recording, Verdicts *verdicts, GError **error)
{
    return recording_each(recording, ENTITIES_TASK, gather_entry, verdicts, error);
}

char *phrases_compose_answer(const char *phrases, Verdicts *verdicts)
{
    g_autoptr(GString) numbers = g_string_new(NULL);
    Text lines = text_of(phrases), phrase;
    for (int number = 1; lines_next(&lines, &phrase); number++) {
        Verdict verdict = verdicts_get(verdicts, phrase);
        if (verdict == VERDICT_NONE)
            return NULL;
        if (verdict == VERDICT_NAMED)
            g_string_append_printf(numbers, "%s%d", numbers->len ? "," : "", number);
    }
    return g_strdup_printf("{\"entities\":[%s]}", numbers->str);
}
