#include "sparql/engine/key_set.h"

enum { STRIDE = 64, FIRST_SLOT_BITS = 8, CACHED_SLOT_BITS = 15 };

static size_t slot_bytes(unsigned bits)
{
    return bits ? sizeof(KeySlot) << bits : 0;
}

void key_set_init(KeySet *set, size_t width, MemoryLimit *limit)
{
    *set = (KeySet){0};
    table_init(&set->keys, width, limit);
}

void key_set_clear(KeySet *set)
{
    set->slots = memory_resize(set->keys.limit, set->slots, slot_bytes(set->slot_bits), 0);
    set->slot_bits = 0;
    table_clear(&set->keys);
}

static size_t home_of(uint64_t tag, unsigned slot_bits)
{
    return (tag ^ tag >> 29) * 0x9E3779B97F4A7C15u >> (64 - slot_bits);
}

static void grow(KeySet *set)
{
    KeySet old = *set;
    set->slot_bits = old.slot_bits ? old.slot_bits + (old.slot_bits < 16 ? 2 : 1) : FIRST_SLOT_BITS;
    size_t bytes = slot_bytes(set->slot_bits);
    set->slots = memset(memory_resize(set->keys.limit, NULL, 0, bytes), 0, bytes);
    size_t mask = ((size_t)1 << set->slot_bits) - 1;
    for (size_t i = 0; i < slot_bytes(old.slot_bits) / sizeof(KeySlot); i++) {
        if (!old.slots[i].number)
            continue;
        size_t place = home_of(old.slots[i].tag, set->slot_bits);
        while (set->slots[place].number)
            place = (place + 1) & mask;
        set->slots[place] = old.slots[i];
    }
    memory_resize(set->keys.limit, old.slots, slot_bytes(old.slot_bits), 0);
}

G_ALWAYS_INLINE static inline void make_tags(const KeySet *set, size_t width, const TermId *const *columns,
                                             size_t start, size_t count, uint64_t *tags)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t tag = 0;
        for (size_t column = 0; column < width; column++)
            tag = (width > 2 ? tag * 0xD6E8FEB86659FD93u : tag << 32) + columns[column][start + i];
        tags[i] = tag;
    }
    for (size_t i = 0; set->slot_bits > CACHED_SLOT_BITS && i < count; i++)
        __builtin_prefetch(&set->slots[home_of(tags[i], set->slot_bits)]);
}

/* The slot that has the row, or the free one where it belongs. */
static inline KeySlot *find_slot(const KeySet *set, size_t width, const TermId *const *columns, size_t row,
                                 uint64_t tag)
{
    size_t mask = ((size_t)1 << set->slot_bits) - 1;
    for (size_t place = home_of(tag, set->slot_bits);; place = (place + 1) & mask) {
        KeySlot *slot = &set->slots[place];
        if (!slot->number)
            return slot;
        bool same = slot->tag == tag;
        for (size_t column = 0; same && width > 2 && column < width; column++)
            same = set->keys.columns[column][slot->number - 1] == columns[column][row];
        if (same)
            return slot;
    }
}

/* Inlined for each common width, so that the loops over columns disappear. */
G_ALWAYS_INLINE static inline void add_stride(KeySet *set, size_t width, const TermId *const *columns,
                                              size_t start, size_t count, uint32_t *restrict numbers)
{
    uint64_t tags[STRIDE];
    make_tags(set, width, columns, start, count, tags);
    KeySet local = *set;
    for (size_t i = 0; i < count; i++) {
        KeySlot *slot = find_slot(&local, width, columns, start + i, tags[i]);
        if (!slot->number) {
            for (size_t column = 0; column < width; column++)
                local.keys.columns[column][local.keys.count] = columns[column][start + i];
            *slot = (KeySlot){tags[i], (uint32_t)++local.keys.count};
        }
        numbers[i] = slot->number - 1;
    }
    set->keys.count = local.keys.count;
}

void key_set_add(KeySet *set, const TermId *const *columns, size_t count, uint32_t *numbers)
{
    for (size_t start = 0; start < count; start += STRIDE) {
        size_t length = MIN(count - start, STRIDE);
        /* While a set fits the cache, collisions cost more than free slots do. */
        size_t slots_per_key = set->slot_bits <= CACHED_SLOT_BITS ? 4 : 2;
        if (slots_per_key * (set->keys.count + length) * sizeof(KeySlot) > slot_bytes(set->slot_bits))
            grow(set);
        table_reserve(&set->keys, length);
        uint32_t unwanted[STRIDE];
        uint32_t *out = numbers ? numbers + start : unwanted;
        switch (set->keys.width) {
        case 1: add_stride(set, 1, columns, start, length, out); break;
        case 2: add_stride(set, 2, columns, start, length, out); break;
        default: add_stride(set, set->keys.width, columns, start, length, out);
        }
    }
}

void key_set_find(const KeySet *set, const TermId *const *columns, size_t count, uint32_t *numbers)
{
    for (size_t start = 0; start < count; start += STRIDE) {
        size_t length = MIN(count - start, STRIDE);
        uint64_t tags[STRIDE];
        make_tags(set, set->keys.width, columns, start, length, tags);
        for (size_t i = 0; i < length; i++)
            numbers[start + i] =
                set->slots ? find_slot(set, set->keys.width, columns, start + i, tags[i])->number - 1
                           : NO_KEY;
    }
}
