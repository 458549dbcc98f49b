/* The words of a name, and what English says about them. A word that is not listed has no traits. */
#pragma once

#include "rdf/term.h"

#include <glib.h>

/* What is embedded of a name: "dateOfBirth" and "Date_of_birth" give "date of birth". */
char *words_spaced(Text name);

/* The same for a literal, or for the name that an IRI ends in. */
char *words_of_term(const Term *term);

/* The words of a text from words_spaced(), without punctuation. */
GStrv words_split(const char *spaced);

typedef enum {
    WORD_ARTICLE = 1 << 0,
    WORD_HAVE = 1 << 1,
    WORD_BE = 1 << 2,
    WORD_PREPOSITION = 1 << 3,
    WORD_NEGATION = 1 << 4,
    WORD_NUMERAL = 1 << 5,    /* in digits, Roman, spelled out, or Jr and Sr */
    WORD_PARTICIPLE = 1 << 6, /* or past tense */
    WORD_PRAISE = 1 << 7,     /* a famous king is a king */
    WORD_PRIVATIVE = 1 << 8,  /* a former king is not */
    WORD_CARRIER = 1 << 9,    /* it only ties a noun to the subject: includesRitual, materialUsed */
    WORD_ALIAS = 1 << 10,     /* of a relation between two names of one thing */
    WORD_FILLER = 1 << 11,    /* it claims nothing, so a name can gain it: associatedRegion */
    WORD_TIME_UNIT = 1 << 12,
    WORD_NAMESAKE = 1 << 13, /* it takes WORD_ALIAS back: namedAfter, knownFor */
    WORD_MUTUAL = 1 << 14,   /* an ally's ally is oneself */
    WORD_ADJECTIVE = 1 << 15,
    WORD_NOUN = 1 << 16,  /* though it ends like an adjective */
    WORD_LABEL = 1 << 17, /* it adds nothing to a noun: templeName */
    WORD_WHEREABOUTS = 1 << 18,
    WORD_AGE = 1 << 19,
    WORD_NATION = 1 << 20, /* an adjective for a people or a place */
} WordTrait;

/* Whether the word has any of `traits`. */
bool word_is(const char *word, unsigned traits);

/* Whether any word of a text from words_spaced() has. */
bool words_have(const char *spaced, unsigned traits);

/* Inflections and close synonyms aside. */
bool words_are_same(const char *a, const char *b);

/* Derivation aside too: "culture" and "cultural", or "created" and "creation". */
bool words_are_cognate(const char *a, const char *b);

/* Whether they are the same, or `narrow` is a kind of `wide`, as a wife is a spouse. */
bool word_implies(const char *narrow, const char *wide);

/* As "founder" is of "founded". */
bool word_is_agent_of(const char *noun, const char *verb);
