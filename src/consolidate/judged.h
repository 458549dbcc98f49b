/* The names that a step has judged and kept apart.
 *
 * Merges change the frequencies and facts that they were judged by, so judging the survivors again would
 * merge a little more each time, and pay the model again. Two names are therefore judged once. That is
 * reopened by new facts about one of them, by other settings, by a change that an earlier step makes, or by
 * undoing.
 */
#pragma once

#include "consolidate/merges.h"

/* Withdraws the merges between names that the last run kept apart. */
void judged_withdraw(const StepRun *run, Merges *merges);

/* Makes the run's own record, of the names that stay. */
void judged_record(StepRun *run, const Merges *merges);

/* The record of the last run of `step`; it may be empty. */
GBytes *judged_read(Txn *txn, Step step);

/* NULL empties it. */
bool judged_write(Txn *txn, Step step, GBytes *record, GError **error);

/* Empties the records of `first` and the steps after it. */
bool judged_forget(Txn *txn, Step first, GError **error);
