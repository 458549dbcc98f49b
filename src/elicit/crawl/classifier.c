/* A group is a run of turns of one layer. Where it ends depends only on the turns, and is stored, so the
 * questions are the same whatever the timing, and after a restart.
 *
 *   turns:   | settled | group | group | group | filling
 *                       asked .......   waiting
 *
 * A group's phrases stay on disk until they are asked about. Groups are settled strictly from the front.
 */
#include "elicit/crawl/classifier.h"

#include "base/lines.h"
#include "elicit/crawl/phrases.h"

/* Small models lose count in longer lists. */
enum { GROUP_MIN_PHRASES = 50, QUESTION_MAX_PHRASES = 100 };
/* Keeps facts flowing to the store when few phrases are new. */
enum { GROUP_MAX_TURNS = 200 };
/* Anything longer is prose, and no name. */
enum { PHRASE_MAX_BYTES = 500 };
/* What a question leaves unjudged is asked in smaller ones, so that one bad phrase fails alone. */
enum { SPLIT_FACTOR = 10 };

enum { ADD_TURN, END_GROUP, READ_TURNS, SETTLE, GIVE_UP, STATEMENT_COUNT };

/* The columns of READ_TURNS. */
enum { PHRASES, NUMBER, ENDS_GROUP, ANSWER, ID, SERIES, LAYER, LABEL };

static const char *const statement_texts[STATEMENT_COUNT] = {
    [ADD_TURN] = "INSERT INTO crawl_turn(entity, answer, phrases) VALUES (?, nullif(?, 0), ?)",
    [END_GROUP] = "UPDATE crawl_turn SET ends_group = 1 WHERE number = ?",
    [READ_TURNS] =
        ("SELECT phrases, number, ends_group, answer, id, coalesce(series, id), layer, label"
         " FROM crawl_turn JOIN crawl_entity ON id = entity WHERE number BETWEEN ? AND ? ORDER BY number"),
    [SETTLE] = "UPDATE crawl_mark SET settled = ?",
    [GIVE_UP] = "INSERT INTO crawl_unclassified(entity, phrase) VALUES (?, ?)",
};

typedef struct {
    int64_t first, last; /* its turns; 0 if it has none */
    int layer;
    size_t phrase_count;
    size_t open_count; /* of its phrases, those that a question is yet to come back for */
} Group;

typedef struct {
    Group *group;
    char phrases[];
} Request;

struct Classifier {
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    Frontier *frontier;
    Verdicts *verdicts;
    int64_t settled;
    Group filling;
    GQueue groups;   /* those that have ended and are not settled */
    GQueue waiting;  /* of them, those with phrases that are not yet in requests */
    GQueue requests; /* yet to be asked */
    Request *asked;  /* the latest */
    GString *phrases;
};

static bool each_turn(Classifier *classifier, int64_t first, int64_t last, SqlVisit visit, GError **error)
{
    sqlite3_bind_int64(classifier->statements[READ_TURNS], 1, first);
    sqlite3_bind_int64(classifier->statements[READ_TURNS], 2, last);
    return sql_each(classifier->statements[READ_TURNS], visit, classifier, error);
}

/* ---- Settling ---- */

static bool settle_phrase(Classifier *classifier, const Parent *parent, Text phrase, Origin origin,
                          GError **error)
{
    Verdict verdict = verdicts_get(classifier->verdicts, phrase);
    if (verdict == VERDICT_ENTITY)
        return true; /* it has become a seed meanwhile */
    if (verdict == VERDICT_NAMED)
        return frontier_add_child(classifier->frontier, parent, phrase, origin, error);
    verdicts_settle(classifier->verdicts, phrase, VERDICT_LITERAL);
    if (verdict == VERDICT_LITERAL)
        return true;
    sqlite3_bind_int64(classifier->statements[GIVE_UP], 1, parent->id);
    sql_bind_text(classifier->statements[GIVE_UP], 2, phrase);
    return sql_run(classifier->statements[GIVE_UP], error);
}

static bool settle_turn(void *classifier, sqlite3_stmt *row, GError **error)
{
    const Parent parent = {sqlite3_column_int64(row, ID), sqlite3_column_int64(row, SERIES),
                           sqlite3_column_int(row, LAYER), sql_text(row, LABEL)};
    Origin origin = sqlite3_column_int64(row, ANSWER) ? ORIGIN_NEW : ORIGIN_PROMOTED;
    for (Text lines = sql_text(row, PHRASES), phrase; lines_next(&lines, &phrase);)
        if (!settle_phrase(classifier, &parent, phrase, origin, error))
            return false;
    return true;
}

static bool settle_groups(Classifier *classifier, GError **error)
{
    for (Group *group; (group = g_queue_peek_head(&classifier->groups)) && !group->open_count;) {
        sqlite3_bind_int64(classifier->statements[SETTLE], 1, group->last);
        if (!each_turn(classifier, group->first, group->last, settle_turn, error) ||
            !verdicts_save(classifier->verdicts, classifier->database, error) ||
            !sql_run(classifier->statements[SETTLE], error))
            return false;
        classifier->settled = group->last;
        g_free(g_queue_pop_head(&classifier->groups));
    }
    return true;
}

/* ---- Grouping ---- */

static void extend_group(Group *group, int64_t turn, int layer, size_t phrase_count)
{
    *group = (Group){group->first ? group->first : turn, turn, layer, group->phrase_count + phrase_count, 0};
}

static void queue_group(Classifier *classifier)
{
    Group *group = g_memdup2(&classifier->filling, sizeof *group);
    classifier->filling = (Group){0};
    group->open_count = group->phrase_count;
    g_queue_push_tail(&classifier->groups, group);
    if (group->phrase_count)
        g_queue_push_tail(&classifier->waiting, group);
}

static bool end_group(Classifier *classifier, GError **error)
{
    sqlite3_bind_int64(classifier->statements[END_GROUP], 1, classifier->filling.last);
    queue_group(classifier);
    return sql_run(classifier->statements[END_GROUP], error) && settle_groups(classifier, error);
}

static size_t count_lines(Text lines)
{
    size_t count = 0;
    for (Text line; lines_next(&lines, &line);)
        count++;
    return count;
}

static void append_line(GString *lines, Text line)
{
    if (lines->len && line.length)
        g_string_append_c(lines, '\n');
    g_string_append_len(lines, line.data, (gssize)line.length);
}

static bool add_turn(Classifier *classifier, const Entity *entity, int64_t answer, Text phrases,
                     GError **error)
{
    Group *group = &classifier->filling;
    if (group->first && group->layer != entity->layer && !end_group(classifier, error))
        return false;
    sqlite3_stmt *insert = classifier->statements[ADD_TURN];
    sqlite3_bind_int64(insert, 1, entity->id);
    sqlite3_bind_int64(insert, 2, answer);
    sql_bind_text(insert, 3, phrases);
    if (!sql_run(insert, error))
        return false;
    extend_group(group, sqlite3_last_insert_rowid(classifier->database), entity->layer, count_lines(phrases));
    bool is_full =
        group->phrase_count >= GROUP_MIN_PHRASES || group->last - group->first + 1 >= GROUP_MAX_TURNS;
    return !is_full || end_group(classifier, error);
}

bool classifier_add_turn(Classifier *classifier, const Entity *entity, int64_t answer, const Facts *facts,
                         GError **error)
{
    GString *phrases = g_string_truncate(classifier->phrases, 0);
    for (guint i = 0; i < facts->items->len; i++) {
        Text object = g_array_index(facts->items, Fact, i).object;
        if (object.length <= PHRASE_MAX_BYTES && verdicts_get(classifier->verdicts, object) == VERDICT_NONE) {
            verdicts_set(classifier->verdicts, object, VERDICT_PENDING);
            append_line(phrases, object);
        }
    }
    return add_turn(classifier, entity, answer, (Text){phrases->str, phrases->len}, error);
}

static void mark_pending(Classifier *classifier, Text phrases)
{
    for (Text phrase; lines_next(&phrases, &phrase);)
        if (verdicts_get(classifier->verdicts, phrase) != VERDICT_ENTITY)
            verdicts_set(classifier->verdicts, phrase, VERDICT_PENDING);
}

bool classifier_add_phrase(Classifier *classifier, const Entity *entity, Text phrase, GError **error)
{
    mark_pending(classifier, phrase);
    return add_turn(classifier, entity, 0, phrase, error);
}

static bool retry_phrase(void *classifier, sqlite3_stmt *row, GError **error)
{
    const Entity entity = {.id = sqlite3_column_int64(row, 1), .layer = sqlite3_column_int(row, 2)};
    return classifier_add_phrase(classifier, &entity, sql_text(row, 0), error);
}

bool classifier_retry(Classifier *classifier, GError **error)
{
    g_autoptr(sqlite3_stmt) rows = sql_prepare(classifier->database,
                                               "SELECT phrase, entity, layer FROM crawl_unclassified AS u"
                                               " JOIN crawl_entity AS e ON e.id = entity ORDER BY u.id",
                                               error);
    return rows && sql_each(rows, retry_phrase, classifier, error) &&
           sql_execute(classifier->database, "DELETE FROM crawl_unclassified", error);
}

static int lowest_layer_of_groups(const Classifier *classifier)
{
    int lowest = G_MAXINT;
    for (const GList *link = classifier->groups.head; link; link = link->next)
        lowest = MIN(lowest, ((const Group *)link->data)->layer);
    return lowest;
}

int classifier_lowest_layer(const Classifier *classifier)
{
    int lowest = lowest_layer_of_groups(classifier);
    return classifier->filling.first ? MIN(lowest, classifier->filling.layer) : lowest;
}

bool classifier_flush(Classifier *classifier, bool *flushed, GError **error)
{
    *flushed = classifier->filling.first && lowest_layer_of_groups(classifier) >= classifier->filling.layer;
    return !*flushed || end_group(classifier, error);
}

int64_t classifier_settled(const Classifier *classifier)
{
    return classifier->settled;
}

/* ---- Asking ---- */

static size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

/* Makes requests of `size` phrases each. */
static void queue_requests(Classifier *classifier, Group *group, size_t size)
{
    for (Text lines = {classifier->phrases->str, classifier->phrases->len}; lines.length;) {
        const char *start = lines.data;
        size_t length = 0;
        Text phrase;
        for (size_t i = 0; i < size && lines_next(&lines, &phrase); i++)
            length = (size_t)(phrase.data + phrase.length - start);
        Request *request = g_malloc0(sizeof *request + length + 1);
        request->group = group;
        memcpy(request->phrases, start, length);
        g_queue_push_tail(&classifier->requests, request);
    }
}

static bool gather_phrases(void *context, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    Classifier *classifier = context;
    append_line(classifier->phrases, sql_text(row, PHRASES));
    return true;
}

bool classifier_next(Classifier *classifier, Question *question, GError **error)
{
    if (!classifier->requests.length && classifier->waiting.length) {
        Group *group = g_queue_pop_head(&classifier->waiting);
        g_string_truncate(classifier->phrases, 0);
        if (!each_turn(classifier, group->first, group->last, gather_phrases, error))
            return false;
        size_t question_count = divide_up(group->phrase_count, QUESTION_MAX_PHRASES);
        queue_requests(classifier, group, divide_up(group->phrase_count, question_count));
    }
    g_free(classifier->asked);
    Request *request = classifier->asked = g_queue_pop_head(&classifier->requests);
    if (request)
        *question = (Question){
            .subject = request->phrases, .layer = request->group->layer, .tag = (intptr_t)request->group};
    return true;
}

bool classifier_answered(Classifier *classifier, const Question *question, const Answer *answer,
                         GError **error)
{
    Group *group = (Group *)(intptr_t)question->tag;
    g_autoptr(GArray) judgements =
        phrases_judge(question->subject, answer->outcome == OUTCOME_ANSWERED ? answer->text : TEXT(""));
    g_string_truncate(classifier->phrases, 0);
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *judgement = &g_array_index(judgements, Judgement, i);
        if (judgement->verdict == VERDICT_PENDING && judgements->len > 1) {
            append_line(classifier->phrases, judgement->phrase);
            continue;
        }
        if (verdicts_get(classifier->verdicts, judgement->phrase) == VERDICT_PENDING)
            verdicts_set(classifier->verdicts, judgement->phrase, judgement->verdict);
        group->open_count--;
    }
    queue_requests(classifier, group, divide_up(judgements->len, SPLIT_FACTOR));
    return settle_groups(classifier, error);
}

/* ---- Opening ---- */

static bool restore_turn(void *context, sqlite3_stmt *row, GError **error G_GNUC_UNUSED)
{
    Classifier *classifier = context;
    Text phrases = sql_text(row, PHRASES);
    mark_pending(classifier, phrases);
    extend_group(&classifier->filling, sqlite3_column_int64(row, NUMBER), sqlite3_column_int(row, LAYER),
                 count_lines(phrases));
    if (sqlite3_column_int(row, ENDS_GROUP))
        queue_group(classifier);
    return true;
}

Classifier *classifier_open(Ledger *ledger, Frontier *frontier, GError **error)
{
    g_autoptr(Classifier) classifier = g_new0(Classifier, 1);
    classifier->database = ledger_database(ledger);
    classifier->frontier = frontier;
    classifier->verdicts = frontier_verdicts(frontier);
    classifier->phrases = g_string_new(NULL);
    bool done =
        crawl_statements_prepare(ledger, statement_texts, STATEMENT_COUNT, classifier->statements, error) &&
        sql_integer(classifier->database, "SELECT settled FROM crawl_mark", &classifier->settled, error) &&
        each_turn(classifier, classifier->settled + 1, G_MAXINT64, restore_turn, error);
    return done ? g_steal_pointer(&classifier) : NULL;
}

void classifier_close(Classifier *classifier)
{
    if (!classifier)
        return;
    crawl_statements_free(classifier->statements, STATEMENT_COUNT);
    g_queue_clear_full(&classifier->groups, g_free);
    g_queue_clear(&classifier->waiting);
    g_queue_clear_full(&classifier->requests, g_free);
    g_free(classifier->asked);
    g_string_free(classifier->phrases, true);
    g_free(classifier);
}
