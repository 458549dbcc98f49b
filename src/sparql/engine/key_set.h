/* Numbers distinct rows of ids from 0, in the order in which they first come. */
#pragma once

#include "sparql/engine/table.h"

typedef struct __attribute__((packed)) {
    uint64_t tag;    /* the ids themselves if there are at most two, or else a hash */
    uint32_t number; /* plus one; 0 in a free slot */
} KeySlot;

typedef struct {
    Table keys;
    KeySlot *slots;
    unsigned slot_bits;
} KeySet;

#define NO_KEY UINT32_MAX

/* A zeroed set can be cleared too. */
void key_set_init(KeySet *set, size_t width, MemoryLimit *limit);
void key_set_clear(KeySet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KeySet, key_set_clear)

/* Gives the number of each row of `columns`, unless `numbers` is NULL. */
void key_set_add(KeySet *set, const TermId *const *columns, size_t count, uint32_t *numbers);

/* The same, but NO_KEY for a row that is not in the set. Threads may do this at once. */
void key_set_find(const KeySet *set, const TermId *const *columns, size_t count, uint32_t *numbers);
