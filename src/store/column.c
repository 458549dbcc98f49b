/* A column is packed in three steps.
 *
 *  1. If values often repeat, one of each run is kept, and a bitmap marks the rows where a new one starts.
 *  2. They are made small: as differences, as offsets from the least, or as offsets after a rotation that
 *     brings the kind bits of an id to the bottom, for columns that mix IRIs and literals.
 *  3. All get the same width. The few that need more have their high bits in a list of patches.
 *
 *   | form | base | width | [patch count | patch width] | [bitmap] | values | [patch rows | patch bits] |
 *
 * A constant column ends after its base.
 */
#include "store/column.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef enum { FORM_CONSTANT, FORM_DIFFERENCES, FORM_OFFSETS, FORM_ROTATED } Form;

enum { FORM_MASK = 3, HAS_RUNS = 4, HAS_PATCHES = 8, KIND_BITS = 2 };

typedef struct {
    Form form;
    uint32_t base;
    unsigned width, patch_width;
    size_t bits;
} Packing;

static size_t packed_bytes(size_t count, unsigned width)
{
    return (count * width + 7) / 8;
}

/* ---- Encoding ---- */

static uint32_t rotate(uint32_t value)
{
    return value << KIND_BITS | value >> (32 - KIND_BITS);
}

static unsigned width_of(uint32_t value)
{
    return 63 - (unsigned)__builtin_clzll(2 * (uint64_t)value + 1);
}

/* Keeps one value of each run, if that pays; gives how many values are left. */
static size_t collapse_runs(uint32_t *values, size_t count, uint8_t *changes)
{
    size_t repeats = 0;
    for (size_t i = 1; i < count; i++)
        repeats += values[i] == values[i - 1];
    if (repeats == count - 1)
        return 1;
    if (12 * repeats < count)
        return count;
    size_t last = 0;
    uint32_t previous = values[0];
    for (size_t start = 0; start < count; start += 8) {
        unsigned bits = 0;
        for (size_t i = start; i < MIN(start + 8, count); i++) {
            bool changed = values[i] != previous;
            bits |= (unsigned)changed << i % 8;
            values[last += changed] = previous = values[i];
        }
        changes[start / 8] = (uint8_t)bits;
    }
    return last + 1;
}

/* `counts` says how many values need each width. */
static Packing cheapest_width(Form form, uint32_t base, const uint8_t counts[33], size_t count)
{
    unsigned widest = 32;
    while (widest && !counts[widest])
        widest--;
    Packing best = {form, base, widest, 0, count * widest};
    size_t patches = 0;
    for (unsigned width = widest; width-- && 2 * patches < count;) {
        patches += counts[width + 1];
        size_t bits = count * width + 24 + patches * (8 + widest - width);
        if (bits < best.bits)
            best = (Packing){form, base, width, widest - width, bits};
    }
    return best;
}

static Packing cheapest_packing(const uint32_t *values, size_t count)
{
    uint32_t least = values[0];
    uint32_t least_rotated = rotate(values[0]);
    uint32_t varying = 0;
    uint8_t differences[33] = {1};
    size_t descents = 0;
    for (size_t i = 1; i < count; i++) {
        least = MIN(least, values[i]);
        least_rotated = MIN(least_rotated, rotate(values[i]));
        varying |= values[i] ^ values[0];
        descents += values[i] < values[i - 1];
        differences[width_of(values[i] - values[i - 1])]++;
    }
    Packing best = cheapest_width(FORM_DIFFERENCES, values[0], differences, count);
    if (!descents)
        return best;
    uint8_t offsets[33] = {0};
    for (size_t i = 0; i < count; i++)
        offsets[width_of(values[i] - least)]++;
    Packing other = cheapest_width(FORM_OFFSETS, least, offsets, count);
    best = other.bits < best.bits ? other : best;
    if (!(varying >> (32 - KIND_BITS)))
        return best;
    uint8_t rotated[33] = {0};
    for (size_t i = 0; i < count; i++)
        rotated[width_of(rotate(values[i]) - least_rotated)]++;
    other = cheapest_width(FORM_ROTATED, least_rotated, rotated, count);
    return other.bits < best.bits ? other : best;
}

static void make_small(uint32_t *values, size_t count, Packing packing)
{
    uint32_t base = packing.base;
    for (size_t i = 0; i < count; i++) {
        uint32_t value = packing.form == FORM_ROTATED ? rotate(values[i]) : values[i];
        values[i] = value - base;
        base = packing.form == FORM_DIFFERENCES ? value : base;
    }
}

/* Writes up to eight bytes more than it reports. */
static uint8_t *pack(const uint32_t *values, size_t count, unsigned width, uint8_t *out)
{
    uint64_t mask = ((uint64_t)1 << width) - 1;
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 0; i < count; i++) {
        pending |= (values[i] & mask) << pending_bits;
        pending_bits += width;
        memcpy(out, &(uint64_t){GUINT64_TO_LE(pending)}, sizeof pending);
        out += pending_bits / 8;
        pending >>= pending_bits & ~7u;
        pending_bits %= 8;
    }
    return out + (pending_bits > 0);
}

static uint8_t *write_patches(uint32_t *values, size_t count, Packing packing, uint8_t *patch_count,
                              uint8_t *out)
{
    size_t patches = 0;
    for (size_t i = 0; i < count; i++) {
        out[patches] = (uint8_t)i;
        values[patches] = values[i] >> packing.width;
        patches += values[patches] != 0;
    }
    *patch_count = (uint8_t)patches;
    return pack(values, patches, packing.patch_width, out + patches);
}

uint8_t *column_encode(uint32_t values[COLUMN_CAPACITY], size_t count, uint8_t *out)
{
    uint8_t changes[GROUP_ROWS / 8] = {0};
    size_t kept = collapse_runs(values, count, changes);
    Packing packing = kept == 1 ? (Packing){.base = values[0]} : cheapest_packing(values, kept);
    *out++ =
        (uint8_t)(packing.form | (kept < count ? HAS_RUNS : 0) | (packing.patch_width ? HAS_PATCHES : 0));
    out = mempcpy(out, &packing.base, sizeof packing.base);
    if (packing.form == FORM_CONSTANT)
        return out;
    *out++ = (uint8_t)packing.width;
    uint8_t *patch_count = out;
    if (packing.patch_width) {
        out[1] = (uint8_t)packing.patch_width;
        out += 2;
    }
    if (kept < count)
        out = mempcpy(out, changes, packed_bytes(count, 1));
    make_small(values, kept, packing);
    out = pack(values, kept, packing.width, out);
    return packing.patch_width ? write_patches(values, kept, packing, patch_count, out) : out;
}

/* ---- Decoding ---- */

static size_t count_runs(const Kernels *kernels, const uint8_t *changes, size_t count)
{
    uint64_t words[GROUP_ROWS / 64];
    memcpy(words, changes, sizeof words);
    size_t bits = 8 * packed_bytes(count, 1);
    if (bits % 64)
        words[bits / 64] = GUINT64_FROM_LE(words[bits / 64]) << (64 - bits % 64);
    return 1 + kernels->count_bits(words, (bits + 63) / 64);
}

const uint8_t *column_decode(const Kernels *kernels, const uint8_t *bytes, const uint8_t *end, size_t count,
                             uint32_t values[COLUMN_CAPACITY])
{
    unsigned flags = bytes[0];
    Form form = flags & FORM_MASK;
    uint32_t base = 0;
    memcpy(&base, bytes + 1, sizeof base);
    bytes += 1 + sizeof base;
    if (form == FORM_CONSTANT) {
        for (size_t i = 0; i < GROUP_ROWS; i++)
            values[i] = base;
        return bytes <= end ? bytes : NULL;
    }
    unsigned width = *bytes++;
    size_t patch_count = flags & HAS_PATCHES ? *bytes++ : 0;
    unsigned patch_width = flags & HAS_PATCHES ? *bytes++ : 0;
    const uint8_t *changes = flags & HAS_RUNS ? bytes : NULL;
    size_t kept = changes ? count_runs(kernels, changes, count) : count;
    const uint8_t *packed = bytes + (changes ? packed_bytes(count, 1) : 0);
    const uint8_t *patch_rows = packed + packed_bytes(kept, width);
    const uint8_t *after = patch_rows + patch_count + packed_bytes(patch_count, patch_width);
    if (after > end || width + patch_width > 32 || kept > count || patch_count > kept)
        return NULL;

    uint32_t runs[COLUMN_CAPACITY];
    uint32_t *small = changes ? runs : values;
    kernels->unpack(packed, width, kept, small);
    if (patch_count) {
        uint32_t high[COLUMN_CAPACITY];
        kernels->unpack(patch_rows + patch_count, patch_width, patch_count, high);
        for (size_t i = 0; i < patch_count; i++)
            small[patch_rows[i] % GROUP_ROWS] |= (uint32_t)((uint64_t)high[i] << width);
    }
    if (form == FORM_DIFFERENCES)
        kernels->accumulate(small, kept, base);
    else
        kernels->offset(small, kept, base, form == FORM_ROTATED ? KIND_BITS : 0);
    if (changes)
        kernels->expand(runs, changes, count, values);
    return after;
}
