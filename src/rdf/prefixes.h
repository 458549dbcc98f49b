/* The prefixes that queries may use without declaring them, and that results are written with. */
#pragma once

#include "base/text.h"

#include <glib.h>

#define DEFAULT_BASE "https://gptkb.org/"
#define ENTITY_PATH "entity/"
#define PROPERTY_PATH "prop/"

typedef struct {
    Text name; /* without the colon */
    Text iri;
} Prefix;

enum {
    PREFIX_GPTKB,
    PREFIX_GPTKBP,
    PREFIX_RDF,
    PREFIX_RDFS,
    PREFIX_OWL,
    PREFIX_XSD,
    PREFIX_SKOS,
    PREFIX_COUNT
};

/* Each text is followed by a NUL. Threads may share it. */
typedef struct {
    Prefix items[PREFIX_COUNT];
} Prefixes;

/* `base` is a KB's own address, ending in a slash, or NULL for DEFAULT_BASE. */
Prefixes *prefixes_new(const char *base);
void prefixes_free(Prefixes *prefixes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prefixes, prefixes_free)

/* The prefix of that name, or NULL. */
const Prefix *prefixes_find(const Prefixes *prefixes, Text name);

/* The prefix with which Turtle and SPARQL can write `iri` without escapes, or NULL. The local name
 * is text_from(iri, prefix->iri.length). */
const Prefix *prefixes_shorten(const Prefixes *prefixes, Text iri);
