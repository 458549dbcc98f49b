/* Finds what matters in a model's raw answer. */
#pragma once

#include "llm/json_fields.h"

/* What follows the model's thinking, trimmed. It is empty if the thinking never ends. */
Text answer_without_thinking(Text answer);

/* The JSON object or array in an answer, which may come after thinking or prose, or in a code fence.
 * NULL if it is malformed or cut short. */
json_object *answer_json(Text answer);
