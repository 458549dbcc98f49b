/* Takes answers in their turn, has their new phrases classified in groups, and lets the named entities into
 * the frontier in the order in which they were first used. All calls belong inside a ledger transaction. */
#pragma once

#include "elicit/crawl/facts.h"
#include "elicit/crawl/frontier.h"

typedef struct Classifier Classifier;

/* It takes up the groups that an earlier run left unfinished. */
Classifier *classifier_open(Ledger *ledger, Frontier *frontier, GError **error);
void classifier_close(Classifier *classifier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Classifier, classifier_close)

/* `answer` is the ledger's entry that `facts` were read from. */
bool classifier_add_turn(Classifier *classifier, const Entity *entity, int64_t answer, const Facts *facts,
                         GError **error);

/* Puts up a phrase that the store has as a literal, and that `entity` used. */
bool classifier_add_phrase(Classifier *classifier, const Entity *entity, Text phrase, GError **error);

/* Puts the phrases whose classification failed up again. */
bool classifier_retry(Classifier *classifier, GError **error);

/* For when no turn is on its way: ends the group that is filling, unless an earlier group may yet bring
 * entities of its layer. */
bool classifier_flush(Classifier *classifier, bool *flushed, GError **error);

/* The lowest layer with a turn that may yet bring entities, or G_MAXINT. */
int classifier_lowest_layer(const Classifier *classifier);

/* The last turn of those whose phrases are all classified. */
int64_t classifier_settled(const Classifier *classifier);

/* Fills in the subject, layer and tag of the next question, if there is one. The subject lasts until the next
 * call. */
bool classifier_next(Classifier *classifier, Question *question, GError **error);

bool classifier_answered(Classifier *classifier, const Question *question, const Answer *answer,
                         GError **error);
