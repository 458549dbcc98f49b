/* The question of which phrases are named entities. Its subject matter is the phrases, one a line. */
#pragma once

#include "elicit/crawl/verdicts.h"
#include "llm/recording.h"

#define ENTITIES_TASK "entities"

/* The message that numbers them. */
char *phrases_numbered(const char *phrases);

typedef struct {
    Text phrase;
    Verdict verdict; /* VERDICT_NAMED, VERDICT_LITERAL, or VERDICT_PENDING if the answer left it out */
} Judgement;

/* A Judgement for each of `phrases`, which it borrows, from an answer of either shape. It is VERDICT_PENDING
 * throughout if the answer makes no sense. */
GArray *phrases_judge(const char *phrases, Text answer);

/* Whether the answer judges any of them. */
bool phrases_are_judged(const char *phrases, Text answer);

/* Gathers the verdicts of a recording, however it grouped the phrases. */
bool phrases_gather(const Recording *recording, Verdicts *verdicts, GError **error);

/* The answer that `verdicts` amount to, or NULL if one is missing. */
char *phrases_compose_answer(const char *phrases, Verdicts *verdicts);
