/* Remembers counts that take long to make. While the store changes, one is made anew only when it is twenty
 * times as old as it took to make, so that a crawl keeps most of the processor. */
#pragma once

#include "store/store.h"

typedef struct Memos Memos;

Memos *memos_new(void);
void memos_free(Memos *memos);

/* Gives a new array, or a new reference. */
typedef GArray *MemoMaker(void *context);

/* A reference to what `make` gave for `key`, on this snapshot or an earlier one. It must not be changed.
 * Threads that want one key wait for each other. */
GArray *memo_get(Memos *memos, Txn *txn, const char *key, MemoMaker *make, void *context);
