#include "analyze/runs.h"

#include "analyze/subjects.h"
#include "consolidate/step_run.h"

const char *const set_names[SET_COUNT] = {"entities", "relations", "classes", "triples"};

Runs *runs_new(size_t count)
{
    Runs *runs = g_new0(Runs, 1);
    runs->labels = g_ptr_array_new();
    runs->by_key = g_hash_table_new(g_str_hash, g_str_equal);
    for (SetKind set = 0; set < SET_COUNT; set++)
        runs->sets[set] = overlap_new(count);
    return runs;
}

void runs_free(Runs *runs)
{
    if (!runs)
        return;
    g_ptr_array_unref(runs->labels);
    g_hash_table_unref(runs->by_key);
    for (SetKind set = 0; set < SET_COUNT; set++)
        overlap_clear(&runs->sets[set]);
    arena_clear(&runs->arena);
    g_free(runs);
}

const char *comparison_key(const Vocabulary *vocabulary, const Term *term, GString *key)
{
    name_label(vocabulary, term, key);
    return g_strdelimit(key->str, "_", ' ');
}

typedef struct {
    Runs *runs;
    uint16_t run;
    Analysis *analysis;
    TermId instance_of;
    GHashTable *by_id; /* of Label */
    GString *key;
    Arena scratch;
} Reader;

static Label *intern(Runs *runs, const char *key)
{
    Label *label = g_hash_table_lookup(runs->by_key, key);
    if (label)
        return label;
    label = arena_new(&runs->arena, Label, 1);
    *label = (Label){
        .key = arena_copy(&runs->arena, text_of(key)).data, .layer = NO_LAYER, .number = runs->labels->len};
    g_ptr_array_add(runs->labels, label);
    g_hash_table_insert(runs->by_key, (char *)label->key, label);
    return label;
}

static Label *label_of(Reader *reader, TermId id)
{
    Label *label = g_hash_table_lookup(reader->by_id, GUINT_TO_POINTER(id));
    if (label)
        return label;
    Term term;
    arena_reset(&reader->scratch);
    txn_terms(reader->analysis->txn, &id, 1, &reader->scratch, &term);
    label = intern(reader->runs, comparison_key(reader->analysis->vocabulary, &term, reader->key));
    if (term_is_literal(&term) && label->literal.kind == TERM_NONE) {
        bool is_plain_key = term.kind == TERM_STRING && text_equal(term.text, text_of(label->key));
        label->literal =
            is_plain_key ? term_string(text_of(label->key)) : term_copy(&reader->runs->arena, &term);
    }
    /* Only a name with an underscore can differ from its label. */
    if (term.kind == TERM_IRI && !label->spelling && strchr(label->key, ' ')) {
        const char *stored = analysis_stored_label(reader->analysis, &term);
        g_strdelimit(g_string_assign(reader->key, stored)->str, "_", ' ');
        if (strchr(stored, '_') && g_str_equal(reader->key->str, label->key))
            label->spelling = arena_copy(&reader->runs->arena, text_of(stored)).data;
    }
    g_hash_table_insert(reader->by_id, GUINT_TO_POINTER(id), label);
    return label;
}

static void add_to_set(Reader *reader, SetKind set, Label *label)
{
    if (label->last_run[set] != reader->run + 1)
        overlap_add(&reader->runs->sets[set], (Sighting){.key = {label->number}, .run = reader->run});
    label->last_run[set] = reader->run + 1;
}

/* A model sometimes gives facts about a phrase that it does not call a named entity. */
static bool is_mere_phrase(Reader *reader, const Label *label)
{
    Quad mention = {.object = term_string(text_of(label->key))};
    g_autoptr(Matches) matches = txn_match(reader->analysis->txn, &mention, MATCH_ONE_GRAPH);
    for (const Quad *quad; (quad = matches_next(matches));)
        if (vocabulary_is_fact(reader->analysis->vocabulary, &quad->predicate))
            return true;
    return false;
}

static void read_subject(void *context, const Subject *subject)
{
    Reader *reader = context;
    Label *entity = label_of(reader, subject->id);
    if (subject->layer == 0 || !is_mere_phrase(reader, entity))
        add_to_set(reader, SET_ENTITIES, entity);
    if (entity->layer == NO_LAYER || (subject->layer != NO_LAYER && subject->layer < entity->layer))
        entity->layer = subject->layer;
    for (const Row *fact = subject->facts; fact < subject->facts + subject->fact_count; fact++) {
        Label *relation = label_of(reader, fact->at[PLACE_PREDICATE]);
        Label *object = label_of(reader, fact->at[PLACE_OBJECT]);
        bool is_iri = fact->at[PLACE_OBJECT] < FIRST_LITERAL_ID;
        add_to_set(reader, SET_RELATIONS, relation);
        if (fact->at[PLACE_PREDICATE] == reader->instance_of)
            add_to_set(reader, SET_CLASSES, object);
        else if (is_iri)
            add_to_set(reader, SET_ENTITIES, object);
        overlap_add(&reader->runs->sets[SET_TRIPLES],
                    (Sighting){{entity->number, relation->number, object->number}, reader->run, is_iri});
    }
}

void runs_read(Runs *runs, size_t run, Analysis *analysis)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    Reader reader = {
        runs,  (uint16_t)run, analysis, txn_id(analysis->txn, &analysis->vocabulary->instance_of),
        by_id, key,           {0}};
    subjects_each(analysis, read_subject, &reader);
    arena_clear(&reader.scratch);
}
