/* A dictionary page holds the terms of consecutive ids.
 *
 *   | PageHeader | code | code | ... free ... | 16-bit end of each code, backwards |
 *
 * An IRI omits what it shares with the page's first. A term too long for a page has a longer one to itself.
 *
 * Only the last page of a section is ever rewritten, and LMDB never moves a value that has pages of its
 * own. So the address of any other committed page holds while the store is open: it is checked once, and
 * all transactions then find it in the PageCache, without a lock or a tree search.
 */
#include "store/dictionary.h"

#include <sys/mman.h>
#include <xxhash.h>

typedef struct __attribute__((packed)) {
    uint64_t checksum; /* of all that follows */
    TermId first;
    uint32_t count;
} PageHeader;

const TermId section_starts[SECTION_COUNT + 1] = {FIRST_IRI_ID, FIRST_PREDICATE_ID, FIRST_LITERAL_ID,
                                                  FIRST_BLANK_ID, FIRST_DATE_ID};

/* The id that the section's next term will get. */
static TermId section_end(const Header *header, Section section)
{
    return section_starts[section] + header->term_counts[section];
}

TermId txn_iri_end(Txn *txn)
{
    return section_end(&txn->header, SECTION_IRIS);
}

static Section section_of(TermId id)
{
    Section section = SECTION_IRIS;
    while (id >= section_starts[section + 1])
        section++;
    return section;
}

static Key page_key(TermId last)
{
    Key key;
    key_start(&key, KEY_TERMS);
    key_add_number(&key, last);
    return key;
}

static uint64_t page_checksum(Text bytes)
{
    return XXH3_64bits(bytes.data + sizeof(uint64_t), bytes.length - sizeof(uint64_t));
}

typedef struct {
    Text bytes;
    TermId first;
    uint32_t count;
} Page;

static const char *end_address(const Page *page, size_t index)
{
    return page->bytes.data + page->bytes.length - (index + 1) * sizeof(uint16_t);
}

static size_t code_end(const Page *page, size_t index)
{
    uint16_t end = 0;
    memcpy(&end, end_address(page, index), sizeof end);
    return end ? end : page->bytes.length - sizeof end;
}

static inline Text page_code(const Page *page, size_t index)
{
    size_t start = index ? code_end(page, index - 1) : sizeof(PageHeader);
    return (Text){page->bytes.data + start, code_end(page, index) - start};
}

static bool is_sound(const Page *page)
{
    size_t room = page->bytes.length - sizeof(PageHeader);
    if (!page->count || page->count > room / 3)
        return false;
    size_t first_length = page_code(page, 0).length - 1;
    for (size_t i = 0; i < page->count; i++) {
        Text code = page_code(page, i);
        if (code.length - 1 >= room - page->count * sizeof(uint16_t) ||
            (uint8_t)code.data[0] > CODE_IRI + (i ? first_length : 0))
            return false;
        room -= code.length;
    }
    return true;
}

static bool read_page(Txn *txn, TermId id, Page *page)
{
    g_auto(Walker) walker = {.txn = txn};
    Key key = page_key(id);
    Entry entry;
    if (!walker_seek(&walker, &key, &entry) || entry.key.data[0] != KEY_TERMS ||
        entry.value.length < sizeof(PageHeader))
        return txn_damaged(txn, "a term is missing");
    const PageHeader *header = (const PageHeader *)entry.value.data;
    *page = (Page){entry.value, header->first, header->count};
    return (header->checksum == page_checksum(entry.value) && id - page->first < page->count &&
            is_sound(page)) ||
           txn_damaged(txn, "a page of terms fails its checksum");
}

/* ---- The cache: for each 128 ids, one cache line that names up to four pages. ---- */

enum { LINE_BITS = 7, CHUNK_BITS = 20, LINE_SLOTS = 4 };

typedef struct {
    _Atomic(const char *) data; /* set last, and once */
    TermId first;
    uint16_t count, size;
} CacheSlot;

typedef struct {
    CacheSlot slots[LINE_SLOTS];
} CacheLine;

struct PageCache {
    GMutex mutex; /* for filling */
    _Atomic(CacheLine *) chunks[FIRST_DATE_ID >> CHUNK_BITS];
};

enum { CHUNK_LINES = 1 << (CHUNK_BITS - LINE_BITS) };

PageCache *page_cache_new(void)
{
    PageCache *cache = g_new0(PageCache, 1);
    g_mutex_init(&cache->mutex);
    return cache;
}

void page_cache_free(PageCache *cache)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cache->chunks); i++)
        if (cache->chunks[i])
            munmap(cache->chunks[i], CHUNK_LINES * sizeof(CacheLine));
    g_mutex_clear(&cache->mutex);
    g_free(cache);
}

static CacheLine *cache_line(PageCache *cache, TermId id)
{
    CacheLine *chunk = atomic_load_explicit(&cache->chunks[id >> CHUNK_BITS], memory_order_acquire);
    return chunk ? &chunk[(id >> LINE_BITS) % CHUNK_LINES] : NULL;
}

static inline bool cache_find(PageCache *cache, TermId id, Page *page)
{
    CacheLine *line = cache_line(cache, id);
    for (size_t i = 0; line && i < LINE_SLOTS; i++) {
        CacheSlot *slot = &line->slots[i];
        const char *data = atomic_load_explicit(&slot->data, memory_order_acquire);
        if (data && id - slot->first < slot->count) {
            *page = (Page){{data, slot->size}, slot->first, slot->count};
            return true;
        }
    }
    return false;
}

static void add_to_line(PageCache *cache, TermId id, const Page *page)
{
    if (!cache_line(cache, id)) {
        /* Mapped, so that it is aligned and costs nothing until it is used. */
        void *chunk = mmap(NULL, CHUNK_LINES * sizeof(CacheLine), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (chunk == MAP_FAILED)
            return;
        cache->chunks[id >> CHUNK_BITS] = chunk;
    }
    CacheSlot *slots = cache_line(cache, id)->slots;
    for (CacheSlot *slot = slots; slot < slots + LINE_SLOTS && slot->data != page->bytes.data; slot++)
        if (!slot->data) {
            slot->first = page->first;
            slot->count = (uint16_t)page->count;
            slot->size = (uint16_t)page->bytes.length;
            slot->data = page->bytes.data;
            return;
        }
}

static void cache_add(Txn *txn, const Page *page)
{
    TermId end = page->first + page->count;
    if (page->bytes.length != txn->store->page_bytes ||
        end >= section_end(&txn->header_at_start, section_of(page->first)))
        return;
    PageCache *cache = txn->store->pages;
    g_mutex_lock(&cache->mutex);
    for (TermId line = page->first >> LINE_BITS; line <= (end - 1) >> LINE_BITS; line++)
        add_to_line(cache, line << LINE_BITS, page);
    g_mutex_unlock(&cache->mutex);
}

/* ---- Reading ---- */

enum { STRIDE = 64 };

static bool is_stored(TermId id)
{
    return id_in(id, FIRST_IRI_ID, FIRST_DATE_ID);
}

/* `last` is the section's page that was last found so. The result is empty after a failure. */
static Page find_uncached(Txn *txn, TermId id, Page *last)
{
    if (id - last->first < last->count)
        return *last;
    if (read_page(txn, id, last))
        cache_add(txn, last);
    else
        *last = (Page){0};
    return *last;
}

/* It writes the fields in place: building a Term and then copying it stalls the processor. */
static inline void decode(const Page *page, Text code, Arena *arena, Term *term)
{
    unsigned tag = (uint8_t)code.data[0];
    if (tag < CODE_IRI && tag != TERM_STRING) {
        *term = term_decode_qualified(code);
        return;
    }
    Text text = text_from(code, 1);
    if (tag > CODE_IRI) {
        size_t omitted = tag - CODE_IRI;
        char *iri = arena_bytes(arena, omitted + text.length);
        memcpy(mempcpy(iri, page->bytes.data + sizeof(PageHeader) + 1, omitted), text.data, text.length);
        text = (Text){iri, omitted + text.length};
    }
    term->kind = tag == TERM_STRING ? TERM_STRING : TERM_IRI;
    term->text = text;
    term->qualifier = (Text){0};
}

/* Each loop starts the memory reads that the next one needs. */
static void read_stride(Txn *txn, const TermId *ids, size_t count, Page uncached[SECTION_COUNT], Arena *arena,
                        Term *terms)
{
    Page pages[STRIDE];
    Text codes[STRIDE];
    uint8_t wanted[STRIDE];
    size_t wanted_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_stored(ids[i])) {
            terms[i] = id_is_inline(ids[i]) ? id_inline_term(ids[i], arena) : (Term){0};
        } else if (!i || ids[i] != ids[i - 1]) {
            __builtin_prefetch(cache_line(txn->store->pages, ids[i]));
            wanted[wanted_count++] = (uint8_t)i;
        }
    Page page = {0};
    for (size_t i = 0; i < wanted_count; i++) {
        TermId id = ids[wanted[i]];
        if (id - page.first >= page.count && !cache_find(txn->store->pages, id, &page))
            page = find_uncached(txn, id, &uncached[section_of(id)]);
        if (!page.count) {
            memset(terms, 0, count * sizeof *terms);
            return;
        }
        pages[i] = page;
        __builtin_prefetch(end_address(&page, id - page.first));
        if (id < FIRST_LITERAL_ID)
            __builtin_prefetch(page.bytes.data + sizeof(PageHeader));
    }
    for (size_t i = 0; i < wanted_count; i++) {
        codes[i] = page_code(&pages[i], ids[wanted[i]] - pages[i].first);
        __builtin_prefetch(codes[i].data);
        __builtin_prefetch(codes[i].data + codes[i].length - 1);
    }
    for (size_t i = 0; i < wanted_count; i++)
        decode(&pages[i], codes[i], arena, &terms[wanted[i]]);
    for (size_t i = 1; wanted_count < count && i < count; i++)
        if (ids[i] == ids[i - 1])
            terms[i] = terms[i - 1];
}

void txn_terms(Txn *txn, const TermId *ids, size_t count, Arena *arena, Term *terms)
{
    Page uncached[SECTION_COUNT] = {0};
    for (size_t done = 0; done < count; done += STRIDE)
        read_stride(txn, ids + done, MIN(count - done, STRIDE), uncached, arena, terms + done);
}

/* ---- Writing ---- */

static PageHeader *header_of(const PageWriter *writer)
{
    return (PageHeader *)writer->page;
}

static void start_page(PageWriter *writer)
{
    memset(writer->page, 0, writer->txn->store->page_bytes);
    header_of(writer)->first = section_end(&writer->txn->header, writer->section);
    writer->used = sizeof(PageHeader);
}

static void put_page(Txn *txn, char *page, size_t size)
{
    PageHeader *header = (PageHeader *)page;
    if (!header->count)
        return;
    header->checksum = page_checksum((Text){page, size});
    Key key = page_key(header->first + header->count - 1);
    txn_put(txn, &key, (Text){page, size});
}

/* Takes the section's last page out of the store, to go on filling it. */
static void resume_last_page(PageWriter *writer)
{
    Txn *txn = writer->txn;
    writer->page = g_malloc(txn->store->page_bytes);
    start_page(writer);
    TermId last = section_end(&txn->header, writer->section) - 1;
    Page page = {0};
    if (!txn->header.term_counts[writer->section] || !read_page(txn, last, &page) ||
        page.bytes.length != txn->store->page_bytes)
        return;
    memcpy(writer->page, page.bytes.data, page.bytes.length);
    writer->used = code_end(&page, page.count - 1);
    Key key = page_key(last);
    txn_delete(txn, &key);
}

static size_t shared_with_first(const PageWriter *writer, const Term *term)
{
    if (term->kind != TERM_IRI || !header_of(writer)->count)
        return 0;
    Text first = text_from(page_code(&(Page){.bytes = {writer->page, writer->txn->store->page_bytes}}, 0), 1);
    size_t most = MIN(first.length, term->text.length);
    size_t shared = 0;
    while (shared < most && shared < CODE_MAX_OMITTED && first.data[shared] == term->text.data[shared])
        shared++;
    return shared;
}

static bool try_to_add(PageWriter *writer, const Term *term)
{
    size_t omitted = shared_with_first(writer, term);
    size_t end = writer->used + term_code_size(term) - omitted;
    size_t end_offset = writer->txn->store->page_bytes - (header_of(writer)->count + 1) * sizeof(uint16_t);
    if (end > end_offset)
        return false;
    term_encode(term, omitted, writer->page + writer->used);
    memcpy(writer->page + end_offset, &(uint16_t){(uint16_t)end}, sizeof(uint16_t));
    writer->used = end;
    header_of(writer)->count++;
    return true;
}

static void put_long_term(Txn *txn, TermId id, const Term *term)
{
    size_t size = sizeof(PageHeader) + term_code_size(term) + sizeof(uint16_t);
    g_autofree char *page = g_malloc0(size);
    *(PageHeader *)page = (PageHeader){.first = id, .count = 1};
    term_encode(term, 0, page + sizeof(PageHeader));
    put_page(txn, page, size);
}

TermId page_writer_add(PageWriter *writer, const Term *term)
{
    Txn *txn = writer->txn;
    TermId id = section_end(&txn->header, writer->section);
    if (id == section_starts[writer->section + 1]) {
        txn_fail(txn, g_error_new(GPTKB_ERROR, ERROR_LIMIT, "the store in %s holds as many terms as it can",
                                  txn->store->path));
        return NO_ID;
    }
    if (!writer->page)
        resume_last_page(writer);
    if (!try_to_add(writer, term)) {
        put_page(txn, writer->page, txn->store->page_bytes);
        start_page(writer);
        if (!try_to_add(writer, term)) {
            put_long_term(txn, id, term);
            header_of(writer)->first++;
        }
    }
    txn->header.term_counts[writer->section]++;
    return id;
}

void page_writer_finish(PageWriter *writer)
{
    if (writer->page)
        put_page(writer->txn, writer->page, writer->txn->store->page_bytes);
    g_clear_pointer(&writer->page, g_free);
}
