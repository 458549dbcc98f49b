/* Asks the model for a yes or no on each merge that is more than a change of spelling. */
#pragma once

#include "consolidate/merges.h"

/* A no cancels a merge and a yes ends its doubt. Without an answer, the guards' verdict stands. */
bool referee_merges(Merges *merges, StepRun *run, GError **error);
