/* A bit-sliced signature file. A name's signature is a Bloom filter of its words' prefixes and of its whole
 * text. A block holds 8192 signatures on their side:
 *
 *     | bit 0 of each name | bit 1 of each name | ... | bit 255 of each name | the names' ids |
 *
 * A query intersects only the slices of its own bits, so it reads about one byte of each name. A name costs
 * 36 bytes, and adding one moves nothing.
 */
#include "search/sieve.h"

enum {
    SIGNATURE_BITS = 256, /* so that each byte of a hash picks one */
    BLOCK_NAMES = 8192,
    LANES = BLOCK_NAMES / 64,
    PREFIX_CHARACTERS = 7,
    BITS_PER_PREFIX = 2,
    BITS_PER_WHOLE = 6,
    MAX_BITS = 512, /* a name with more has them all set */
};

typedef struct {
    uint64_t slices[SIGNATURE_BITS][LANES];
    TermId names[BLOCK_NAMES];
} SieveBlock;

struct Sieve {
    GPtrArray *blocks;
    size_t count;
};

/* The bits that are set, some more than once. The most telling come last. */
typedef struct {
    uint8_t bits[MAX_BITS];
    size_t count;
} Signature;

static uint64_t hash_step(uint64_t hash, char byte)
{
    return (hash ^ hash >> 29 ^ (uint8_t)byte) * 0x9E3779B97F4A7C15u;
}

static void add_bits(Signature *signature, uint64_t hash, size_t count)
{
    for (size_t i = 0; i < count && signature->count < MAX_BITS; i++)
        signature->bits[signature->count++] = (uint8_t)(hash >> (56 - 8 * i));
}

static void sign(Signature *signature, const GString *words, SieveTest test)
{
    /* The seeds differ, or a name of one word would get the same bits twice. */
    uint64_t whole = 1, prefix = 0;
    size_t characters = 0;
    signature->count = 0;
    for (const char *at = words->str; *at; at++) {
        whole = hash_step(whole, *at);
        prefix = hash_step(*at == ' ' ? 0 : prefix, *at);
        bool ends_character = (at[1] & 0xC0) != 0x80;
        if (*at == ' ')
            characters = 0;
        else if (ends_character && characters++ < PREFIX_CHARACTERS)
            add_bits(signature, prefix, BITS_PER_PREFIX);
    }
    if (test == SIEVE_WHOLE)
        add_bits(signature, whole, BITS_PER_WHOLE);
}

Sieve *sieve_new(void)
{
    Sieve *sieve = g_new0(Sieve, 1);
    sieve->blocks = g_ptr_array_new_with_free_func(g_free);
    return sieve;
}

void sieve_free(Sieve *sieve)
{
    if (sieve)
        g_ptr_array_unref(sieve->blocks);
    g_free(sieve);
}

size_t sieve_count(const Sieve *sieve)
{
    return sieve->count;
}

void sieve_add(Sieve *sieve, TermId name, const GString *words)
{
    size_t place = sieve->count++ % BLOCK_NAMES;
    if (!place)
        g_ptr_array_add(sieve->blocks, g_new0(SieveBlock, 1));
    SieveBlock *block = sieve->blocks->pdata[sieve->blocks->len - 1];
    block->names[place] = name;
    Signature signature;
    sign(&signature, words, SIEVE_WHOLE);
    for (size_t bit = 0; signature.count == MAX_BITS && bit < SIGNATURE_BITS; bit++)
        signature.bits[bit] = (uint8_t)bit;
    for (size_t i = 0; i < signature.count; i++)
        block->slices[signature.bits[i]][place / 64] |= (uint64_t)1 << place % 64;
}

/* False if no name is left. */
static bool intersect(const SieveBlock *block, const Signature *signature, uint64_t *restrict passing)
{
    uint64_t any = 1;
    memset(passing, 0xFF, sizeof block->slices[0]);
    for (size_t i = signature->count; i-- && any;) {
        any = 0;
        for (size_t lane = 0; lane < LANES; lane++)
            any |= passing[lane] &= block->slices[signature->bits[i]][lane];
    }
    return any;
}

static bool visit_block(const SieveBlock *block, const uint64_t *passing, SieveVisit visit, void *context)
{
    TermId names[SIEVE_MAX_VISITED];
    size_t count = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        for (uint64_t rest = passing[lane]; rest; rest &= rest - 1) {
            names[count++] = block->names[lane * 64 + (size_t)__builtin_ctzll(rest)];
            if (count == SIEVE_MAX_VISITED && !visit(context, names, count))
                return false;
            count %= SIEVE_MAX_VISITED;
        }
    return !count || visit(context, names, count);
}

void sieve_sift(const Sieve *sieve, const GString *query, SieveTest test, SieveVisit visit, void *context)
{
    Signature signature;
    sign(&signature, query, test);
    uint64_t passing[LANES];
    for (guint i = 0; query->len && i < sieve->blocks->len; i++) {
        const SieveBlock *block = sieve->blocks->pdata[i];
        if (intersect(block, &signature, passing) && !visit_block(block, passing, visit, context))
            return;
    }
}
