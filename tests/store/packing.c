/* Columns and blocks give back what was put in, with every set of kernels, and survive any damage. */
#include "store/block.h"
#include "store/ids.h"

static uint32_t draw_value(GRand *random, unsigned shape, unsigned width, uint32_t previous)
{
    uint32_t small = g_rand_int(random) >> (32 - width);
    bool rare = g_rand_int_range(random, 0, 16) == 0;
    switch (shape) {
    case 0: return small;
    case 1: return previous + small;
    case 2: return rare ? g_rand_int(random) : small;
    case 3: return rare ? small : previous;
    case 4: return g_rand_boolean(random) ? small : FIRST_LITERAL_ID + small;
    default: return previous;
    }
}

static void columns_come_back(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned round = 0; round < 20000; round++) {
        size_t count = (size_t)g_rand_int_range(random, 1, GROUP_ROWS + 1);
        unsigned width = (unsigned)g_rand_int_range(random, 1, 33);
        uint32_t values[COLUMN_CAPACITY] = {g_rand_int(random)};
        for (size_t i = 1; i < count; i++)
            values[i] = draw_value(random, round % 6, width, values[i - 1]);
        uint32_t copy[COLUMN_CAPACITY];
        uint8_t bytes[COLUMN_MAX_BYTES + KERNEL_OVERREAD_BYTES] = {0};
        const uint8_t *end = column_encode(memcpy(copy, values, sizeof copy), count, bytes);
        const Kernels *kernels[] = {&portable_kernels, kernels_fastest()};
        for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
            memset(copy, 0, sizeof copy);
            g_assert_true(column_decode(kernels[i], bytes, end, count, copy) == end);
            g_assert_cmpmem(copy, count * sizeof *copy, values, count * sizeof *values);
        }
    }
}

static void random_bytes_stay_in_bounds(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (unsigned round = 0; round < 20000; round++) {
        size_t size = (size_t)g_rand_int_range(random, 1, 200);
        g_autofree uint8_t *bytes = g_malloc(size + KERNEL_OVERREAD_BYTES);
        for (size_t i = 0; i < size + KERNEL_OVERREAD_BYTES; i++)
            bytes[i] = (uint8_t)g_rand_int_range(random, 0, round % 2 ? 256 : 34);
        uint32_t values[COLUMN_CAPACITY];
        const uint8_t *end =
            column_decode(kernels_fastest(), bytes, bytes + size, 1 + round % GROUP_ROWS, values);
        g_assert_true(!end || end <= bytes + size);
    }
}

static bool decodes(const Block *block, const Row *expected)
{
    Directory directory;
    if (!block_directory(block, &directory))
        return false;
    for (size_t i = 0; i < directory.count; i++) {
        Group group;
        if (!block_decode(block, &directory, i, &group))
            return false;
        for (size_t j = 0; j < group.count; j++)
            g_assert_true(row_equal(group_row(&group, j), *expected++));
    }
    return true;
}

static void every_damaged_byte_is_noticed(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    Row rows[2000];
    for (uint32_t i = 0; i < G_N_ELEMENTS(rows); i++)
        rows[i] = (Row){{i / 30, i, g_rand_int(random)}};
    char bytes[BLOCK_MAX_BYTES];
    Block block = block_encode(rows, G_N_ELEMENTS(rows), bytes);
    g_assert_cmpuint(block.bytes.length, >, BLOCK_MAX_BYTES - 150);
    g_assert_true(decodes(&block, rows));
    for (size_t i = 0; i < block.bytes.length; i++) {
        bytes[i] ^= 4;
        g_assert_false(decodes(&block, rows));
        bytes[i] ^= 4;
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/columns-come-back", columns_come_back);
    g_test_add_func("/random-bytes-stay-in-bounds", random_bytes_stay_in_bounds);
    g_test_add_func("/every-damaged-byte-is-noticed", every_damaged_byte_is_noticed);
    return g_test_run();
}
