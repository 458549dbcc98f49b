/* The paper's two ways to ask for subtypes, parts and materials, and its filter for a list of nouns. */
#pragma once

#include "elicit/inquiry.h"
#include "elicit/objects/object.h"

/* Adds the most specific kinds of `item` to `objects`. They count only if the errand has its answers. */
typedef void (*ObjectMethod)(Errand *errand, const char *item, GPtrArray *objects);

void ask_few_shot(Errand *errand, const char *item, GPtrArray *objects);
void ask_zero_shot(Errand *errand, const char *item, GPtrArray *objects);

/* Adds to `objects` those of each item that is done before the inquiry stops, item by item. */
bool objects_mine(Inquiry *inquiry, ObjectMethod method, GPtrArray *items, GPtrArray *objects,
                  GError **error);

/* Leaves in `nouns` those that pass all four questions. */
bool objects_filter(Inquiry *inquiry, GPtrArray *nouns, GError **error);
