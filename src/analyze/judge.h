/* Has a model decide on checks. */
#pragma once

#include "analyze/check.h"
#include "llm/asker.h"

/* Sets the verdict of each check that needs no search, or has its snippets. `prompt_folder` may be NULL.
 * The arena `tasks` must outlive the Asker. */
bool judge_checks(Asker *asker, Study study, GArray *checks, const char *prompt_folder, Progress *progress,
                  Arena *tasks, GError **error);
