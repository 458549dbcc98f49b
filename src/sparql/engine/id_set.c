#include "sparql/engine/id_set.h"

#include "store/kernels.h"

enum { PAGE_BITS = 19, PAGE_WORDS = (1 << PAGE_BITS) / 64, PAGE_COUNT = 1 << (32 - PAGE_BITS) };

struct IdSet {
    MemoryLimit *limit;
    uint64_t *pages[PAGE_COUNT];
};

IdSet *id_set_new(MemoryLimit *limit)
{
    IdSet *set = g_new0(IdSet, 1);
    set->limit = limit;
    return set;
}

void id_set_free(IdSet *set)
{
    for (size_t i = 0; set && i < PAGE_COUNT; i++)
        if (set->pages[i])
            memory_resize(set->limit, set->pages[i], PAGE_WORDS * sizeof(uint64_t), 0);
    g_free(set);
}

void id_set_add(IdSet *set, const TermId *ids, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t **page = &set->pages[ids[i] >> PAGE_BITS];
        if (!*page) {
            *page = g_new0(uint64_t, PAGE_WORDS);
            memory_count(set->limit, 0, PAGE_WORDS * sizeof(uint64_t));
        }
        (*page)[ids[i] / 64 % PAGE_WORDS] |= (uint64_t)1 << ids[i] % 64;
    }
}

void id_set_merge(IdSet *set, IdSet *other)
{
    for (size_t i = 0; i < PAGE_COUNT; i++) {
        if (!set->pages[i])
            set->pages[i] = g_steal_pointer(&other->pages[i]);
        for (size_t word = 0; other->pages[i] && word < PAGE_WORDS; word++)
            set->pages[i][word] |= other->pages[i][word];
    }
}

uint64_t id_set_count(const IdSet *set)
{
    uint64_t count = 0;
    for (size_t i = 0; i < PAGE_COUNT; i++)
        if (set->pages[i])
            count += kernels_fastest()->count_bits(set->pages[i], PAGE_WORDS);
    return count - (set->pages[0] ? set->pages[0][0] & 1 : 0);
}
