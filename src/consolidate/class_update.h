/* Checks a model's update of one part of the taxonomy, and makes it. */
#pragma once

#include "consolidate/class_tree.h"

#include <json.h>

/* What the model was shown. */
typedef struct {
    ClassNode *node;
    GPtrArray *branches; /* children of the node */
    GPtrArray *classes;  /* to add; with none, the model is to think of some */
} UpdateScope;

/* `answer` is {"classes": [{"name": …, "parent": …}]}. It is sound if it gives each class to add one parent,
 * and all chains of parents end at the node or a branch. Branches that it leaves out stay. */
bool class_update_is_sound(const UpdateScope *scope, json_object *answer);

/* Applies a sound answer. Made-up classes are kept only if something ends up under them. */
void class_update_apply(const UpdateScope *scope, json_object *answer, ClassTree *tree);
