/* SERVICE. The distinct keys of a batch go to the endpoint, some at a time, and the answers join as a table.
 */
#include "search/search.h"
#include "sparql/engine/steps.h"
#include "sparql/service.h"
#include "sparql/service/search.h"

enum { KEYS_PER_CALL = 200 };

typedef struct {
    Stage stage;
    Lookup answers;
    TermId endpoint; /* whose answers they are */
    bool failed;     /* and was SILENT */
    SearchIndex *own_index;
} ServiceStage;

static const ServiceStep *step_of(const ServiceStage *service)
{
    return (const ServiceStep *)service->stage.step;
}

static void close_service(Stage *stage)
{
    lookup_clear(&((ServiceStage *)stage)->answers);
    search_index_free(((ServiceStage *)stage)->own_index);
}

static bool take_answer(void *context, const Term *terms, GError **error)
{
    ServiceStage *service = context;
    Table *table = &service->answers.table;
    table_reserve(table, 1);
    for (size_t i = 0; i < table->width; i++)
        run_ids(service->stage.run, &terms[i], 1, IDS_EXACT, &table->columns[i][table->count]);
    table->count++;
    return memory_check(table->limit, 0, error);
}

static bool call(ServiceStage *service, Text endpoint, const Term *rows, size_t count, GError **error)
{
    const ServiceStep *step = step_of(service);
    Run *run = service->stage.run;
    if (!text_equal(endpoint, TEXT(SEARCH_SERVICE)))
        return service_select(step->pattern, endpoint, run->query->variable_names, step->keys, rows, count,
                              run->options, take_answer, service, error);
    if (!run->options->search && !service->own_index)
        service->own_index = search_index_new();
    return run_options_check(run->options, error) &&
           service_search(step->pattern, run->txn,
                          service->own_index ? service->own_index : run->options->search, step->keys, rows,
                          count, take_answer, service, error);
}

/* Keeps, of the answers from `start` on, those to the keys numbered `first` to `last`. Some endpoints ignore
 * bindings, and their other answers would come again in other calls. */
static void keep_asked(ServiceStage *service, size_t start, const KeySet *keys, size_t first, size_t last)
{
    Table *table = &service->answers.table;
    size_t count = table->count - start;
    if (!count)
        return;
    g_autofree const TermId **columns = g_new(const TermId *, keys->keys.width);
    for (size_t i = 0; i < keys->keys.width; i++)
        for (size_t column = 0; column < table->width; column++)
            if (service->answers.variables.items[column] == step_of(service)->keys.items[i])
                columns[i] = table->columns[column] + start;
    g_autofree uint32_t *numbers = g_new(uint32_t, count);
    key_set_find(keys, columns, count, numbers);
    table->count = start;
    for (size_t row = 0; row < count; row++) {
        for (size_t column = 0; column < table->width; column++)
            table->columns[column][table->count] = table->columns[column][start + row];
        table->count += numbers[row] >= first && numbers[row] <= last;
    }
}

/* A blank node of ours matches nothing elsewhere, so keys that have one are left out. */
static bool ask(ServiceStage *service, const Term *endpoint, const KeySet *key_set, GError **error)
{
    const Table *keys = &key_set->keys;
    Run *run = service->stage.run;
    g_auto(Arena) arena = {0};
    Term *rows = arena_new(&arena, Term, KEYS_PER_CALL * keys->width);
    size_t count = 0;
    for (size_t key = 0, first_key = 0; key < keys->count; key++) {
        bool has_blank = false;
        for (size_t i = 0; i < keys->width; i++) {
            run_terms(run, &keys->columns[i][key], 1, &arena, &rows[count * keys->width + i]);
            has_blank |= rows[count * keys->width + i].kind == TERM_BLANK;
        }
        count += !has_blank;
        if (!count || (count < KEYS_PER_CALL && key + 1 < keys->count))
            continue;
        size_t start = service->answers.table.count;
        if (!txn_check(run->txn, error) || !call(service, endpoint->text, rows, count, error))
            return false;
        keep_asked(service, start, key_set, first_key, key);
        first_key = key + 1;
        count = 0;
    }
    return true;
}

static bool is_their_fault(const GError *error)
{
    return error->code != ERROR_MEMORY && error->code != ERROR_TIMEOUT && error->code != ERROR_CANCELLED;
}

static bool fetch(ServiceStage *service, const Batch *batch, TermId endpoint, const uint32_t *rows,
                  size_t count)
{
    const ServiceStep *step = step_of(service);
    Run *run = service->stage.run;
    g_auto(Table) key_rows = {0};
    g_auto(KeySet) keys = {0};
    table_init(&key_rows, step->keys.count, &run->memory);
    key_set_init(&keys, step->keys.count, &run->memory);
    table_append(&key_rows, stage_select(&service->stage, batch, step->keys), rows, count);
    key_set_add(&keys, table_columns(&key_rows), count, NULL);

    lookup_clear(&service->answers);
    service->answers.variables = step->pattern->service.variables;
    table_init(&service->answers.table, service->answers.variables.count, &run->memory);
    g_auto(Arena) arena = {0};
    Term address;
    run_terms(run, &endpoint, 1, &arena, &address);
    GError *error = NULL;
    service->endpoint = endpoint;
    service->failed = address.kind == TERM_IRI
                          ? !ask(service, &address, &keys, &error)
                          : !fail(&error, ERROR_INVALID, "the endpoint of a SERVICE is not bound to an IRI");
    if (service->failed && !(step->pattern->service.silent && is_their_fault(error)))
        return run_fail(run, error);
    g_clear_error(&error);
    if (service->failed) {
        Table *table = &service->answers.table;
        table->count = 0;
        table_reserve(table, 1);
        for (size_t i = 0; i < table->width; i++)
            table->columns[i][0] = NO_ID;
        table->count = 1;
    }
    lookup_index(&service->answers, step->step.input);
    return true;
}

static bool push_service(Stage *stage, const Batch *batch)
{
    ServiceStage *service = (ServiceStage *)stage;
    const ServiceStep *step = step_of(service);
    g_auto(RowList) list = {0};
    g_auto(RowList) scratch = {0};
    for (uint32_t row = 0; row < batch->count; row++)
        row_list_add(&list, (Row){{operand_at(step->endpoint, batch, row), row}});
    row_list_sort(&list, 1, &scratch);
    g_autofree uint32_t *rows = g_new(uint32_t, batch->count);
    for (size_t start = 0, end = 0; start < list.count; start = end) {
        end = row_list_run_end(&list, start, 1);
        for (size_t i = start; i < end; i++)
            rows[i - start] = list.rows[i].at[1];
        TermId endpoint = list.rows[start].at[0];
        bool is_known = endpoint && endpoint == service->endpoint && (!step->keys.count || service->failed);
        if ((!is_known && !fetch(service, batch, endpoint, rows, end - start)) ||
            !lookup_join(&service->answers, stage, batch, rows, end - start))
            return false;
    }
    return stage_flush(stage, batch);
}

const StepClass service_class = {"service", sizeof(ServiceStage), push_service, .close = close_service};
