/* The breadth-first exploration itself: which question comes next, and what follows from an answer. */
#pragma once

#include "base/progress.h"
#include "elicit/crawl/classifier.h"
#include "elicit/crawl/plan.h"
#include "elicit/crawl/writer.h"

/* All borrowed. */
typedef struct {
    const Plan *plan;
    Ledger *ledger;
    Asker *asker;
    Frontier *frontier;
    Classifier *classifier;
    Writer *writer;
    Progress *progress;
} Expedition;

/* It asks for facts until the KB has asked about `max_entities`, and classifies their phrases. */
bool explore(const Expedition *expedition, int64_t max_entities, Stop *stop, GError **error);
