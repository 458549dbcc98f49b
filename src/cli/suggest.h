/* Finds what a mistyped word was meant to be. */
#pragma once

#include <stddef.h>

/* Set `typed`, and offer each known word. */
typedef struct {
    const char *typed;
    const char *best; /* the closest word so far, or NULL if none is close */
    size_t distance;
} Suggestion;

/* It borrows `known`. */
void suggestion_offer(Suggestion *suggestion, const char *known);
