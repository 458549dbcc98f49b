#include "elicit/crawl/handover.h"

#include "elicit/crawl/classifier.h"
#include "kb/folder.h"

struct Handover {
    Ledger *ledger;
    Frontier *frontier;
    Classifier *classifier;
};

Handover *handover_begin(const char *path, GError **error)
{
    g_autoptr(Handover) handover = g_new0(Handover, 1);
    handover->ledger = kb_open_ledger(path, LEDGER_ASK, error);
    if (handover->ledger && sql_execute(ledger_database(handover->ledger), "BEGIN IMMEDIATE", error))
        handover->frontier = frontier_open(handover->ledger, error);
    if (handover->frontier)
        handover->classifier = classifier_open(handover->ledger, handover->frontier, error);
    return handover->classifier ? g_steal_pointer(&handover) : NULL;
}

void handover_free(Handover *handover)
{
    if (!handover)
        return;
    classifier_close(handover->classifier);
    frontier_close(handover->frontier);
    ledger_close(handover->ledger);
    g_free(handover);
}

bool handover_add_entity(Handover *handover, Text label, int layer, bool is_explored, GError **error)
{
    return verdicts_get(frontier_verdicts(handover->frontier), label) == VERDICT_ENTITY ||
           frontier_add_imported(handover->frontier, label, layer,
                                 is_explored ? ENTITY_IMPORTED : ENTITY_WAITING, error);
}

bool handover_add_literal(Handover *handover, Text phrase, GError **error G_GNUC_UNUSED)
{
    Verdicts *verdicts = frontier_verdicts(handover->frontier);
    if (verdicts_get(verdicts, phrase) == VERDICT_NONE)
        verdicts_settle(verdicts, phrase, VERDICT_LITERAL);
    return true;
}

bool handover_add_unclassified(Handover *handover, Text phrase, Text parent, GError **error)
{
    if (verdicts_get(frontier_verdicts(handover->frontier), phrase) != VERDICT_NONE)
        return true;
    Entity entity;
    return frontier_find_imported(handover->frontier, parent, &entity, error) &&
           (!entity.id || classifier_add_phrase(handover->classifier, &entity, phrase, error));
}

bool handover_commit(Handover *handover, GError **error)
{
    sqlite3 *database = ledger_database(handover->ledger);
    return verdicts_save(frontier_verdicts(handover->frontier), database, error) &&
           sql_execute(database, "COMMIT", error);
}
