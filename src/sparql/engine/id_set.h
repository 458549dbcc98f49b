/* A set of ids as a bitmap, in pages that are made when first needed. Ids are dense, so for a large set this
 * is both smaller and faster than hashing. */
#pragma once

#include "base/memory.h"
#include "store/ids.h"

typedef struct IdSet IdSet;

IdSet *id_set_new(MemoryLimit *limit);
void id_set_free(IdSet *set);

void id_set_add(IdSet *set, const TermId *ids, size_t count);

/* May take pages from `other`. */
void id_set_merge(IdSet *set, IdSet *other);

/* NO_ID does not count. */
uint64_t id_set_count(const IdSet *set);
