#include "elicit/concepts/questions.h"

static const Form subconcept_form = CHOICE_FORM("concepts-subconcept", "yes", "no");

typedef struct {
    GString *subject, *descriptions, *lineage;
    const char *values[13];
} Wording;

static void wording_clear(Wording *wording)
{
    g_string_free(wording->subject, true);
    g_string_free(wording->descriptions, true);
    g_string_free(wording->lineage, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wording, wording_clear)

static Wording wording_of(Topic topic)
{
    GString *subject = g_string_new(topic.seed->name), *descriptions = g_string_new(NULL);
    const Concept *mentioned[] = {topic.category, topic.other};
    for (size_t i = 0; i < G_N_ELEMENTS(mentioned) && mentioned[i]; i++) {
        g_string_append_printf(subject, " | %s", mentioned[i]->name);
        if (mentioned[i]->description)
            g_string_append_printf(descriptions, "%s: %s.\n", mentioned[i]->name, mentioned[i]->description);
    }
    if (topic.detail)
        g_string_append_printf(subject, " | %s", topic.detail);
    GString *lineage = g_string_new(topic.seed->name);
    for (size_t i = G_N_ELEMENTS(mentioned); i-- > 0;)
        if (mentioned[i] && mentioned[i] != topic.seed)
            g_string_append_printf(lineage, " > %s", mentioned[i]->name);
    return (Wording){subject,
                     descriptions,
                     lineage,
                     {"seed", topic.seed->name, "concept", topic.category->name, "other",
                      (topic.other ? topic.other : topic.seed)->name, "extra", topic.extra ? topic.extra : "",
                      "descriptions", descriptions->str, "lineage", lineage->str}};
}

const Heard *topic_try(Errand *errand, const Form *form, Topic topic, unsigned sample)
{
    g_auto(Wording) wording = wording_of(topic);
    return errand_try(errand, form, wording.subject->str, wording.values, sample);
}

const char *topic_ask(Errand *errand, const Form *form, Topic topic)
{
    g_auto(Wording) wording = wording_of(topic);
    return errand_ask(errand, form, wording.subject->str, wording.values);
}

Choice topic_choose(Errand *errand, const Form *form, Topic topic)
{
    g_auto(Wording) wording = wording_of(topic);
    return errand_choose(errand, form, wording.subject->str, wording.values);
}

Choice ask_is_subconcept(Errand *errand, const Concept *seed, const Concept *sub, const Concept *super)
{
    return topic_choose(errand, &subconcept_form, (Topic){seed, sub, .other = super});
}

bool concept_spending(Ledger *ledger, const Concept *seed, Spending *spending, GError **error)
{
    g_autofree char *subject_start = g_strconcat(seed->name, " | ", NULL);
    return ledger_spending_on(ledger, "concepts-", subject_start, spending, error);
}
