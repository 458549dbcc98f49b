#include "search/search.h"

#include "search/name_list.h"
#include "search/words.h"

/* Of those that bear one name, so many are ranked. */
enum { MAX_NAMESAKES = SEARCH_MAX_HITS };

struct SearchIndex {
    GMutex lock;
    NameList names;
};

typedef struct {
    const NameList *names;
    Reading *reading;
    GString *query, *words;
    Text typed; /* the query before it was folded */
    SieveTest test;
    size_t limit;
    GArray *hits;
    GHashTable *entities; /* those among the hits */
} Search;

SearchIndex *search_index_new(void)
{
    return g_new0(SearchIndex, 1);
}

void search_index_free(SearchIndex *index)
{
    if (index)
        name_list_clear(&index->names);
    g_free(index);
}

static void add_hit(Search *search, TermId entity, TermId name)
{
    if (entity >= FIRST_PREDICATE_ID || !g_hash_table_add(search->entities, GUINT_TO_POINTER(entity)))
        return;
    SearchHit hit = {entity, name, reading_count(search->reading, select_one(ORDER_OPS, entity))};
    g_array_append_val(search->hits, hit);
}

static int compare_links(const void *left, const void *right)
{
    const SearchHit *a = left, *b = right;
    return a->links != b->links ? (a->links < b->links) - (a->links > b->links)
                                : (a->entity > b->entity) - (a->entity < b->entity);
}

static void add_bearers(Search *search, TermId name)
{
    Reading *reading = search->reading;
    GArray *hits = search->hits;
    size_t start = hits->len;
    for (size_t relation = 0; relation < NAME_RELATION_COUNT; relation++) {
        if (!reading->name_relations[relation])
            continue;
        Scan scan = reading_scan(reading, select_two(ORDER_POS, reading->name_relations[relation], name));
        while (hits->len - start < MAX_NAMESAKES && scan_next(&scan))
            for (size_t i = 0; i < scan.window.count; i++)
                add_hit(search, scan.window.column[2][i], name);
    }
    if (hits->len > start)
        qsort(&g_array_index(hits, SearchHit, start), hits->len - start, sizeof(SearchHit), compare_links);
}

static bool has_label(Reading *reading, TermId iri)
{
    for (size_t relation = 0; relation < LABEL_RELATION_COUNT; relation++) {
        TermId label = reading_first(reading, select_two(ORDER_SPO, iri, reading->name_relations[relation]));
        if (id_in(label, FIRST_LITERAL_ID, FIRST_BLANK_ID))
            return true;
    }
    return false;
}

/* Folding drops the signs that tell C, C++ and C# apart. */
static Text final_signs(Text name)
{
    size_t start = name.length;
    while (start && (name.data[start - 1] == '+' || name.data[start - 1] == '#'))
        start--;
    return start < name.length ? text_from(name, start) : TEXT("");
}

static bool passes(Search *search, const Term *name)
{
    words_fold_term(search->words, name);
    if (search->test != SIEVE_WHOLE)
        return words_match(search->words, search->query);
    return g_string_equal(search->words, search->query) &&
           text_equal(final_signs(name->text), final_signs(search->typed));
}

/* A name without letters or digits, such as "!!!", is found only as it is written. */
static void add_wordless(Search *search)
{
    Term name = term_string(search->typed);
    TermId id = search->typed.length ? txn_id(search->reading->txn, &name) : NO_ID;
    if (id)
        add_bearers(search, id);
}

static bool confirm(void *context, const TermId *candidates, size_t count)
{
    Search *search = context;
    g_auto(Arena) arena = {0};
    TermId ids[SIEVE_MAX_VISITED] = {0};
    Term terms[SIEVE_MAX_VISITED];
    for (size_t i = 0; i < count; i++)
        ids[i] = name_list_may_have(search->names, candidates[i]) ? candidates[i] : NO_ID;
    txn_terms(search->reading->txn, ids, count, &arena, terms);
    for (size_t i = 0; i < count && search->hits->len < search->limit; i++) {
        if (!passes(search, &terms[i]))
            continue;
        if (terms[i].kind != TERM_IRI)
            add_bearers(search, ids[i]);
        else if (reading_mentions(search->reading, ids[i]) && !has_label(search->reading, ids[i]))
            add_hit(search, ids[i], ids[i]);
    }
    return search->hits->len < search->limit;
}

GArray *search_find(SearchIndex *index, Reading *reading, Text query, size_t limit)
{
    g_autoptr(GString) query_words = g_string_new(NULL);
    g_autoptr(GString) name_words = g_string_new(NULL);
    g_autoptr(GHashTable) entities = g_hash_table_new(NULL, NULL);
    words_fold(query_words, query);
    Search search = {
        .names = &index->names,
        .reading = reading,
        .query = query_words,
        .typed = query,
        .words = name_words,
        .limit = MIN(limit, SEARCH_MAX_HITS),
        .hits = g_array_new(false, false, sizeof(SearchHit)),
        .entities = entities,
    };
    if (!query_words->len)
        add_wordless(&search);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->lock);
    name_list_catch_up(&index->names, reading->txn);
    for (search.test = SIEVE_WHOLE; index->names.sieve && search.test <= SIEVE_PREFIXES; search.test++)
        sieve_sift(index->names.sieve, query_words, search.test, confirm, &search);
    return g_array_set_size(search.hits, MIN(search.hits->len, search.limit));
}
