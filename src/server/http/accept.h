/* The Accept and Accept-Encoding headers of RFC 9110, section 12. */
#pragma once

#include <stdbool.h>

typedef struct {
    double quality; /* 0 for what is not accepted */
    bool named;     /* by itself, and not by a wildcard */
} Acceptance;

/* How much `header` wants a media type or a coding: the most specific item that covers it decides. */
Acceptance accept_match(const char *header, const char *offer);

/* At equal quality, a type that is named beats one that a wildcard stands for. */
bool acceptance_is_better(Acceptance a, Acceptance b);
