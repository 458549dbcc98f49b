/* A parsed query, in the algebra of SPARQL 1.1 section 18. It is immutable and lives in one arena.
 *
 * The parser settles all scoping, so that equal numbers mean the same variable everywhere:
 *  - a variable that a subquery does not project has a different number from any outside it, except that
 *    SELECT * shares all its names, as a plain group does;
 *  - blank nodes in patterns, aggregates, EXISTS results, and keys of GROUP BY and ORDER BY that are
 *    expressions, are hidden variables;
 *  - `*` is spelled out, IRIs are absolute, and {n,m} on a path is written with the other path kinds.
 */
#pragma once

#include "rdf/term.h"

#include <stdint.h>

/* An index into Query.variable_names. */
typedef uint32_t Variable;

typedef struct {
    size_t count;
    const Variable *items;
} Variables;

/* A place in a triple pattern: the constant `term`, or `variable` if the term is TERM_NONE. */
typedef struct {
    Term term;
    Variable variable;
} Slot;

static inline bool slot_is_variable(const Slot *slot)
{
    return slot->term.kind == TERM_NONE;
}

typedef struct {
    Slot subject, predicate, object;
} TriplePattern;

typedef struct Pattern Pattern;
typedef struct Expression Expression;
typedef struct Path Path;

/* A row of the tables in sparql/functions/. */
typedef struct Function Function;

typedef enum {
    EXPRESSION_CONSTANT, /* term */
    EXPRESSION_VARIABLE, /* variable */
    EXPRESSION_BOUND,    /* variable */
    EXPRESSION_EXISTS,   /* pattern; the engine puts the answer in `variable` before evaluating */
    EXPRESSION_NOT,      /* NOT EXISTS and NOT IN are written with it */
    EXPRESSION_AND,      /* two or more arguments */
    EXPRESSION_OR,       /* two or more arguments */
    EXPRESSION_EQUAL,
    EXPRESSION_NOT_EQUAL,
    EXPRESSION_LESS,
    EXPRESSION_LESS_OR_EQUAL,
    EXPRESSION_GREATER,
    EXPRESSION_GREATER_OR_EQUAL,
    EXPRESSION_IN,   /* the first argument is sought among the others */
    EXPRESSION_CALL, /* function: arithmetic, a built-in or a cast; NULL for an unknown IRI, which is in
                        `term` */
} ExpressionKind;

struct Expression {
    ExpressionKind kind;
    Term term;
    Variable variable;
    const Pattern *pattern;
    const Function *function;
    size_t argument_count;
    const Expression *const *arguments;
};

typedef enum {
    PATH_LINK,        /* iri */
    PATH_NEGATED,     /* one step forwards by any predicate but `parts`, which are links */
    PATH_INVERSE,     /* one part */
    PATH_SEQUENCE,    /* two or more parts */
    PATH_ALTERNATIVE, /* two or more parts */
    PATH_ZERO,        /* no step at all, as in {0} */
    PATH_ZERO_OR_ONE, /* this and the next two have one part */
    PATH_ZERO_OR_MORE,
    PATH_ONE_OR_MORE,
} PathKind;

struct Path {
    PathKind kind;
    Term iri;
    size_t part_count;
    const Path *const *parts;
};

typedef enum {
    AGGREGATE_COUNT,
    AGGREGATE_SUM,
    AGGREGATE_AVG,
    AGGREGATE_MIN,
    AGGREGATE_MAX,
    AGGREGATE_SAMPLE,
    AGGREGATE_GROUP_CONCAT,
} AggregateKind;

typedef struct {
    AggregateKind kind;
    bool distinct;
    const Expression *argument; /* NULL for COUNT(*) */
    Variables in_scope;         /* for COUNT(DISTINCT *): the variables that `*` stands for */
    Text separator;
    Variable result;
} Aggregate;

typedef struct {
    Variable variable;
    const Expression *expression;
} Assignment;

typedef struct {
    Variable variable;
    bool descending;
} OrderKey;

typedef enum {
    PATTERN_TRIPLES,   /* triples; with none, it has the one empty solution */
    PATTERN_PATH,      /* path */
    PATTERN_VALUES,    /* values */
    PATTERN_JOIN,      /* two or more children */
    PATTERN_UNION,     /* two or more children */
    PATTERN_LEFT_JOIN, /* two children, and a condition or NULL */
    PATTERN_MINUS,     /* two children */
    PATTERN_FILTER,    /* this and all below have one child; condition */
    PATTERN_EXTEND,    /* extend: consecutive BINDs, or one SELECT's expressions, in order */
    PATTERN_GRAPH,     /* graph */
    PATTERN_SERVICE,   /* service */
    PATTERN_GROUP,     /* group */
    PATTERN_SELECT,    /* select: the solution modifiers of a query or subquery */
} PatternKind;

#define NO_LIMIT UINT64_MAX

struct Pattern {
    PatternKind kind;
    size_t child_count;
    const Pattern *const *children;
    union {
        const Expression *condition;
        Slot graph;
        struct {
            size_t count;
            const TriplePattern *items;
        } triples;
        struct {
            Slot subject, object;
            const Path *path;
        } path;
        struct {
            Variables variables;
            size_t row_count;
            const Term *terms; /* row by row; TERM_NONE is UNDEF */
        } values;
        struct {
            size_t count;
            const Assignment *items;
        } extend;
        struct {
            Slot endpoint;
            bool silent;
            Variables variables; /* those in scope in the child, hidden ones left out */
            Text prologue;       /* BASE and PREFIX lines that `source` needs */
            Text source;         /* the child as written, braces included */
        } service;
        struct {
            Variables keys;
            bool implicit; /* no GROUP BY: there is one group, even of no solutions */
            size_t aggregate_count;
            const Aggregate *aggregates;
        } group;
        struct { /* applied in this order */
            size_t order_count;
            const OrderKey *order;
            Variables projection;
            bool distinct; /* REDUCED sets it too */
            uint64_t offset, limit;
        } select;
    };
};

/* FROM and FROM NAMED, or USING and USING NAMED, or their protocol parameters. */
typedef struct {
    bool given; /* if not: the store's default graph, and all its named graphs */
    size_t default_count, named_count;
    const Term *defaults, *named;
} Dataset;

typedef enum { QUERY_SELECT, QUERY_ASK, QUERY_CONSTRUCT, QUERY_DESCRIBE } QueryForm;

typedef struct {
    Arena arena;
    QueryForm form;
    Text base; /* for IRI() */
    Dataset dataset;
    size_t variable_count;
    const char *const *variable_names; /* without the "?"; NULL for a hidden variable */

    /* Always a PATTERN_SELECT. It projects the variables of the template for CONSTRUCT, those to
     * describe for DESCRIBE, and none for ASK. */
    const Pattern *root;

    size_t template_count;
    const TriplePattern *template; /* a TERM_BLANK in it is a new node for each solution */
    size_t described_count;
    const Term *described; /* the IRIs that DESCRIBE names outright */
} Query;
