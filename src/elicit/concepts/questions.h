/* The questions about concepts. Each prompt can use {seed}, {concept}, {other} and {extra}, and also
 * {descriptions} of those concepts and their {lineage}: "seed > other > concept". */
#pragma once

#include "elicit/concepts/hierarchy.h"
#include "elicit/inquiry.h"

/* What one question is about. */
typedef struct {
    const Concept *seed, *category;
    const Concept *other; /* or NULL */
    const char *extra;    /* more text for the prompt, or NULL */
    const char *detail;   /* what stands for it in the subject, or NULL */
} Topic;

const Heard *topic_try(Errand *errand, const Form *form, Topic topic, unsigned sample);
const char *topic_ask(Errand *errand, const Form *form, Topic topic);
Choice topic_choose(Errand *errand, const Form *form, Topic topic);

/* What all questions about the hierarchy of `seed` have taken. */
bool concept_spending(Ledger *ledger, const Concept *seed, Spending *spending, GError **error);

/* The fourth question of verification, which insertion asks too. */
Choice ask_is_subconcept(Errand *errand, const Concept *seed, const Concept *sub, const Concept *super);
