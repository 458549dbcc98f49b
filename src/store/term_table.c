#include "store/term_table.h"

enum { STRIDE = 32, FIRST_SLOT_COUNT = 4 * STRIDE };

static void free_slots(TermTable *table)
{
    table->slots = memory_resize(table->arena.limit, table->slots, table->slot_count * sizeof(TermSlot), 0);
    table->slot_count = 0;
}

static void resize_codes(TermTable *table, size_t capacity)
{
    table->codes = (const char **)memory_resize(table->arena.limit, (void *)table->codes,
                                                table->capacity * sizeof(char *), capacity * sizeof(char *));
    table->capacity = capacity;
}

void term_table_clear(TermTable *table)
{
    free_slots(table);
    resize_codes(table, 0);
    arena_clear(&table->arena);
    table->count = 0;
}

/* Slots are in the order of their hashes, so growing reads and writes them in sequence. */
static TermSlot *home_slot(const TermTable *table, uint32_t hash)
{
    return &table->slots[(uint64_t)hash * table->slot_count >> 32];
}

static TermSlot *next_slot(const TermTable *table, TermSlot *slot)
{
    return slot + 1 < table->slots + table->slot_count ? slot + 1 : table->slots;
}

static void grow(TermTable *table)
{
    TermTable old = *table;
    table->slot_count = MAX(2 * old.slot_count, FIRST_SLOT_COUNT);
    size_t bytes = table->slot_count * sizeof(TermSlot);
    table->slots = memset(memory_resize(table->arena.limit, NULL, 0, bytes), 0, bytes);
    for (size_t i = 0; i < old.slot_count; i++) {
        if (!old.slots[i].number)
            continue;
        TermSlot *slot = home_slot(table, old.slots[i].hash);
        while (slot->number)
            slot = next_slot(table, slot);
        *slot = old.slots[i];
    }
    free_slots(&old);
    resize_codes(table, table->slot_count / 4 * 3);
}

/* The first slot from `slot` on that has `hash` or is free. */
static TermSlot *candidate(const TermTable *table, TermSlot *slot, uint32_t hash)
{
    while (slot->number && slot->hash != hash)
        slot = next_slot(table, slot);
    return slot;
}

static uint32_t add_one(TermTable *table, const Term *term, uint32_t hash, TermSlot *slot)
{
    for (; (slot = candidate(table, slot, hash))->number; slot = next_slot(table, slot)) {
        Term known = term_table_get(table, slot->number - 1);
        if (term_same(&known, term))
            return slot->number - 1;
    }
    uint32_t length = (uint32_t)term_code_size(term);
    char *code = arena_bytes(&table->arena, sizeof length + length);
    term_encode(term, 0, mempcpy(code, &length, sizeof length));
    table->codes[table->count++] = code;
    *slot = (TermSlot){hash, (uint32_t)table->count};
    return slot->number - 1;
}

static void add_stride(TermTable *table, const Term *terms, size_t count, uint32_t *numbers)
{
    uint32_t hashes[STRIDE];
    TermSlot *slots[STRIDE];
    if (table->count + count > table->capacity)
        grow(table);
    for (size_t i = 0; i < count; i++) {
        hashes[i] = term_hash(&terms[i]);
        __builtin_prefetch(home_slot(table, hashes[i]));
    }
    for (size_t i = 0; i < count; i++) {
        slots[i] = candidate(table, home_slot(table, hashes[i]), hashes[i]);
        __builtin_prefetch((const void *)&table->codes[slots[i]->number - (slots[i]->number > 0)]);
    }
    for (size_t i = 0; i < count; i++)
        if (slots[i]->number) {
            __builtin_prefetch(table->codes[slots[i]->number - 1]);
            __builtin_prefetch(table->codes[slots[i]->number - 1] + MIN(terms[i].text.length + 4, 64));
        }
    for (size_t i = 0; i < count; i++)
        numbers[i] = add_one(table, &terms[i], hashes[i], slots[i]);
}

void term_table_add(TermTable *table, const Term *terms, size_t count, uint32_t *numbers)
{
    for (size_t done = 0; done < count; done += STRIDE)
        add_stride(table, terms + done, MIN(count - done, STRIDE), numbers + done);
}

void term_table_take_hashes(TermTable *table, RowList *hashes)
{
    row_list_reserve(hashes, table->count);
    for (size_t i = 0; i < table->slot_count; i++)
        if (table->slots[i].number)
            hashes->rows[hashes->count++] = (Row){{table->slots[i].hash, table->slots[i].number - 1}};
    free_slots(table);
}
