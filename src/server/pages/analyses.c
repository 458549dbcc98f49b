/* The report on /statistics, and the verdicts on an entity's page. */
#include "server/pages/analyses.h"

#include "analyze/content.h"
#include "analyze/precision.h"
#include "server/pages/entity.h"
#include "server/report_view.h"

/* ---- The report ---- */

typedef struct {
    Report *report;
    GError *error;
} Attempt;

static void attempt_clear(void *item)
{
    Attempt *attempt = item;
    report_free(attempt->report);
    g_clear_error(&attempt->error);
}

static void drop_charted(Report *report)
{
    static const char *const charted[] = {"classes", "relations", "distribution", NULL};
    for (guint i = report->figures->len; i--;)
        if (g_strv_contains(charted, ((Figure *)report->figures->pdata[i])->id))
            g_ptr_array_remove_index(report->figures, i);
}

/* It runs to its end though the visitor leaves, since the next one gets the result. */
static GArray *make_report(void *context)
{
    const Visit *visit = context;
    Attempt attempt = {0};
    ContentOptions options = {.path = visit->site->path, .memory_limit = visit->site->memory_limit};
    attempt.report = content_report(visit->txn, &options, &attempt.error);
    if (attempt.report)
        drop_charted(attempt.report);
    GArray *attempts = g_array_new(false, false, sizeof attempt);
    g_array_set_clear_func(attempts, attempt_clear);
    return g_array_append_val(attempts, attempt);
}

void add_analyses(Page *page)
{
    Visit *visit = page->visit;
    g_autoptr(GArray) attempts = memo_get(visit->site->memos, visit->txn, "report", make_report, visit);
    const Attempt *attempt = &g_array_index(attempts, Attempt, 0);
    if (attempt->report)
        view_set_report(page->view, page->arena, attempt->report, "query");
    else
        view_set(page->view, "problem", page_format(page, "%s", attempt->error->message));
}

/* ---- Verdicts ---- */

/* The columns of report-evidence.rq. */
enum { CHECK, STUDY, RELATION, OBJECT, VERDICT, JUDGE, TITLE, SNIPPET, SOURCE };

static void set_term(Page *page, View *view, const char *name, const Term *term)
{
    view_set(view, name, arena_copy(page->arena, term->text));
}

static View *add_check(Page *page, Analysis *analysis, View *section, const Term *row)
{
    View *check = view_append(section, "checks");
    set_term(page, check, "verdict", &row[VERDICT]);
    set_term(page, check, "judge", &row[JUDGE]);
    set_term(page, check, "has_snippets", &row[SNIPPET]);
    const char *question =
        text_equal(row[STUDY].text, TEXT("wikidata")) ? "In Wikidata" : "The entity exists";
    view_set(check, "claim",
             row[RELATION].text.length ? page_format(page, "%s %s", analysis_label(analysis, &row[RELATION]),
                                                     analysis_stored_label(analysis, &row[OBJECT]))
                                       : text_of(question));
    return check;
}

bool add_verdicts(Page *page, const Entity *entity, GError **error)
{
    Txn *txn = page->visit->txn;
    Term graph = term_iri(
        page_format(page, "%s" VERDICTS_GRAPH, page->visit->prefixes->items[PREFIX_GPTKBP].iri.data));
    Term subject = page_term(page, entity->id);
    if (subject.kind != TERM_IRI || !txn_has_graph(txn, &graph))
        return true;
    g_auto(Analysis) analysis = analysis_open(txn, NULL);
    Findings found = analysis_select(&analysis, NULL, "report-evidence",
                                     (const char *[]){"entity", analysis_sparql(&analysis, &subject), NULL});
    View *section = found.count ? view_append(page->view, "verdicts") : NULL, *check = NULL;
    for (size_t i = 0; i < found.count; i++) {
        const Term *row = found.rows[i];
        if (!i || !term_equal(&row[CHECK], &found.rows[i - 1][CHECK]))
            check = add_check(page, &analysis, section, row);
        if (!row[SNIPPET].text.length)
            continue;
        Link source = {.text = arena_copy(page->arena, row[TITLE].text),
                       .address = web_address(arena_copy(page->arena, row[SOURCE].text))};
        set_term(page, view_append_link(check, "snippets", source), "snippet", &row[SNIPPET]);
    }
    return analysis_check(&analysis, error);
}
