/* What an import has learned about each label. It is kept in temporary files, so the heap does not grow. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef enum {
    NAME_SUBJECT = 1 << 0,  /* it is the subject of a row */
    NAME_ENTITY = 1 << 1,   /* a file says that it is a named entity */
    NAME_LITERAL = 1 << 2,  /* a file says that it is not */
    NAME_LISTED = 1 << 3,   /* names_each_listed() will visit it */
    NAME_LABELLED = 1 << 4, /* it has been given an rdfs:label */
    NAME_PLACED = 1 << 5,   /* it has been given a crawl position */
} NameFlag;

typedef struct Names Names;

/* It borrows `folder`. */
Names *names_new(const char *folder, GError **error);
void names_free(Names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)

/* The label's flags; none if it is unknown. */
unsigned names_get(const Names *names, Text label);

/* Sets `flags` in addition to those that the label has. */
bool names_mark(Names *names, Text label, unsigned flags, GError **error);

/* Visits each NAME_LISTED label once. No label may be listed meanwhile or afterwards. */
bool names_each_listed(Names *names, bool (*visit)(void *context, Text label, GError **error), void *context,
                       GError **error);
