/* Algorithm 1 of the paper: each name joins the cluster of the most similar name that is more frequent, if
 * they are similar enough. The rarer the name, the less is enough. */
#pragma once

#include "consolidate/merges.h"

/* Would the facts of `old` stay true under `new`? */
typedef Verdict (*Guard)(void *context, const Name *old, const Name *new);

/* The names must be sorted. With options->paper, `guard` is not asked. */
bool cluster_names(Merges *merges, StepRun *run, Guard guard, void *context, GError **error);
