#include "analyze/verify.h"

#include "analyze/judge.h"
#include "kb/folder.h"
#include "kb/settings.h"

#define USUAL_JUDGE "gpt-4.1-mini"
#define OTHER_JUDGE "gpt-4.1"

/* After so many failures in a row, the service is taken to be down. */
enum { MAX_FAILED_SEARCHES = 10 };

typedef struct {
    const VerifyOptions *options;
    Store *store;
    Ledger *ledger;
    SnippetSource *search, *wikidata;
    ModelSettings judge;
    Asker *asker;
    Arena tasks;
} Verifier;

static void verifier_clear(Verifier *verifier)
{
    asker_free(verifier->asker);
    snippet_source_free(verifier->search);
    snippet_source_free(verifier->wikidata);
    ledger_close(verifier->ledger);
    store_close(verifier->store);
    arena_clear(&verifier->tasks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verifier, verifier_clear)

/* A model is its own judge only if the user names it. */
static bool open_judge(Verifier *verifier, GError **error)
{
    g_autoptr(Txn) txn = txn_begin_read(verifier->store, error);
    if (!txn)
        return false;
    g_autofree char *crawled = setting_get(txn, SETTING_MODEL);
    const ModelSettings *given = verifier->options->model;
    verifier->judge = *given;
    if (!given->model && !given->addresses && !given->replay_file && !g_getenv("OPENAI_BASE_URL"))
        verifier->judge.model = crawled && g_str_has_prefix(crawled, USUAL_JUDGE) ? OTHER_JUDGE : USUAL_JUDGE;
    verifier->asker = asker_new(verifier->ledger, &verifier->judge, error);
    return verifier->asker &&
           (given->model || g_strcmp0(asker_model(verifier->asker), crawled) != 0 ||
            fail(error, ERROR_USAGE,
                 "%s would judge its own facts; name another with --judge, or this one if you mean it",
                 crawled));
}

/* All that the studies need, so that no mistake shows only after hours of searching. */
static bool verifier_open(Verifier *verifier, GError **error)
{
    const VerifyOptions *options = verifier->options;
    const bool *is_chosen = options->is_chosen;
    bool searches = is_chosen[STUDY_ENTITIES] || is_chosen[STUDY_TRIPLES];
    verifier->store = store_open(options->path, STORE_EXISTING, error);
    verifier->ledger = verifier->store ? kb_open_ledger(options->path, LEDGER_ASK, error) : NULL;
    if (!*error && searches)
        verifier->search = snippet_source_new(&options->search, verifier->ledger, error);
    if (!*error && is_chosen[STUDY_WIKIDATA])
        verifier->wikidata = snippet_source_new(&options->wikidata, verifier->ledger, error);
    return !*error &&
           (!(searches || is_chosen[STUDY_EDGES] || is_chosen[STUDY_PARENTS]) || open_judge(verifier, error));
}

static bool search_all(SnippetSource *source, GArray *checks, Progress *progress, GError **error)
{
    for (guint i = 0, failures = 0; i < checks->len; i++) {
        Check *check = &g_array_index(checks, Check, i);
        progress_update(progress, (double)i / checks->len, "searching");
        json_object *snippets = snippets_find(source, check->search, error);
        failures = snippets ? 0 : failures + 1;
        if (snippets) {
            json_set(check->question, "snippets", snippets);
            continue;
        }
        if (!g_error_matches(*error, GPTKB_ERROR, ERROR_REMOTE))
            return false;
        progress_note(progress, "%s is " NOT_CHECKED ": %s", check->claim, (*error)->message);
        g_clear_error(error);
        if (failures == MAX_FAILED_SEARCHES) {
            progress_note(progress, "The searches keep failing, so the rest is " NOT_CHECKED
                                    ". The same command goes on.");
            break;
        }
    }
    return true;
}

/* Leaves the item with the very label as the first snippet. */
static void look_up(Check *check)
{
    enum { EXACT, FOUND, MISSING };
    json_object *items = json_field(check->question, "snippets");
    size_t count = json_length(items), exact = 0;
    while (exact < count && !json_field_is(json_item(items, exact), "title", check->claim))
        exact++;
    if (exact && exact < count)
        json_object_array_del_idx(items, 0, exact);
    if (items)
        check->verdict = study_kinds[STUDY_WIKIDATA].verdicts[exact < count ? EXACT
                                                              : count       ? FOUND
                                                                            : MISSING];
}

static bool decide(Verifier *verifier, Study study, GArray *checks, GError **error)
{
    const VerifyOptions *options = verifier->options;
    SnippetSource *source = study == STUDY_WIKIDATA ? verifier->wikidata : verifier->search;
    if (study < STUDY_EDGES && !search_all(source, checks, options->progress, error))
        return false;
    for (guint i = 0; study == STUDY_WIKIDATA && i < checks->len; i++)
        look_up(&g_array_index(checks, Check, i));
    if (study != STUDY_WIKIDATA && !judge_checks(verifier->asker, study, checks, options->prompt_folder,
                                                 options->progress, &verifier->tasks, error))
        return false;
    for (guint i = 0; i < checks->len; i++)
        if (g_array_index(checks, Check, i).verdict)
            return true;
    return !checks->len ||
           fail(error, ERROR_REMOTE, "all %u drawn for '%s' are " NOT_CHECKED ", so earlier verdicts stay",
                checks->len, study_kinds[study].name);
}

static bool run_study(Verifier *verifier, Study study, GError **error)
{
    g_autoptr(Txn) txn = txn_begin_read(verifier->store, error);
    if (!txn)
        return false;
    g_auto(Analysis) analysis = analysis_open(txn, NULL);
    g_autoptr(GArray) checks = sample_draw(&analysis, study, &verifier->options->sample);
    if (!analysis_check(&analysis, error))
        return false;
    /* Searching takes hours, and an open snapshot would make the store grow meanwhile. */
    g_clear_pointer(&txn, txn_free);
    const char *judge = study == STUDY_WIKIDATA ? NULL : asker_model(verifier->asker);
    return decide(verifier, study, checks, error) &&
           checks_store(verifier->store, study, checks, judge, verifier->options->links, error);
}

Report *verify_report(const VerifyOptions *options, GError **error)
{
    g_auto(Verifier) verifier = {.options = options};
    if (!verifier_open(&verifier, error))
        return NULL;
    for (Study study = 0; study < STUDY_COUNT; study++)
        if (options->is_chosen[study] && !run_study(&verifier, study, error))
            return NULL;
    g_autoptr(Txn) txn = txn_begin_read(verifier.store, error);
    if (!txn)
        return NULL;
    g_autoptr(Report) report = report_new("Verification");
    g_auto(Analysis) analysis = analysis_open(txn, report);
    for (Study study = 0; study < STUDY_COUNT; study++) {
        if (options->is_chosen[study] && !precision_is_studied(&analysis, study))
            report_add_figure(report, study_kinds[study].name, study_kinds[study].title, "verdict");
        else if (options->is_chosen[study])
            precision_add_figures(&analysis, study);
    }
    return analysis_check(&analysis, error) ? g_steal_pointer(&report) : NULL;
}
