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

bool explore(const Expedition *expedition, Stop *stop, GError **error);
