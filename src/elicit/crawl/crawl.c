#include "elicit/crawl/crawl.h"

#include "elicit/crawl/explorer.h"
#include "elicit/crawl/phrases.h"
#include "elicit/crawl/positions.h"
#include "kb/folder.h"

#include <math.h>

/* For estimates before the ledger knows better. */
#define USUAL_GROUPS_PER_ENTITY 0.15

struct Crawl {
    const char *path;
    Store *store;
    Ledger *ledger;
    Plan *plan;
    Asker *asker;
    Frontier *frontier;
    Classifier *classifier;
};

static bool fail_for_want_of_seeds(const char *path, GError **error)
{
    return fail(error, ERROR_USAGE, "%s has no crawl to go on with; give a seed, such as \"Vannevar Bush\"",
                path);
}

static bool open_files(Crawl *crawl, bool has_seeds, GError **error)
{
    if (!has_seeds && !g_file_test(crawl->path, G_FILE_TEST_EXISTS))
        return fail_for_want_of_seeds(crawl->path, error);
    crawl->store = store_open(crawl->path, has_seeds ? STORE_CREATE : STORE_EXISTING, error);
    crawl->ledger = crawl->store ? kb_open_ledger(crawl->path, LEDGER_ASK, error) : NULL;
    if (!crawl->ledger)
        return false;
    bool has_crawl;
    return crawl_tables_exist(crawl->ledger, &has_crawl, error) &&
           (has_crawl || has_seeds || fail_for_want_of_seeds(crawl->path, error));
}

static bool make_plan(Crawl *crawl, const CrawlRequest *request, GError **error)
{
    g_autoptr(Txn) txn = txn_begin_read(crawl->store, error);
    int64_t backlog;
    Spending spending;
    if (!txn || !writer_backlog(txn, crawl->ledger, &backlog, error) ||
        !ledger_spending(crawl->ledger, FACTS_TASK, &spending, error))
        return false;
    crawl->plan = plan_new(txn, request, error);
    crawl->asker = crawl->plan ? asker_new(crawl->ledger, &crawl->plan->model, error) : NULL;
    if (!crawl->asker)
        return false;
    plan_note_model(crawl->plan, crawl->asker);
    return request->mix || !spending.answers || plan_check_same_questions(crawl->plan, txn, error);
}

/* Adds what the user asked for to what an earlier run left. */
static bool add_work(Crawl *crawl, const char *const *seeds, GError **error)
{
    Frontier *frontier = crawl->frontier;
    return (!crawl->plan->follows_series || frontier_follow_series(frontier, error)) &&
           (!crawl->plan->model.retry_failed || (frontier_release(frontier, ENTITY_FAILED, error) &&
                                                 classifier_retry(crawl->classifier, error))) &&
           frontier_add_seeds(frontier, seeds, error) &&
           verdicts_save(frontier_verdicts(frontier), ledger_database(crawl->ledger), error);
}

/* It leaves the ledger's transaction open. */
static bool prepare_frontier(Crawl *crawl, const char *const *seeds, GError **error)
{
    sqlite3 *database = ledger_database(crawl->ledger);
    if (!sql_execute(database, "BEGIN IMMEDIATE", error))
        return false;
    crawl->frontier = frontier_open(crawl->ledger, error);
    crawl->classifier = crawl->frontier ? classifier_open(crawl->ledger, crawl->frontier, error) : NULL;
    int changes_before = sqlite3_total_changes(database);
    return crawl->classifier && add_work(crawl, seeds, error) &&
           (sqlite3_total_changes(database) == changes_before || positions_disturb(crawl->ledger, error));
}

Crawl *crawl_open(const char *path, const CrawlRequest *request, GError **error)
{
    g_autoptr(Crawl) crawl = g_new0(Crawl, 1);
    crawl->path = path;
    bool done = open_files(crawl, request->seeds[0] != NULL, error) && make_plan(crawl, request, error) &&
                prepare_frontier(crawl, request->seeds, error);
    return done ? g_steal_pointer(&crawl) : NULL;
}

void crawl_close(Crawl *crawl)
{
    if (!crawl)
        return;
    classifier_close(crawl->classifier);
    frontier_close(crawl->frontier);
    asker_free(crawl->asker);
    plan_free(crawl->plan);
    ledger_close(crawl->ledger);
    store_close(crawl->store);
    g_free(crawl);
}

const Plan *crawl_plan(const Crawl *crawl)
{
    return crawl->plan;
}

/* What is too little for more facts may still pay for the verdicts that the last ones are waiting for. */
static bool explore_within_budget(const Expedition *expedition, Stop *stop, GError **error)
{
    if (!explore(expedition, expedition->plan->max_entities, stop, error))
        return false;
    if (*stop != STOP_BUDGET)
        return true;
    if (!explore(expedition, 0, stop, error))
        return false;
    if (*stop == STOP_FINISHED)
        *stop = STOP_BUDGET;
    return true;
}

/* Entities that move to a lower layer may come within the limit on depth. */
static bool explore_in_order(const Expedition *expedition, Stop *stop, GError **error)
{
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        if (!explore_within_budget(expedition, stop, error) ||
            (*stop == STOP_FINISHED &&
             !positions_restore(expedition->ledger, expedition->progress, &has_moved, error)))
            return false;
    }
    return true;
}

bool crawl_run(Crawl *crawl, Progress *progress, CrawlResult *result, GError **error)
{
    if (!plan_remember(crawl->plan, crawl->store, error) ||
        !sql_execute(ledger_database(crawl->ledger), "COMMIT", error))
        return false;
    Writer *writer = writer_start(crawl->path, frontier_verdicts(crawl->frontier), error);
    if (!writer)
        return false;
    const Expedition expedition = {crawl->plan,       crawl->ledger, crawl->asker, crawl->frontier,
                                   crawl->classifier, writer,        progress};
    if (!explore_in_order(&expedition, &result->stop, error)) {
        writer_finish(writer, true, NULL);
        return false;
    }
    return writer_finish(writer, result->stop == STOP_INTERRUPTED, error) &&
           crawl_status(crawl->ledger, &result->status, error) &&
           frontier_count_waiting(crawl->frontier, crawl->plan->max_depth, &result->in_depth, error) &&
           ledger_spending(crawl->ledger, NULL, &result->spending, error);
}

static bool estimate_entities(Crawl *crawl, int64_t count, Estimate *estimate, GError **error)
{
    Spending facts, groups;
    if (!ledger_spending(crawl->ledger, FACTS_TASK, &facts, error) ||
        !ledger_spending(crawl->ledger, ENTITIES_TASK, &groups, error))
        return false;
    double groups_per_entity =
        facts.answers ? (double)groups.answers / (double)facts.answers : USUAL_GROUPS_PER_ENTITY;
    if (!asker_estimate(crawl->asker, &crawl->plan->facts_task, count, &facts, error) ||
        !asker_estimate(crawl->asker, &crawl->plan->entities_task,
                        (int64_t)ceil((double)count * groups_per_entity), &groups, error))
        return false;
    *estimate = (Estimate){count,
                           {.requests = facts.requests + groups.requests,
                            .unpriced = facts.unpriced + groups.unpriced,
                            .tokens = {.input = facts.tokens.input + groups.tokens.input,
                                       .output = facts.tokens.output + groups.tokens.output},
                            .dollars = facts.dollars + groups.dollars}};
    return true;
}

bool crawl_estimate(Crawl *crawl, Estimate *whole, Estimate *allowed, GError **error)
{
    CrawlStatus status;
    int64_t in_depth;
    if (!crawl_status(crawl->ledger, &status, error) ||
        !frontier_count_waiting(crawl->frontier, crawl->plan->max_depth, &in_depth, error))
        return false;
    int64_t room = MAX(0, crawl->plan->max_entities - crawl_status_asked(&status));
    return estimate_entities(crawl, status.entities[ENTITY_WAITING], whole, error) &&
           estimate_entities(crawl, MIN(room, in_depth), allowed, error);
}
