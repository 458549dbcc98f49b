#include "cli/mining.h"

#include "kb/folder.h"

#include <stdio.h>

bool mining_open(Mining *mining, const char *path, StoreMode mode, const ModelSettings *given, GError **error)
{
    *mining = (Mining){.path = path, .store = store_open(path, mode, error)};
    g_autoptr(Txn) txn = mining->store ? txn_begin_read(mining->store, error) : NULL;
    if (!txn)
        return false;
    mining->vocabulary = vocabulary_new(txn);
    mining->plan = plan_new(txn, &(CrawlRequest){.model = given}, error);
    return mining->plan != NULL;
}

void mining_clear(Mining *mining)
{
    inquiry_free(mining->inquiry);
    progress_free(mining->progress);
    asker_free(mining->asker);
    ledger_close(mining->ledger);
    plan_free(mining->plan);
    vocabulary_free(mining->vocabulary);
    store_close(mining->store);
}

bool mining_has_model(const Mining *mining)
{
    const ModelSettings *model = &mining->plan->model;
    const char *address = g_getenv("OPENAI_BASE_URL");
    return model->addresses || model->model || model->replay_file || model->batch_folder ||
           (address && *address);
}

bool mining_lock(Mining *mining, GError **error)
{
    if (!mining->ledger)
        mining->ledger = kb_open_ledger(mining->path, LEDGER_ASK, error);
    return mining->ledger != NULL;
}

bool mining_connect(Mining *mining, const char *prompt_folder, GError **error)
{
    mining->asker =
        mining_lock(mining, error) ? asker_new(mining->ledger, &mining->plan->model, error) : NULL;
    if (!mining->asker)
        return false;
    mining->progress = progress_new();
    mining->inquiry = inquiry_new(mining->asker, prompt_folder, mining->progress);
    return true;
}

void mining_report(Mining *mining)
{
    static const char *const stops[] = {
        [STOP_BUDGET] = "Stopped before passing the budget. To go on, run this again with a higher --budget.",
        [STOP_INTERRUPTED] = "Interrupted; every answer is kept. To go on, run this again.",
        [STOP_WAITING] = "Waiting for result files in the batch folder. When they are there, run this again.",
    };
    g_clear_pointer(&mining->progress, progress_free);
    InquiryTally tally = inquiry_tally(mining->inquiry);
    if (tally.failures)
        fprintf(stderr, "%u failed for want of a usable answer; --retry-failed asks again.\n",
                tally.failures);
    if (tally.stop != STOP_FINISHED)
        fprintf(stderr, "%s\n", stops[tally.stop]);
}
