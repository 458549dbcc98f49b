/* A position in a document, for messages. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Zeroed, it is the start. */
typedef struct {
    size_t lines_before, characters_before;
} Place;

/* The place after `text`, which starts at `place`. */
Place place_after(Place place, Text text);

/* Puts "NAME:LINE:COLUMN: " before the error's message, and gives false. */
bool place_error(Place place, const char *name, GError **error);
