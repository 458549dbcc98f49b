/* The report on what one KB holds: the tables and figures of the GPTKB paper. */
#pragma once

#include "analyze/report.h"
#include "base/progress.h"
#include "store/store.h"

/* Zeroed options are the defaults. Each list is NULL or ends in NULL. */
typedef struct {
    const char *path;                /* of the KB, whose ledger gives the costs */
    GStrv classes;                   /* in which to rank relations; else the two largest */
    GStrv nationality, gender, year; /* the relations that say so; else their usual names */
    GStrv mirrors;                   /* more relations to check: "NAME" if symmetric, else "NAME,INVERSE" */
    size_t memory_limit;
    Progress *progress;
} ContentOptions;

Report *content_report(Txn *txn, const ContentOptions *options, GError **error);
