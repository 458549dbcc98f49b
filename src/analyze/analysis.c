#include "analyze/analysis.h"

#include "base/resource.h"
#include "consolidate/step_run.h"
#include "kb/settings.h"
#include "rdf/escape.h"
#include "sparql/parse.h"

Analysis analysis_open(Txn *txn, Report *report)
{
    return (Analysis){.txn = txn,
                      .vocabulary = vocabulary_new(txn),
                      .report = report,
                      .fact_relations = g_hash_table_new(NULL, NULL)};
}

void analysis_clear(Analysis *analysis)
{
    vocabulary_free(analysis->vocabulary);
    g_hash_table_unref(analysis->fact_relations);
    g_clear_error(&analysis->error);
    arena_clear(&analysis->arena);
}

bool analysis_check(Analysis *analysis, GError **error)
{
    if (!analysis->error)
        return txn_check(analysis->txn, error);
    g_propagate_error(error, g_steal_pointer(&analysis->error));
    return false;
}

static GString *read_query(const char *name, const char *const *values)
{
    g_autofree char *path = g_strdup_printf("sparql-examples/%s.rq", name);
    GString *text = g_string_new(resource_text(path).data);
    for (; values && *values; values += 2) {
        g_autofree char *opening = g_strdup_printf("VALUES ?%s { ", values[0]);
        const char *old = strstr(text->str, opening) + strlen(opening);
        gssize place = old - text->str;
        g_string_erase(text, place, strstr(old, " }") - old);
        g_string_insert(text, place, values[1]);
    }
    return text;
}

typedef struct {
    Arena *arena;
    size_t width;
    GPtrArray *rows;
} Gathering;

static bool gather_row(void *context, const Term *terms, G_GNUC_UNUSED GError **error)
{
    Gathering *gathering = context;
    Term *row = arena_new(gathering->arena, Term, gathering->width);
    for (size_t i = 0; i < gathering->width; i++)
        row[i] = terms[i].kind == TERM_NONE ? term_iri(TEXT("")) : term_copy(gathering->arena, &terms[i]);
    g_ptr_array_add(gathering->rows, row);
    return true;
}

Findings analysis_select(Analysis *analysis, Figure *figure, const char *name, const char *const *values)
{
    g_autoptr(GString) text = read_query(name, values);
    if (figure) {
        FigureQuery source = {name, arena_copy(figure->arena, text_of(text->str)).data};
        g_array_append_val(figure->queries, source);
        progress_update(analysis->progress, PROGRESS_UNKNOWN, "%s", figure->title);
    }
    g_autofree char *base = setting_get(analysis->txn, SETTING_BASE);
    g_autoptr(Query) query =
        analysis->error ? NULL
                        : query_parse(text_of(text->str), &(ParseOptions){.address = base}, &analysis->error);
    if (!query)
        return (Findings){0};
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    Gathering gathering = {&analysis->arena, query->root->select.projection.count, rows};
    if (!query_select(query, analysis->txn, &analysis->run, gather_row, &gathering, &analysis->error))
        return (Findings){0};
    Findings findings = {arena_new(&analysis->arena, const Term *, rows->len), rows->len};
    for (size_t i = 0; i < findings.count; i++)
        findings.rows[i] = rows->pdata[i];
    return findings;
}

double findings_number(Findings findings, size_t column)
{
    return findings.count ? term_number(&findings.rows[0][column]) : 0;
}

double term_number(const Term *term)
{
    g_autofree char *text = g_strdup_printf("%.*s", TEXT_ARGS(term->text));
    return g_ascii_strtod(text, NULL);
}

const char *analysis_label(Analysis *analysis, const Term *term)
{
    g_autoptr(GString) label = g_string_new(NULL);
    return arena_copy(&analysis->arena, name_label(analysis->vocabulary, term, label)).data;
}

const char *analysis_sparql(Analysis *analysis, const Term *term)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Output) output = output_new_string(text);
    output_turtle_term(output, term, analysis->vocabulary->prefixes);
    output_flush(output, NULL);
    return arena_copy(&analysis->arena, text_of(text->str)).data;
}

const char *analysis_stored_label(Analysis *analysis, const Term *term)
{
    Term label = analysis_object(analysis, term, &analysis->vocabulary->label);
    return analysis_label(analysis, label.kind == TERM_NONE ? term : &label);
}

Term analysis_object(Analysis *analysis, const Term *subject, const Term *predicate)
{
    g_autoptr(Matches) matches =
        txn_match(analysis->txn, &(Quad){.subject = *subject, .predicate = *predicate}, MATCH_ONE_GRAPH);
    const Quad *quad = matches_next(matches);
    return quad ? term_copy(&analysis->arena, &quad->object) : (Term){0};
}
