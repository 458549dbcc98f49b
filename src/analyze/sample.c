/* Draws what a study checks, in one pass with a reservoir for each layer, and puts it into words. */
#include "analyze/check.h"

#include "analyze/subjects.h"

enum { MAX_OTHER_PARENTS = 30 };

typedef struct {
    int layer;
    uint64_t population;
    GArray *reservoir; /* of Row, in random order */
} Stratum;

typedef struct {
    Analysis *analysis;
    Study study;
    const SampleOptions *options;
    GRand *random;
    GArray *strata; /* by layer */
} Sampler;

static void stratum_clear(void *stratum)
{
    g_array_unref(((Stratum *)stratum)->reservoir);
}

static Stratum *find_stratum(Sampler *sampler, int layer)
{
    guint at = 0;
    while (at < sampler->strata->len && g_array_index(sampler->strata, Stratum, at).layer < layer)
        at++;
    if (at == sampler->strata->len || g_array_index(sampler->strata, Stratum, at).layer != layer) {
        Stratum stratum = {.layer = layer, .reservoir = g_array_new(false, true, sizeof(Row))};
        g_array_insert_val(sampler->strata, at, stratum);
    }
    return &g_array_index(sampler->strata, Stratum, at);
}

/* It shuffles as it fills, so that any start of the reservoir is a fair sample too. */
static void offer(Sampler *sampler, Stratum *stratum, Row row)
{
    size_t place = (size_t)(g_rand_double(sampler->random) * (double)++stratum->population);
    GArray *reservoir = stratum->reservoir;
    if (reservoir->len < sampler->options->size) {
        g_array_set_size(reservoir, reservoir->len + 1);
        g_array_index(reservoir, Row, reservoir->len - 1) = g_array_index(reservoir, Row, place);
    }
    if (place < reservoir->len)
        g_array_index(reservoir, Row, place) = row;
}

static void offer_subject(void *context, const Subject *subject)
{
    Sampler *sampler = context;
    if (!subject->fact_count || subject->layer > sampler->options->max_depth)
        return;
    Stratum *stratum = find_stratum(sampler, subject->layer);
    if (sampler->study != STUDY_TRIPLES)
        offer(sampler, stratum, (Row){{subject->id}});
    for (size_t i = 0; sampler->study == STUDY_TRIPLES && i < subject->fact_count; i++)
        offer(sampler, stratum, subject->facts[i]);
}

static const Term subclass_of = {.kind = TERM_IRI, .text = TEXT_INIT(RDFS_NS "subClassOf")};

/* The labels of the classes that share a parent with `class`. */
static GPtrArray *siblings_of(Analysis *analysis, const Term *class, const Term *child)
{
    GPtrArray *labels = g_ptr_array_new();
    Quad below = {.predicate = subclass_of, .object = analysis_object(analysis, class, &subclass_of)};
    if (below.object.kind == TERM_NONE)
        return labels;
    g_autoptr(Matches) matches = txn_match(analysis->txn, &below, MATCH_ONE_GRAPH);
    for (const Quad *quad; labels->len < MAX_OTHER_PARENTS && (quad = matches_next(matches));)
        if (!term_equal(&quad->subject, class) && !term_equal(&quad->subject, child))
            g_ptr_array_add(labels, (char *)analysis_stored_label(analysis, &quad->subject));
    return labels;
}

/* A parent without siblings has no rival, and is not judged for being the best. */
static void offer_edges(Sampler *sampler)
{
    Txn *txn = sampler->analysis->txn;
    g_autoptr(Matches) matches = txn_match(txn, &(Quad){.predicate = subclass_of}, MATCH_ONE_GRAPH);
    for (const Quad *edge; (edge = matches_next(matches));) {
        g_autoptr(GPtrArray) rivals = sampler->study == STUDY_PARENTS
                                          ? siblings_of(sampler->analysis, &edge->object, &edge->subject)
                                          : NULL;
        if (!rivals || rivals->len)
            offer(sampler, find_stratum(sampler, NO_LAYER),
                  (Row){{txn_id(txn, &edge->subject), txn_id(txn, &edge->predicate),
                         txn_id(txn, &edge->object)}});
    }
}

/* ---- Wording ---- */

static const char *join_words(Analysis *analysis, const char *first, const char *between, const char *second)
{
    g_autofree char *text = g_strconcat(first, between, second, NULL);
    return arena_copy(&analysis->arena, text_of(text)).data;
}

static void word_triple(Analysis *analysis, Check *check, const char *subject)
{
    const char *relation = analysis_label(analysis, &check->about.predicate);
    const char *object = analysis_stored_label(analysis, &check->about.object);
    json_set_string(check->question, "subject", subject);
    json_set_string(check->question, "relation", relation);
    json_set_string(check->question, "object", object);
    check->claim = join_words(analysis, join_words(analysis, subject, " | ", relation), " | ", object);
    check->search = join_words(analysis, subject, " ", object);
}

static int by_text(const void *a, const void *b)
{
    return g_ascii_strcasecmp(*(char *const *)a, *(char *const *)b);
}

static void word_edge(Analysis *analysis, Study study, Check *check, const char *class)
{
    const char *parent = analysis_stored_label(analysis, &check->about.object);
    check->claim = join_words(analysis, class, " | ", parent);
    check->parent = parent;
    json_set_string(check->question, "class", class);
    if (study == STUDY_EDGES) {
        json_set_string(check->question, "superclass", parent);
        return;
    }
    /* In the order of the alphabet, so that its place does not give the parent away. */
    g_autoptr(GPtrArray) labels = siblings_of(analysis, &check->about.object, &check->about.subject);
    g_ptr_array_add(labels, (char *)parent);
    g_ptr_array_sort(labels, by_text);
    json_object *candidates = json_set(check->question, "candidates", json_object_new_array());
    for (guint i = 0; i < labels->len; i++)
        json_object_array_add(candidates, json_object_new_string(labels->pdata[i]));
}

static Term lasting_term(Analysis *analysis, TermId id)
{
    Term term = analysis_term(analysis, id);
    return term.kind == TERM_NONE ? term : term_copy(&analysis->arena, &term);
}

static Check make_check(Analysis *analysis, Study study, const Stratum *stratum, Row row)
{
    Check check = {
        .about = {.subject = lasting_term(analysis, row.at[0]),
                  .predicate = lasting_term(analysis, row.at[1]),
                  .object = lasting_term(analysis, row.at[2])},
        .layer = stratum->layer,
        .population = stratum->population,
        .question = json_object_new_object(),
    };
    const char *subject = analysis_stored_label(analysis, &check.about.subject);
    if (study >= STUDY_EDGES) {
        word_edge(analysis, study, &check, subject);
        return check;
    }
    check.class = analysis_object(analysis, &check.about.subject, &analysis->vocabulary->instance_of);
    if (study == STUDY_TRIPLES)
        word_triple(analysis, &check, subject);
    else
        json_set_string(check.question, "entity", check.claim = check.search = subject);
    return check;
}

static void check_clear(void *check)
{
    json_object_put(((Check *)check)->question);
}

/* One from each layer in turn, so that a service that fails midway leaves no layer out. */
static GArray *take_in_turns(const Sampler *sampler)
{
    GArray *checks = g_array_new(false, false, sizeof(Check));
    g_array_set_clear_func(checks, check_clear);
    size_t size = sampler->options->size;
    for (size_t turn = 0; turn < size; turn++) {
        for (guint i = 0; i < sampler->strata->len && checks->len < size; i++) {
            const Stratum *stratum = &g_array_index(sampler->strata, Stratum, i);
            if (turn >= stratum->reservoir->len)
                continue;
            Check check = make_check(sampler->analysis, sampler->study, stratum,
                                     g_array_index(stratum->reservoir, Row, turn));
            g_array_append_val(checks, check);
        }
    }
    return checks;
}

GArray *sample_draw(Analysis *analysis, Study study, const SampleOptions *options)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(options->seed);
    g_autoptr(GArray) strata = g_array_new(false, false, sizeof(Stratum));
    g_array_set_clear_func(strata, stratum_clear);
    Sampler sampler = {analysis, study, options, random, strata};
    if (study >= STUDY_EDGES)
        offer_edges(&sampler);
    else
        subjects_each(analysis, offer_subject, &sampler);
    if (strata->len > options->size && !analysis->error)
        g_set_error(&analysis->error, GPTKB_ERROR, ERROR_USAGE,
                    "--sample must be at least %u, to draw from every layer", strata->len);
    return take_in_turns(&sampler);
}
