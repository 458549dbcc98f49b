/* Reads numbers and dates as people and models spell them. */
#pragma once

#include "base/text.h"

typedef enum {
    READING_TEXT,
    READING_INTEGER,
    READING_DECIMAL,
    READING_DATE,
    READING_MONTH, /* of a given year */
    READING_KIND_COUNT
} ReadingKind;

enum { READING_MAX_BYTES = 40 };

typedef struct {
    ReadingKind kind;
    /* 03/04/1990 may have its month first, and the marks in 1,500 and 1.500 go by country. */
    bool is_doubtful;
    char value[READING_MAX_BYTES]; /* in XSD's form; if doubtful, the British reading */
    char other[READING_MAX_BYTES]; /* the other reading of a doubtful date */
} Reading;

Reading read_value(Text text);

/* Whether it tells a time in any way, such as "c. 1750 BC" or "6th century". A bare year counts. */
bool tells_time(Text text);

/* Whether the name of a relation, from words_spaced(), says that its digits are not amounts. */
bool names_code(const char *words);
