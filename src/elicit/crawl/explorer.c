/* Entities are asked about in the frontier's order, any number at once. An answer that comes early waits in
 * the ledger until those before it are in, and only then takes its turn. So the first mention of a phrase,
 * and with it every layer, parent and limit, depends on the answers and never on their timing.
 *
 *   frontier -> visits, in flight -> turns, in order -> classifier -> frontier
 *                                                                  -> writer
 */
#include "elicit/crawl/explorer.h"

#include "elicit/crawl/phrases.h"

#define REPORT_INTERVAL (G_TIME_SPAN_SECOND / 4)

typedef struct {
    Entity entity;
    bool is_back;
    Outcome outcome;
    int64_t answer;
} Visit;

typedef struct {
    Expedition with;
    GQueue visits;      /* asked about, and yet to take their turn */
    Entity latest;      /* the place in the frontier; it has no label */
    int64_t room;       /* how many more may be asked about */
    int64_t unanswered; /* the visits that are not back */
    Verdicts *recorded; /* in a replay */
    Facts *facts;
    char *messages[2];
    int64_t next_report;
} Explorer;

static void visit_free(void *visit)
{
    g_free(((Visit *)visit)->entity.label);
    g_free(visit);
}

/* ---- Asking ---- */

/* A layer waits while entities may still join a lower one, as they do after new seeds or retries. */
static bool may_enter(Explorer *explorer, int layer)
{
    if (layer > explorer->with.plan->max_depth)
        return false;
    if (layer == explorer->latest.layer)
        return true;
    const Visit *oldest = g_queue_peek_head(&explorer->visits);
    return (!oldest || oldest->entity.layer >= layer - 1) &&
           classifier_lowest_layer(explorer->with.classifier) >= layer - 1;
}

/* Questions that the budget cannot cover would stand in the way of the verdicts on answers that are paid for.
 */
static bool has_room(const Explorer *explorer)
{
    const Expedition *with = &explorer->with;
    return explorer->room > 0 &&
           (!explorer->unanswered ||
            asker_can_afford(with->asker, &with->plan->facts_task, explorer->unanswered + 1));
}

static bool ask_for_facts(Explorer *explorer, Question *question, GError **error)
{
    Entity entity = {0};
    if (has_room(explorer) && !frontier_next(explorer->with.frontier, &explorer->latest, &entity, error))
        return false;
    if (!entity.id || !may_enter(explorer, entity.layer)) {
        g_free(entity.label);
        return true;
    }
    Visit *visit = g_new0(Visit, 1);
    visit->entity = entity;
    g_queue_push_tail(&explorer->visits, visit);
    explorer->latest = (Entity){.id = entity.id, .layer = entity.layer};
    explorer->room--;
    explorer->unanswered++;
    *question = (Question){.task = &explorer->with.plan->facts_task,
                           .subject = entity.label,
                           .layer = entity.layer,
                           .tag = (intptr_t)visit};
    return true;
}

static bool ask_for_verdicts(Explorer *explorer, Question *question, GError **error)
{
    *question = (Question){0};
    if (!classifier_next(explorer->with.classifier, question, error))
        return false;
    if (question->subject)
        question->task = &explorer->with.plan->entities_task;
    if (question->subject && explorer->with.plan->numbers_phrases) {
        g_free(explorer->messages[0]);
        explorer->messages[0] = phrases_numbered(question->subject);
        question->turns = (const char *const *)explorer->messages;
    }
    return true;
}

/* Verdicts go first: the frontier and the store both wait for them. */
static bool next_question(void *context, Question *question, GError **error)
{
    Explorer *explorer = context;
    for (bool flushed = true; flushed;) {
        if (!ask_for_verdicts(explorer, question, error) ||
            (!question->task && !ask_for_facts(explorer, question, error)))
            return false;
        if (question->task || explorer->visits.length)
            return true;
        if (!classifier_flush(explorer->with.classifier, &flushed, error))
            return false;
    }
    return true;
}

/* ---- Answers ---- */

static bool asks_for_facts(const Question *question)
{
    return g_str_equal(question->task->name, FACTS_TASK);
}

static bool is_usable(void *context, const Question *question, const Answer *answer)
{
    Explorer *explorer = context;
    return asks_for_facts(question) ? facts_are_in(explorer->facts, answer)
                                    : phrases_are_judged(question->subject, answer->text);
}

static bool take_turn(Explorer *explorer, const Visit *visit, GError **error)
{
    if (visit->outcome == OUTCOME_UNRECORDED)
        return true;
    if (!facts_read(explorer->facts, explorer->with.ledger, visit->entity.label, visit->answer, error))
        return false;
    EntityState state = visit->outcome == OUTCOME_FAILED ? ENTITY_FAILED
                        : explorer->facts->items->len    ? ENTITY_ANSWERED
                                                         : ENTITY_UNKNOWN;
    return frontier_set_state(explorer->with.frontier, &visit->entity, state, error) &&
           classifier_add_turn(explorer->with.classifier, &visit->entity, visit->answer, explorer->facts,
                               error);
}

static bool take_answer(void *context, const Question *question, const Answer *answer, GError **error)
{
    Explorer *explorer = context;
    if (!asks_for_facts(question))
        return classifier_answered(explorer->with.classifier, question, answer, error);
    Visit *visit = (Visit *)(intptr_t)question->tag;
    *visit = (Visit){visit->entity, true, answer->outcome, answer->number};
    explorer->unanswered--;
    explorer->room += answer->outcome == OUTCOME_UNRECORDED;
    while ((visit = g_queue_peek_head(&explorer->visits)) && visit->is_back) {
        if (!take_turn(explorer, visit, error))
            return false;
        visit_free(g_queue_pop_head(&explorer->visits));
    }
    return true;
}

static char *compose_answer(void *context, const Question *question)
{
    Explorer *explorer = context;
    return asks_for_facts(question) ? NULL : phrases_compose_answer(question->subject, explorer->recorded);
}

/* ---- The run ---- */

static bool report(const Expedition *with, GError **error)
{
    CrawlStatus status;
    if (!crawl_status(with->ledger, &status, error))
        return false;
    AskerProgress spent = asker_progress(with->asker);
    g_autofree char *dollars = spent.is_priced ? g_strdup_printf(", $%.2f", spent.dollars) : g_strdup("");
    progress_update(with->progress, PROGRESS_UNKNOWN,
                    "layer %d: %s entities, %s triples, frontier %s, %s tokens%s", status.layer,
                    progress_count(crawl_status_asked(&status)).text,
                    progress_count(writer_triple_count(with->writer)).text,
                    progress_count(status.entities[ENTITY_WAITING]).text,
                    progress_count(spent.tokens.input + spent.tokens.output).text, dollars);
    return true;
}

static bool after_commit(void *context, int64_t last_number G_GNUC_UNUSED, GError **error)
{
    Explorer *explorer = context;
    if (!writer_keep_pace(explorer->with.writer, classifier_settled(explorer->with.classifier), error))
        return false;
    int64_t now = g_get_monotonic_time();
    if (now < explorer->next_report)
        return true;
    explorer->next_report = now + REPORT_INTERVAL;
    return report(&explorer->with, error);
}

bool explore(const Expedition *expedition, int64_t max_entities, Stop *stop, GError **error)
{
    const Recording *recording = asker_recording(expedition->asker);
    g_autoptr(Verdicts) recorded = verdicts_new();
    g_autoptr(Facts) facts = facts_new();
    CrawlStatus status;
    if (!crawl_status(expedition->ledger, &status, error) ||
        (recording && !phrases_gather(recording, recorded, error)))
        return false;
    Explorer explorer = {.with = *expedition,
                         .room = max_entities - crawl_status_asked(&status),
                         .recorded = recorded,
                         .facts = facts};
    const Interview interview = {.next = next_question,
                                 .usable = is_usable,
                                 .answered = take_answer,
                                 .committed = after_commit,
                                 .compose = compose_answer,
                                 .context = &explorer};
    bool done = asker_run(expedition->asker, &interview, stop, error);
    g_queue_clear_full(&explorer.visits, visit_free);
    g_free(explorer.messages[0]);
    return done;
}
