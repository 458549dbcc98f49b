/* A name as a short list of words, which the judges of consolidate/wording.h whittle down and compare. */
#pragma once

#include "consolidate/wording.h"
#include "consolidate/words.h"

/* Longer names are not taken apart. */
enum { PHRASE_MAX_WORDS = 16 };

typedef struct {
    GStrv all_words;
    const char *words[PHRASE_MAX_WORDS]; /* those that are left */
    size_t count;
    const char *link; /* the preposition that a relation ends in, "is" for a passive without one, or "" */
} Phrase;

void phrase_clear(Phrase *phrase);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Phrase, phrase_clear)

/* Reads two names without their articles, and judges them by what holds for all kinds of name. If that gives
 * VERDICT_DOUBTFUL, both have words, and it takes a closer look. */
Verdict phrases_read(Phrase *a, const char *old, Phrase *b, const char *new);

const char *phrase_last(const Phrase *phrase);
bool phrase_has(const Phrase *phrase, const char *word);
void phrase_remove(Phrase *phrase, size_t index);

/* Removes the words with any of `traits`, though never the only word. Gives whether there were any. */
bool phrase_drop(Phrase *phrase, unsigned traits);

/* Turns "date of birth" into "birth date": what follows the first inner `preposition`, or any if that is
 * NULL, moves to the front. */
void phrase_put_head_last(Phrase *phrase, const char *preposition);
