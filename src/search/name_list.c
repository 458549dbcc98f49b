/* The store keeps no list of its changes, so catching up compares ids: one pass over the rows of the name
 * relations, which reads no text. New names go last, until the store has changed enough to rank all anew.
 */
#include "search/name_list.h"

#include "search/reading.h"
#include "search/words.h"

/* So few names are ranked anew after every change; more, when the triples differ by a tenth. */
enum { FEW_NAMES = 20000, RANKING_DRIFT = 10 };

enum { TERMS_AT_ONCE = 256 };

static IdBits bits_new(TermId first)
{
    return (IdBits){first, g_array_new(false, true, sizeof(uint64_t))};
}

static void bits_clear(IdBits *bits)
{
    g_clear_pointer(&bits->words, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IdBits, bits_clear)

/* Whether it is new. */
static inline bool bits_add(IdBits *bits, TermId id)
{
    size_t place = id - bits->first;
    if (place / 64 >= bits->words->len)
        g_array_set_size(bits->words, place / 64 + 1);
    uint64_t *word = &g_array_index(bits->words, uint64_t, place / 64), before = *word;
    *word |= (uint64_t)1 << place % 64;
    return *word != before;
}

/* What catching up finds. */
typedef struct {
    NameList *names;
    Reading reading;
    uint32_t *links; /* how many triples point at each IRI; NULL unless the names are being ranked */
    RowList found;   /* rank, name */
} Survey;

static void count_links(Survey *survey)
{
    TermId end = survey->names->iri_end;
    survey->links = g_new0(uint32_t, end);
    Scan scan = reading_scan(&survey->reading, select_all(ORDER_OPS));
    scan.end = (Row){{end}};
    while (scan_next(&scan))
        for (size_t i = 0; i < scan.window.count; i++)
            survey->links[scan.window.column[0][i]]++;
}

static void add_found(Survey *survey, TermId name, TermId bearer)
{
    row_list_add(&survey->found, (Row){{survey->links ? ~survey->links[bearer] : 0, name}});
}

static void find_literals(Survey *survey, size_t relation, IdBits *labelled)
{
    NameList *names = survey->names;
    Selection rows = select_one(ORDER_PSO, survey->reading.name_relations[relation]);
    for (Scan scan = reading_scan(&survey->reading, rows); scan_next(&scan);)
        for (size_t i = 0; i < scan.window.count; i++) {
            TermId bearer = scan.window.column[1][i], name = scan.window.column[2][i];
            if (bearer >= names->iri_end || !id_in(name, FIRST_LITERAL_ID, FIRST_BLANK_ID))
                continue;
            if (relation != ALIAS_RELATION)
                bits_add(labelled, bearer);
            names->last_literal = MAX(names->last_literal, name);
            /* A name that several bear ranks with the best known of them, so ranking needs them all. */
            if (survey->links || bits_add(&names->literals, name))
                add_found(survey, name, bearer);
        }
}

static void find_names(Survey *survey)
{
    g_auto(IdBits) labelled = bits_new(FIRST_IRI_ID);
    for (size_t relation = 0; relation < NAME_RELATION_COUNT; relation++)
        find_literals(survey, relation, &labelled);
    for (TermId iri = FIRST_IRI_ID; iri < survey->names->iri_end; iri++)
        if (bits_add(&labelled, iri) && bits_add(&survey->names->iris, iri))
            add_found(survey, iri, iri);
}

static void rank_found(Survey *survey)
{
    g_auto(RowList) scratch = {0};
    RowList *found = &survey->found;
    row_list_sort(found, 1, &scratch);
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        TermId name = found->rows[i].at[1];
        if (name < FIRST_LITERAL_ID || bits_add(&survey->names->literals, name))
            found->rows[kept++] = found->rows[i];
    }
    found->count = kept;
}

static void add_to_sieve(Sieve *sieve, Txn *txn, const RowList *found)
{
    g_auto(Arena) arena = {0};
    g_autoptr(GString) words = g_string_new(NULL);
    TermId ids[TERMS_AT_ONCE] = {0};
    Term terms[TERMS_AT_ONCE];
    for (size_t done = 0; done < found->count; done += TERMS_AT_ONCE) {
        size_t count = MIN(found->count - done, TERMS_AT_ONCE);
        for (size_t i = 0; i < count; i++)
            ids[i] = found->rows[done + i].at[1];
        arena_reset(&arena);
        txn_terms(txn, ids, count, &arena, terms);
        for (size_t i = 0; i < count; i++) {
            words_fold_term(words, &terms[i]);
            sieve_add(sieve, ids[i], words);
        }
    }
}

static bool needs_ranking(const NameList *names, uint64_t triples)
{
    uint64_t drift = MAX(triples, names->ranked_triples) - MIN(triples, names->ranked_triples);
    return !names->sieve || sieve_count(names->sieve) < FEW_NAMES || drift > triples / RANKING_DRIFT;
}

void name_list_catch_up(NameList *names, Txn *txn)
{
    if (names->sieve && names->version == txn_version(txn))
        return;
    uint64_t triples = txn_count(txn, &(Quad){0}, MATCH_ALL_GRAPHS);
    bool ranking = needs_ranking(names, triples);
    if (ranking) {
        name_list_clear(names);
        *names = (NameList){sieve_new(), bits_new(FIRST_IRI_ID), bits_new(FIRST_LITERAL_ID),
                            .ranked_triples = triples};
    }
    names->version = txn_version(txn);
    names->iri_end = txn_iri_end(txn);
    names->last_literal = NO_ID;

    Survey survey = {.names = names};
    reading_init(&survey.reading, txn, READ_ALL_GRAPHS);
    if (ranking)
        count_links(&survey);
    find_names(&survey);
    if (ranking)
        rank_found(&survey);
    add_to_sieve(names->sieve, txn, &survey.found);
    g_free(survey.links);
    row_list_clear(&survey.found);
    reading_clear(&survey.reading);
    if (!txn_check(txn, NULL))
        name_list_clear(names);
}

void name_list_clear(NameList *names)
{
    sieve_free(names->sieve);
    bits_clear(&names->iris);
    bits_clear(&names->literals);
    *names = (NameList){0};
}
