#include "sparql/service/search.h"

#include "rdf/iri.h"
#include "search/search.h"

enum { DEFAULT_LIMIT = 100 };

/* The subject of the pattern, and then its objects. */
typedef enum { ROLE_ENTITY, ROLE_TEXT, ROLE_LIMIT, ROLE_RANK, ROLE_NAME, ROLE_COUNT } Role;

/* By local name, since the namespace follows the KB's address. */
static const Text role_names[ROLE_COUNT] = {
    [ROLE_TEXT] = TEXT_INIT("searchText"),
    [ROLE_LIMIT] = TEXT_INIT("searchLimit"),
    [ROLE_RANK] = TEXT_INIT("searchRank"),
    [ROLE_NAME] = TEXT_INIT("searchName"),
};

typedef struct {
    const Slot *slots[ROLE_COUNT]; /* NULL where the pattern has none */
    Variables variables, bound;
    const Term *row; /* the terms of `bound` */
    Term *solution;  /* those of `variables` */
    SearchIndex *index;
    Reading reading;
    Arena arena; /* for the hits of one search */
    Term (*hits)[ROLE_COUNT];
    size_t hit_count;
} SearchCall;

static void search_call_clear(SearchCall *call)
{
    g_free(call->solution);
    reading_clear(&call->reading);
    arena_clear(&call->arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SearchCall, search_call_clear)

static bool read_triple(SearchCall *call, const TriplePattern *triple)
{
    const Slot *entity = call->slots[ROLE_ENTITY];
    if (!slot_is_variable(&triple->subject) || triple->predicate.term.kind != TERM_IRI ||
        (entity && entity->variable != triple->subject.variable))
        return false;
    call->slots[ROLE_ENTITY] = &triple->subject;
    for (Role role = ROLE_TEXT; role < ROLE_COUNT; role++)
        if (!call->slots[role] && text_equal(iri_local_name(triple->predicate.term.text), role_names[role])) {
            call->slots[role] = &triple->object;
            return true;
        }
    return false;
}

static bool read_pattern(SearchCall *call, const Pattern *pattern, GError **error)
{
    bool is_clear = pattern->kind == PATTERN_TRIPLES;
    for (size_t i = 0; is_clear && i < pattern->triples.count; i++)
        is_clear = read_triple(call, &pattern->triples.items[i]);
    return (is_clear && call->slots[ROLE_TEXT]) ||
           fail(error, ERROR_INVALID,
                "SERVICE <" SEARCH_SERVICE "> takes { ?entity gptkbp:searchText \"words\" }, and for the "
                "same variable any of gptkbp:searchLimit, gptkbp:searchRank and gptkbp:searchName");
}

const Slot *service_search_text(const Pattern *service)
{
    SearchCall call = {0};
    bool is_search = text_equal(service->service.endpoint.term.text, TEXT(SEARCH_SERVICE)) &&
                     read_pattern(&call, service->children[0], NULL);
    return is_search ? call.slots[ROLE_TEXT] : NULL;
}

static size_t place_of(Variables variables, Variable variable)
{
    size_t place = 0;
    while (place < variables.count && variables.items[place] != variable)
        place++;
    return place;
}

/* What the pattern or the bound row gives for a role; otherwise TERM_NONE. */
static Term given(const SearchCall *call, Role role)
{
    const Slot *slot = call->slots[role];
    if (!slot || !slot_is_variable(slot))
        return slot ? slot->term : (Term){0};
    size_t place = place_of(call->bound, slot->variable);
    return place < call->bound.count ? call->row[place] : (Term){0};
}

static bool find_hits(SearchCall *call, GError **error)
{
    Term text = given(call, ROLE_TEXT), limit = given(call, ROLE_LIMIT);
    if (call->hits && term_equal(&text, &call->hits[0][ROLE_TEXT]) &&
        term_equal(&limit, &call->hits[0][ROLE_LIMIT]))
        return true;
    TermId most = call->slots[ROLE_LIMIT] ? id_of_inline_term(&limit) : id_of_integer(DEFAULT_LIMIT);
    if (!term_is_literal(&text))
        return fail(error, ERROR_INVALID, "gptkbp:searchText needs a literal, or a variable bound to one");
    if (!id_in(most, ZERO_ID, id_of_integer(SEARCH_MAX_HITS + 1)))
        return fail(error, ERROR_INVALID, "gptkbp:searchLimit needs an integer up to %d", SEARCH_MAX_HITS);

    g_autoptr(GArray) hits = search_find(call->index, &call->reading, text.text, (size_t)id_integer(most));
    arena_reset(&call->arena);
    call->hit_count = hits->len;
    call->hits = hits->len ? arena_array(&call->arena, hits->len, sizeof *call->hits) : NULL;
    for (guint i = 0; i < hits->len; i++) {
        const SearchHit *hit = &g_array_index(hits, SearchHit, i);
        const TermId ids[ROLE_COUNT] = {
            [ROLE_ENTITY] = hit->entity, [ROLE_RANK] = id_of_integer(i + 1), [ROLE_NAME] = hit->name};
        txn_terms(call->reading.txn, ids, ROLE_COUNT, &call->arena, call->hits[i]);
        call->hits[i][ROLE_TEXT] = text;
        call->hits[i][ROLE_LIMIT] = limit;
    }
    return txn_check(call->reading.txn, error);
}

/* False if the hit disagrees with what is given. */
static bool fill_solution(SearchCall *call, const Term *hit)
{
    memset(call->solution, 0, call->variables.count * sizeof(Term));
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Slot *slot = call->slots[role];
        size_t place = slot && slot_is_variable(slot) ? place_of(call->variables, slot->variable) : SIZE_MAX;
        Term wanted = given(call, role);
        if (place < call->variables.count) {
            wanted = wanted.kind != TERM_NONE ? wanted : call->solution[place];
            call->solution[place] = hit[role];
        }
        if (wanted.kind != TERM_NONE && !term_equal(&wanted, &hit[role]))
            return false;
    }
    return true;
}

bool service_search(const Pattern *service, Txn *txn, SearchIndex *index, Variables bound,
                    const Term *bound_rows, size_t bound_row_count, SolutionSink sink, void *context,
                    GError **error)
{
    g_auto(SearchCall) call = {.variables = service->service.variables, .bound = bound, .index = index};
    if (!read_pattern(&call, service->children[0], error))
        return false;
    call.solution = g_new(Term, call.variables.count + 1);
    reading_init(&call.reading, txn, READ_DEFAULT_GRAPH);
    for (size_t row = 0; row < bound_row_count; row++) {
        call.row = bound_rows + row * bound.count;
        if (!find_hits(&call, error))
            return false;
        for (size_t i = 0; i < call.hit_count; i++)
            if (fill_solution(&call, call.hits[i]) && !sink(context, call.solution, error))
                return false;
    }
    return true;
}
