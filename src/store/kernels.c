#include "store/kernels.h"

#include <glib.h>
#include <string.h>

static void unpack(const uint8_t *packed, unsigned width, size_t count, uint32_t *values)
{
    uint64_t mask = ((uint64_t)1 << width) - 1;
    for (size_t i = 0, bit = 0; i < count; i++, bit += width) {
        uint64_t word = 0;
        memcpy(&word, packed + bit / 8, sizeof word);
        values[i] = (uint32_t)(GUINT64_FROM_LE(word) >> bit % 8 & mask);
    }
}

static void accumulate(uint32_t *values, size_t count, uint32_t base)
{
    for (size_t i = 0; i < count; i++)
        values[i] = base += values[i];
}

static void offset(uint32_t *values, size_t count, uint32_t base, unsigned rotation)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] + base) >> rotation | (values[i] + base) << (-rotation & 31);
}

static void expand(const uint32_t *runs, const uint8_t *changes, size_t count, uint32_t *values)
{
    for (size_t i = 0; i < count; i++) {
        runs += changes[i / 8] >> i % 8 & 1;
        values[i] = *runs;
    }
}

G_ALWAYS_INLINE static inline size_t count_bits(const uint64_t *words, size_t count)
{
    size_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits += (size_t)__builtin_popcountll(words[i]);
    return bits;
}

const Kernels portable_kernels = {unpack, accumulate, offset, expand, count_bits};

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt")))

AVX2 static inline __m256i load(const void *from)
{
    return _mm256_loadu_si256(from);
}

AVX2 static inline void store(void *to, __m256i values)
{
    _mm256_storeu_si256(to, values);
}

AVX2 static inline __m256i all(uint32_t value)
{
    return _mm256_set1_epi32((int)value);
}

/* Eight values fill `width` bytes, and each lies in two neighbouring words of them. */
AVX2 static void unpack_avx2(const uint8_t *packed, unsigned width, size_t count, uint32_t *values)
{
    __m256i bit = _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), all(width));
    __m256i low_word = _mm256_srli_epi32(bit, 5);
    __m256i high_word = _mm256_add_epi32(low_word, all(1));
    __m256i low_shift = _mm256_and_si256(bit, all(31));
    __m256i high_shift = _mm256_sub_epi32(all(32), low_shift);
    __m256i mask = all((uint32_t)(((uint64_t)1 << width) - 1));
    for (size_t i = 0; i < count; i += 8, packed += width) {
        __m256i words = load(packed);
        __m256i low = _mm256_srlv_epi32(_mm256_permutevar8x32_epi32(words, low_word), low_shift);
        __m256i high = _mm256_sllv_epi32(_mm256_permutevar8x32_epi32(words, high_word), high_shift);
        store(values + i, _mm256_and_si256(_mm256_or_si256(low, high), mask));
    }
}

AVX2 static void accumulate_avx2(uint32_t *values, size_t count, uint32_t base)
{
    __m256i total = all(base);
    for (size_t i = 0; i < count; i += 8) {
        __m256i sums = load(values + i);
        sums = _mm256_add_epi32(sums, _mm256_slli_si256(sums, 4));
        sums = _mm256_add_epi32(sums, _mm256_slli_si256(sums, 8));
        __m256i half_totals = _mm256_shuffle_epi32(sums, 0xFF);
        sums = _mm256_add_epi32(sums, _mm256_permute2x128_si256(half_totals, half_totals, 0x08));
        store(values + i, _mm256_add_epi32(sums, total));
        total = _mm256_add_epi32(total, _mm256_permutevar8x32_epi32(sums, all(7)));
    }
}

AVX2 static void offset_avx2(uint32_t *values, size_t count, uint32_t base, unsigned rotation)
{
    for (size_t i = 0; i < count; i += 8) {
        __m256i sums = _mm256_add_epi32(load(values + i), all(base));
        store(values + i, _mm256_or_si256(_mm256_srlv_epi32(sums, all(rotation)),
                                          _mm256_sllv_epi32(sums, all(32 - rotation))));
    }
}

AVX2 static void expand_avx2(const uint32_t *runs, const uint8_t *changes, size_t count, uint32_t *values)
{
    for (size_t i = 0; i < count; i += 8) {
        uint64_t bits = changes[i / 8];
        /* The first product spreads bits 1 to 7 over bytes, and the second sums the bytes. */
        uint64_t steps = ((bits & 0xFE) * 0x0002040810204081 & 0x0101010101010101) * 0x0101010101010101;
        __m256i places = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)steps));
        store(values + i, _mm256_permutevar8x32_epi32(load(runs + (bits & 1)), places));
        runs += __builtin_popcountll(bits);
    }
}

AVX2 static size_t count_bits_avx2(const uint64_t *words, size_t count)
{
    return count_bits(words, count);
}

const Kernels *kernels_fastest(void)
{
    static const Kernels avx2_kernels = {unpack_avx2, accumulate_avx2, offset_avx2, expand_avx2,
                                         count_bits_avx2};
    return __builtin_cpu_supports("avx2") ? &avx2_kernels : &portable_kernels;
}
#else
const Kernels *kernels_fastest(void)
{
    return &portable_kernels;
}
#endif
