#include "elicit/concepts/listing.h"

#include "elicit/prose.h"
#include "llm/json_fields.h"

#include <math.h>

#define TEMPERATURE 2
#define TOP_P 0.99
#define LISTING "concepts-listing"
#define FIRST_TOKEN_FORM(title, settings)                                                                    \
    {                                                                                                        \
        .task = {.name = title, .parameters = settings, .max_tokens = 1, .may_be_cut = true},                \
        .prompt = LISTING                                                                                    \
    }

enum { NAMES_PER_DESCRIPTION = 20, MAX_TOKEN_BYTES = 32 };

static bool has_description(const char *text)
{
    return strchr(text, ':') != NULL;
}

static bool is_one_name(const char *text)
{
    g_autoptr(GPtrArray) names = prose_names(text);
    return names->len == 1 && prose_has_names(text);
}

static const Form existence_form = CHOICE_FORM("concepts-existence", "yes", "no");
/* Servers differ in whether logprobs show the temperature. At 1 they agree, and we apply it ourselves. */
static const Form logprobs_form =
    FIRST_TOKEN_FORM("concepts-logprobs", "{\"temperature\":1,\"top_logprobs\":20}");
static const Form sample_form = FIRST_TOKEN_FORM(
    "concepts-sample", "{\"temperature\":" G_STRINGIFY(TEMPERATURE) ",\"top_p\":" G_STRINGIFY(TOP_P) "}");
static const Form listing_form = LIST_FORM(LISTING, prose_is_list);
static const Form continuation_form = LIST_FORM("concepts-continuation", prose_is_list);
static const Form description_form = TEXT_FORM("concepts-description", has_description);
static const Form instance_form = CHOICE_FORM("concepts-instance", "subcategory", "instance");
static const Form part_form = CHOICE_FORM("concepts-part", "subcategory", "part");
static const Form domain_form = CHOICE_FORM("concepts-domain", "yes", "no");
static const Form renaming_form = TEXT_FORM("concepts-renaming", is_one_name);

/* A wrong "no" loses all that lies only below a concept, so it is put to two more questions. They want
 * opposite words, so that a model that likes to agree overturns nothing. */
typedef struct {
    Form questions[2];
} Appeal;

static const Appeal existence_appeal = {
    {CHOICE_FORM("concepts-kinds", "yes", "no"), CHOICE_FORM("concepts-narrowest", "no", "yes")}};
static const Appeal verification_appeal = {
    {CHOICE_FORM("concepts-kind-of", "yes", "no"), CHOICE_FORM("concepts-misfit", "no", "yes")}};

/* Without a usable answer, the "no" stands. */
static Choice reconsider(Errand *errand, const Appeal *appeal, Topic topic)
{
    for (size_t i = 0; i < G_N_ELEMENTS(appeal->questions); i++) {
        const Form *form = &appeal->questions[i];
        const Heard *heard = topic_try(errand, form, topic, 0);
        if (!heard)
            return CHOICE_UNKNOWN;
        if (heard->problem || prose_choice(heard->text, form->yes, form->no) != form->yes)
            return CHOICE_NO;
    }
    return CHOICE_YES;
}

typedef struct {
    char token[MAX_TOKEN_BYTES];
    double frequency; /* in LISTING_SAMPLES samples */
} Start;

static int by_frequency(const void *a, const void *b)
{
    double first = ((const Start *)a)->frequency, second = ((const Start *)b)->frequency;
    return (first < second) - (first > second);
}

static void count_start(GArray *starts, const char *token, double frequency)
{
    Start start = {.frequency = frequency};
    g_strlcpy(start.token, token, sizeof start.token);
    g_strstrip(start.token);
    for (guint i = 0; i < starts->len; i++) {
        if (g_str_equal(g_array_index(starts, Start, i).token, start.token)) {
            g_array_index(starts, Start, i).frequency += frequency;
            return;
        }
    }
    g_array_append_val(starts, start);
}

static double total_frequency(const GArray *starts)
{
    double total = 0;
    for (guint i = 0; i < starts->len; i++)
        total += g_array_index(starts, Start, i).frequency;
    return total;
}

/* What sampling would give on average. */
static void expect_starts(GArray *starts, const char *logprobs)
{
    g_autoptr(json_object) content = json_parse(text_of(logprobs));
    json_object *tokens = json_field(json_item(content, 0), "top_logprobs");
    for (size_t i = 0; i < json_length(tokens); i++) {
        const char *token = json_field_string(json_item(tokens, i), "token");
        json_object *logprob = json_field(json_item(tokens, i), "logprob");
        if (token && logprob)
            count_start(starts, token, exp(json_object_get_double(logprob) / TEMPERATURE));
    }
    g_array_sort(starts, by_frequency);
    double nucleus = TOP_P * total_frequency(starts), kept = 0;
    guint count = 0;
    while (count < starts->len && kept < nucleus)
        kept += g_array_index(starts, Start, count++).frequency;
    g_array_set_size(starts, count);
    for (guint i = 0; i < count; i++)
        g_array_index(starts, Start, i).frequency *= LISTING_SAMPLES / kept;
}

/* The first tokens of the listing, most frequent first; none if the server cannot show them. */
static GArray *find_starts(Errand *errand, Topic topic)
{
    GArray *starts = g_array_new(false, false, sizeof(Start));
    const Heard *probe = topic_try(errand, &logprobs_form, topic, 0);
    if (probe && probe->logprobs)
        expect_starts(starts, probe->logprobs);
    if (!probe || starts->len)
        return starts;
    if (probe->problem || !*probe->text || strpbrk(probe->text, ", \n")) {
        errand_notify(
            errand, "there are neither logprobs nor one-token samples, so each concept gets one plain list");
        return starts;
    }
    errand_notify(errand, "there are no logprobs, so each listing takes 100 one-token samples");
    for (unsigned i = 0; i < LISTING_SAMPLES; i++) {
        const Heard *sample = topic_try(errand, &sample_form, topic, i);
        if (sample && !sample->problem)
            count_start(starts, sample->text, 1);
    }
    g_array_sort(starts, by_frequency);
    return starts;
}

/* A number or a bullet would only give the same list again. */
static bool starts_word(const char *token)
{
    return g_utf8_validate(token, -1, NULL) && g_unichar_isalpha(g_utf8_get_char(token));
}

static void add_names(GPtrArray *names, GHashTable *keys, const char *list)
{
    g_autoptr(GPtrArray) listed = prose_names(list ? list : "");
    for (guint i = 0; i < listed->len; i++)
        if (g_hash_table_add(keys, prose_key(listed->pdata[i])))
            g_ptr_array_add(names, g_strdup(listed->pdata[i]));
}

static GPtrArray *list_names(Errand *errand, Topic topic, unsigned threshold)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) starts = find_starts(errand, topic);
    if (!errand_is_answered(errand))
        return names;
    for (guint i = 0; i < starts->len; i++) {
        const Start *start = &g_array_index(starts, Start, i);
        if (start->frequency < threshold || !starts_word(start->token))
            continue;
        Topic continued = topic;
        continued.extra = continued.detail = start->token;
        const Heard *list = topic_try(errand, &continuation_form, continued, 0);
        add_names(names, keys, list && !list->problem ? list->text : NULL);
    }
    if (errand_is_answered(errand) && !names->len)
        add_names(names, keys, topic_ask(errand, &listing_form, topic));
    return names;
}

static const char *find_description(const GArray *lines, const char *name)
{
    for (guint i = 0; i < lines->len; i++) {
        const ProseLine *line = &g_array_index(lines, ProseLine, i);
        if (line->text && *line->text && prose_is_same(line->name, name))
            return line->text;
    }
    return NULL;
}

static void describe(Errand *errand, Topic topic, char **names, guint count, GPtrArray *concepts)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", names[i]);
    topic.extra = topic.detail = list->str;
    const char *text = topic_ask(errand, &description_form, topic);
    g_autoptr(GArray) lines = prose_lines(text ? text : "");
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(concepts, concept_new(names[i], find_description(lines, names[i])));
}

GPtrArray *list_subconcepts(Errand *errand, const Hierarchy *hierarchy, const Concept *category,
                            bool may_appeal)
{
    const Topic bare = {hierarchy->seed, .category = category};
    const Topic topic = {hierarchy->seed, category,
                         .other = category->origin == hierarchy->seed ? NULL : category->origin};
    Choice exists = topic_choose(errand, &existence_form, topic);
    if (exists == CHOICE_NO && may_appeal)
        exists = reconsider(errand, &existence_appeal, bare);
    if (exists != CHOICE_YES)
        return exists == CHOICE_NO ? g_ptr_array_new() : NULL;
    g_autoptr(GPtrArray) names = list_names(errand, topic, hierarchy->threshold);
    if (!errand_is_answered(errand))
        return NULL;
    g_autoptr(GPtrArray) concepts = g_ptr_array_new_with_free_func((GDestroyNotify)concept_free);
    for (guint i = 0; i < names->len; i += NAMES_PER_DESCRIPTION)
        describe(errand, bare, (char **)names->pdata + i, MIN(NAMES_PER_DESCRIPTION, names->len - i),
                 concepts);
    if (!errand_is_answered(errand))
        return NULL;
    g_ptr_array_set_free_func(concepts, NULL);
    return g_steal_pointer(&concepts);
}

/* Questions 1 and 2. */
static Choice check_kind(Errand *errand, Topic topic)
{
    Choice is_no_instance = topic_choose(errand, &instance_form, topic);
    return is_no_instance == CHOICE_YES ? topic_choose(errand, &part_form, topic) : is_no_instance;
}

/* Questions 3 and 4. */
static Choice check_place(Errand *errand, Topic topic, const Concept *parent)
{
    Choice is_in_domain = topic_choose(errand, &domain_form, topic);
    return is_in_domain == CHOICE_YES ? ask_is_subconcept(errand, topic.seed, topic.category, parent)
                                      : is_in_domain;
}

static Choice try_better_name(Errand *errand, const Concept *seed, Concept *candidate, const Concept *parent)
{
    const Topic about = {seed, parent, .extra = candidate->description, .detail = candidate->name};
    const char *text = topic_ask(errand, &renaming_form, about);
    if (!text)
        return CHOICE_UNKNOWN;
    g_autoptr(GPtrArray) names = prose_names(text);
    const Concept renamed = {.name = names->pdata[0], .description = candidate->description};
    const Topic topic = {seed, .category = &renamed};
    Choice verdict = prose_is_same(renamed.name, candidate->name) ? CHOICE_NO : check_kind(errand, topic);
    if (verdict == CHOICE_YES)
        verdict = check_place(errand, topic, parent);
    if (verdict == CHOICE_YES) {
        g_free(candidate->name);
        candidate->name = g_strdup(renamed.name);
    }
    return verdict;
}

static Choice check_or_rename(Errand *errand, const Concept *seed, Concept *candidate, const Concept *parent)
{
    const Topic topic = {seed, .category = candidate};
    Choice verdict = check_kind(errand, topic);
    if (verdict != CHOICE_YES)
        return verdict;
    verdict = check_place(errand, topic, parent);
    return verdict == CHOICE_NO && candidate->description ? try_better_name(errand, seed, candidate, parent)
                                                          : verdict;
}

Choice verify_subconcept(Errand *errand, const Concept *seed, Concept *candidate, const Concept *parent,
                         bool may_appeal)
{
    Choice verdict = check_or_rename(errand, seed, candidate, parent);
    if (verdict == CHOICE_NO && may_appeal)
        return reconsider(errand, &verification_appeal, (Topic){seed, candidate, .other = parent});
    return verdict;
}
