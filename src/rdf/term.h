/* RDF terms and quads, as views of text that something else owns. */
#pragma once

#include "base/arena.h"

#define RDF_NS "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
#define RDFS_NS "http://www.w3.org/2000/01/rdf-schema#"
#define XSD_NS "http://www.w3.org/2001/XMLSchema#"

typedef enum {
    TERM_NONE, /* unbound, the default graph, or a wildcard */
    TERM_BLANK,
    TERM_IRI,
    TERM_STRING, /* xsd:string, whether or not its source spelled that out */
    TERM_LANG_STRING,
    TERM_TYPED, /* any other datatype */
} TermKind;

typedef struct {
    TermKind kind;
    Text text;      /* the IRI, the blank node's label, or the lexical form: valid UTF-8 */
    Text qualifier; /* the language tag or the datatype IRI, without NUL; otherwise empty */
} Term;

typedef struct {
    Term subject, predicate, object, graph;
} Quad;

/* Takes one quad of a stream, borrowed for the call. False, with an error, stops the stream. */
typedef bool (*QuadSink)(void *context, const Quad *quad, GError **error);

static inline Term term_iri(Text iri)
{
    return (Term){.kind = TERM_IRI, .text = iri};
}

static inline Term term_blank(Text label)
{
    return (Term){.kind = TERM_BLANK, .text = label};
}

static inline Term term_string(Text text)
{
    return (Term){.kind = TERM_STRING, .text = text};
}

static inline Term term_lang_string(Text text, Text language)
{
    return (Term){TERM_LANG_STRING, text, language};
}

static inline Term term_typed(Text text, Text datatype)
{
    return text_equal(datatype, TEXT(XSD_NS "string")) ? term_string(text)
                                                       : (Term){TERM_TYPED, text, datatype};
}

static inline bool term_is_resource(const Term *term)
{
    return term->kind == TERM_IRI || term->kind == TERM_BLANK;
}

static inline bool term_is_literal(const Term *term)
{
    return term->kind >= TERM_STRING;
}

static inline bool term_equal(const Term *a, const Term *b)
{
    return a->kind == b->kind && text_equal(a->text, b->text) && text_equal(a->qualifier, b->qualifier);
}

static inline Term term_copy(Arena *arena, const Term *term)
{
    Text qualifier = term->qualifier.length ? arena_copy(arena, term->qualifier) : (Text){0};
    return (Term){term->kind, arena_copy(arena, term->text), qualifier};
}
