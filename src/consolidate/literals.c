/* The step "literals": types the numbers, or the dates, of a relation whose values are mostly of that kind.
 */
#include "consolidate/reading.h"
#include "consolidate/step_run.h"
#include "rdf/value.h"

static const Text datatypes[] = {
    [READING_INTEGER] = TEXT_INIT(XSD_NS "integer"),
    [READING_DECIMAL] = TEXT_INIT(XSD_NS "decimal"),
    [READING_DATE] = TEXT_INIT(XSD_NS "date"),
    [READING_MONTH] = TEXT_INIT(XSD_NS "gYearMonth"),
};

/* A text that reads as a value. */
typedef struct {
    Text text;
    uint64_t facts;
} Candidate;

/* The values of one relation, counted by facts. */
typedef struct {
    uint64_t facts, numbers, years, dates;
    bool has_english_marks, has_other_marks; /* such as 2.5 or 1,000,000, and 2,5 or 1.000.000 */
    bool has_padded_number;                  /* such as 02139 */
    size_t min_digits, max_digits;
    GArray *candidates;
    Arena arena;
} Census;

/* What one distinct value adds to the census for each of its facts. */
typedef struct {
    bool is_number, is_year, is_date, is_candidate;
} Tally;

static size_t count_bytes(Text text, const char *wanted)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.data[i] && strchr(wanted, text.data[i]);
    return count;
}

static void note_spelling(Census *census, Text text, const Reading *reading)
{
    if (!text.length || text.length >= READING_MAX_BYTES || count_bytes(text, "0123456789.,-") < text.length)
        return;
    if (count_bytes(text, ".,-") == 0) {
        census->has_padded_number |= text.data[0] == '0' && text.length > 3;
        census->min_digits = MIN(census->min_digits, text.length);
        census->max_digits = MAX(census->max_digits, text.length);
    } else if (count_bytes(text, ".,") && reading->kind < READING_DATE && !reading->is_doubtful) {
        *(reading->kind == READING_TEXT ? &census->has_other_marks : &census->has_english_marks) = true;
    }
}

static Tally tally_value(Census *census, const Term *term)
{
    if (term->kind == TERM_TYPED) {
        Value value;
        value_from_term(term, &value);
        census->has_english_marks |= value.kind == VALUE_DECIMAL;
        return (Tally){.is_number = value_is_number(&value),
                       .is_date = value_is_moment(&value),
                       .is_year = value.kind == VALUE_INTEGER && tells_time(term->text)};
    }
    if (term->kind != TERM_STRING)
        return (Tally){0};
    Reading reading = read_value(term->text);
    note_spelling(census, term->text, &reading);
    if (reading.kind == READING_TEXT)
        return (Tally){0};
    Candidate candidate = {arena_copy(&census->arena, term->text), 0};
    g_array_append_val(census->candidates, candidate);
    return (Tally){.is_number = reading.kind < READING_DATE,
                   .is_date = reading.kind >= READING_DATE,
                   .is_year = reading.kind == READING_INTEGER && tells_time(term->text),
                   .is_candidate = true};
}

/* A relation's facts come grouped by value, so each value is read once. */
static void take_census(Census *census, Txn *txn, const Term *relation)
{
    g_autoptr(Matches) matches = txn_match(txn, &(Quad){.predicate = *relation}, MATCH_ONE_GRAPH);
    g_auto(Arena) arena = {0};
    Term value = {0};
    Tally tally = {0};
    for (const Quad *fact; (fact = matches_next(matches)); census->facts++) {
        if (!term_equal(&fact->object, &value)) {
            arena_reset(&arena);
            value = term_copy(&arena, &fact->object);
            tally = tally_value(census, &value);
        }
        census->numbers += tally.is_number;
        census->years += tally.is_year;
        census->dates += tally.is_date;
        if (tally.is_candidate)
            g_array_index(census->candidates, Candidate, census->candidates->len - 1).facts++;
    }
}

static bool is_certain(const Census *census, const Name *relation, const Reading *reading)
{
    /* Bare years are dates too, but could be numbers, so they stay as they are among dates. */
    bool is_of_dates = census->dates >= census->years && 2 * (census->dates + census->years) > census->facts;
    if (reading->kind >= READING_DATE)
        return is_of_dates && !reading->is_doubtful;
    bool is_of_codes = (census->has_padded_number && census->min_digits == census->max_digits) ||
                       names_code(relation->words);
    return !is_of_dates && !is_of_codes && 2 * census->numbers > census->facts &&
           (!reading->is_doubtful || (census->has_english_marks && !census->has_other_marks));
}

/* Gives how many facts it types. */
static uint64_t plan_relation(StepRun *run, const Name *relation)
{
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    Census census = {.min_digits = SIZE_MAX, .candidates = candidates};
    take_census(&census, run->snapshot, &relation->iri);
    uint64_t typed = 0;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        Reading reading = read_value(candidate->text);
        if (!is_certain(&census, relation, &reading))
            continue;
        Term value = term_typed(text_of(reading.value), datatypes[reading.kind]);
        step_plan_add_row(run->plan, "($ $ $)", (Term[]){relation->iri, term_string(candidate->text), value});
        typed += candidate->facts;
    }
    if (typed)
        step_plan_describe(run->plan, "%s: %s of %s values", relation->label, progress_count(typed).text,
                           progress_count(census.facts).text);
    arena_clear(&census.arena);
    return typed;
}

bool plan_literals_step(StepRun *run, GError **error)
{
    g_autoptr(GArray) relations = step_run_relations(run, error);
    if (!relations)
        return false;
    step_plan_start_rows(run->plan,
                         "DELETE { ?s ?relation ?text } INSERT { ?s ?relation ?value }\n"
                         "WHERE { VALUES (?relation ?text ?value) {",
                         "} ?s ?relation ?text }");
    uint64_t facts = 0;
    uint64_t typed_relations = 0;
    for (guint i = 0; i < relations->len; i++) {
        const Name *relation = &g_array_index(relations, Name, i);
        if (term_equal(&relation->iri, &run->vocabulary->instance_of))
            continue;
        uint64_t typed = plan_relation(run, relation);
        facts += typed;
        typed_relations += typed > 0;
        progress_update(run->options->progress, PROGRESS_UNKNOWN, "reading the values of %s",
                        relation->label);
    }
    step_plan_summarize(run->plan, "%s values of %s relations typed", progress_count(facts).text,
                        progress_count(typed_relations).text);
    return true;
}
