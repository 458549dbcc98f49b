/* What models cost. */
#pragma once

#include "llm/question.h"

typedef struct {
    double input, output, cached; /* dollars a million tokens */
    bool is_known;
} Price;

/* From `given`, which is "INPUT,OUTPUT[,CACHED]"; else from the user's table at `path`; else from the
 * built-in one. Both may be NULL. */
bool price_find(const char *model, const char *given, const char *path, Price *price, GError **error);

double price_of(const Price *price, Tokens tokens);

/* Reads an amount such as "2.50" or "$2.50". */
bool price_parse_dollars(const char *text, double *dollars);

/* As price_find() takes it in `given`. */
char *price_format(const Price *price);
