#include "elicit/crawl/facts.h"

#include "kb/vocabulary.h"
#include "llm/answer_text.h"

Facts *facts_new(void)
{
    Facts *facts = g_new0(Facts, 1);
    facts->items = g_array_new(false, false, sizeof(Fact));
    facts->scratch = g_string_new(NULL);
    return facts;
}

void facts_free(Facts *facts)
{
    if (!facts)
        return;
    g_array_unref(facts->items);
    arena_clear(&facts->arena);
    g_string_free(facts->scratch, true);
    g_free(facts);
}

static void clear(Facts *facts)
{
    g_array_set_size(facts->items, 0);
    arena_reset(&facts->arena);
}

static bool is_empty_list(Text answer)
{
    g_autoptr(json_object) root = answer_json(answer);
    json_object *list =
        json_object_is_type(root, json_type_object) ? json_object_object_get(root, "facts") : root;
    return json_object_is_type(list, json_type_array) && json_object_array_length(list) == 0;
}

bool facts_are_in(Facts *facts, const Answer *answer)
{
    clear(facts);
    size_t record_count = records_scan(answer_without_thinking(answer->text), facts->items, &facts->arena);
    if (answer->truncated)
        return facts->items->len > 0;
    return record_count > 0 || is_empty_list(answer->text);
}

static int fold(char byte)
{
    return byte == '_' ? ' ' : g_ascii_tolower(byte);
}

static bool is_same_name(Text a, Text b)
{
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (fold(a.data[i]) != fold(b.data[i]))
            return false;
    return true;
}

/* Small models copy the sample in a prompt, and larger ones may repeat it before they answer. */
static bool is_sample(const Fact *fact)
{
    return text_equal(fact->relation, TEXT("...")) ||
           (text_equal(fact->relation, TEXT("relation")) && text_equal(fact->object, TEXT("value")));
}

/* What the answer calls the subject: its label if it ever uses that, else the first name that it uses. */
static Text name_in_answer(const Fact *first, const Fact *end, Text label)
{
    Text name = {0};
    for (const Fact *fact = first; fact < end; fact++) {
        if (is_same_name(fact->subject, label))
            return label;
        if (!name.length && !is_sample(fact))
            name = fact->subject;
    }
    return name;
}

static Text clean(Facts *facts, Text text)
{
    return arena_copy(&facts->arena, label_clean(facts->scratch, text));
}

static Text clean_relation(Facts *facts, Text text)
{
    Text relation = clean(facts, text);
    bool names_class =
        is_same_name(relation, TEXT(INSTANCE_OF)) || is_same_name(relation, TEXT("instance of"));
    return names_class ? TEXT(INSTANCE_OF) : relation;
}

/* A triple about something else is left out: under this subject it would be false. */
static void add_answer(Facts *facts, Text label, Text answer)
{
    guint kept = facts->items->len;
    records_scan(answer_without_thinking(answer), facts->items, &facts->arena);
    if (kept == facts->items->len)
        return;
    Fact *items = &g_array_index(facts->items, Fact, 0);
    Text name = name_in_answer(items + kept, items + facts->items->len, label);
    for (guint i = kept; i < facts->items->len; i++) {
        if (items[i].subject.length && !is_same_name(items[i].subject, name))
            continue;
        Fact fact = {label, clean_relation(facts, items[i].relation), clean(facts, items[i].object)};
        if (fact.relation.length && fact.object.length && !is_sample(&fact))
            items[kept++] = fact;
    }
    g_array_set_size(facts->items, kept);
}

typedef struct {
    Facts *facts;
    Text label;
    int64_t number;
} Reading;

static bool add_attempt(void *context, const LedgerEntry *entry, GError **error G_GNUC_UNUSED)
{
    const Reading *reading = context;
    const Answer *answer = &entry->answer;
    bool stands = answer->number == reading->number && answer->outcome == OUTCOME_ANSWERED;
    if (stands || (answer->truncated && answer->number <= reading->number))
        add_answer(reading->facts, reading->label, answer->text);
    return true;
}

bool facts_read(Facts *facts, Ledger *ledger, const char *subject, int64_t number, GError **error)
{
    clear(facts);
    Reading reading = {facts, text_of(subject), number};
    return ledger_each_about(ledger, FACTS_TASK, subject, add_attempt, &reading, error);
}
