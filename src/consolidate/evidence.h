/* What the facts themselves say about two relations. It goes by a sample of each. */
#pragma once

#include "store/store.h"

/* The shares of a relation's values that tell a time, and that have other digits. */
typedef struct {
    float times, amounts;
} ValueShares;

ValueShares evidence_of_values(Txn *txn, const Term *relation);

typedef enum {
    EVIDENCE_NONE,
    EVIDENCE_FOR,     /* subjects that have both give them the same values */
    EVIDENCE_AGAINST, /* they give them other values, or one relation runs opposite to the other */
} Evidence;

/* Its time grows with the facts of `rare` only. */
Evidence evidence_of_use(Txn *txn, const Term *rare, const Term *frequent);
