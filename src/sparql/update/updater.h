/* What the operations of an update share. */
#pragma once

#include "sparql/update.h"

typedef struct {
    Txn *txn;
    const UpdateOptions *options;
    UpdateCounts *counts;
} Updater;

/* INSERT and DELETE in all their forms. */
bool updater_modify(const Updater *updater, const Operation *operation, GError **error);

bool updater_load(const Updater *updater, const Operation *operation, GError **error);
