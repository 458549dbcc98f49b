/* What the steps share while they make a plan. */
#pragma once

#include "consolidate/consolidate.h"
#include "kb/vocabulary.h"

typedef struct {
    const ConsolidateOptions *options;
    const char *path;
    Txn *snapshot; /* step_run_ask() ends it, since a model may take hours */
    Vocabulary *vocabulary;
    Embedder *embedder;
    Ledger *ledger;
    Asker *asker;
    Stop stop;
    GHashTable *tasks; /* by name; the asker needs them for all its life */
    size_t unanswered;
    StepPlan *plan;
    bool lacks_model;               /* it is optional, and could not be asked */
    GBytes *judged_before, *judged; /* see consolidate/judged.h */
    Arena arena;
} StepRun;

/* A relation, class or entity. */
typedef struct {
    Term iri;
    Term term;           /* as the facts write it: the IRI, or for a class perhaps a literal */
    GPtrArray *literals; /* of a class: each Term that writes it as a literal; or NULL */
    const char *label;
    const char *words;  /* from words_spaced() */
    uint64_t frequency; /* its facts */
} Name;

/* It takes the snapshot. */
StepRun *step_run_new(Store *store, const char *path, const ConsolidateOptions *options, GError **error);
void step_run_free(StepRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepRun, step_run_free)

/* Of the settings that merges go by, other than the language model. */
uint64_t step_run_digest(const StepRun *run);

/* As far as is known yet. */
bool step_run_has_model(const StepRun *run);

/* Fails if some read went wrong. */
bool step_run_end_snapshot(StepRun *run, GError **error);

/* Runs a SELECT on the snapshot. */
bool step_run_select(StepRun *run, const char *query, SolutionSink sink, void *context, GError **error);

/* Writes over `label` the label that an IRI or a literal stands for. */
Text name_label(const Vocabulary *vocabulary, const Term *term, GString *label);

/* The name that an IRI or a literal stands for. Its texts are in the run's arena. */
Name step_run_name(StepRun *run, const Term *term, uint64_t frequency);

/* Arrays of Name, the most frequent first. */
GArray *step_run_relations(StepRun *run, GError **error);
GArray *step_run_classes(StepRun *run, GError **error);
void names_sort(GArray *names);

/* A copy of `model` with the instructions of the prompt that has its name. */
const Task *step_run_task(StepRun *run, const Task *model, GError **error);

/* Puts a task's questions to the model. Stopping short is an ERROR_CANCELLED. */
bool step_run_ask(StepRun *run, const Interview *interview, GError **error);

/* The steps. */
bool plan_relations_step(StepRun *run, GError **error);
bool plan_classes_step(StepRun *run, GError **error);
bool plan_entities_step(StepRun *run, GError **error);
bool plan_taxonomy_step(StepRun *run, GError **error);
bool plan_literals_step(StepRun *run, GError **error);
bool plan_types_step(StepRun *run, GError **error);

/* A SPARQL expression for the IRI of the class in `variable`, which may be a literal. */
#define CLASS_IRI(variable)                                                                                  \
    "IF(isLiteral(" variable "), IRI(CONCAT(STR(gptkb:), ENCODE_FOR_URI(REPLACE(STR(" variable               \
    "), \" \", \"_\")))), " variable ")"
