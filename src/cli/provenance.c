#include "cli/provenance.h"

#include "base/lines.h"
#include "cli/crawl_report.h"
#include "kb/vocabulary.h"

#include <stdio.h>

/* Line by line and cleaned, so that a model's text cannot steer the terminal. */
static void print_block(const char *title, Text text)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    printf("%s:\n", title);
    for (Text line; lines_next(&text, &line);)
        printf("    %s\n", label_clean(buffer, line).data);
}

static bool print_attempt(void *context G_GNUC_UNUSED, const LedgerEntry *entry, GError **error G_GNUC_UNUSED)
{
    const Answer *answer = &entry->answer;
    const Task *task = entry->question.task;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(answer->time);
    g_autofree char *when = time ? g_date_time_format_iso8601(time) : g_strdup("an unknown time");
    g_autofree char *cost =
        describe_cost(&(Spending){.tokens = answer->tokens,
                                  .dollars = answer->dollars,
                                  .unpriced = answer->dollars == 0 && answer->tokens.input});
    printf("\nLedger entry %" G_GINT64_FORMAT ", from %s at %s: %s\n", answer->number, entry->model, when,
           cost);
    if (task->parameters)
        printf("Parameters: %s\n", task->parameters);
    if (task->instructions)
        print_block("Instructions", text_of(task->instructions));
    print_block("Question", text_of(entry->question.subject));
    print_block(answer->truncated ? "Answer, cut short" : "Answer", answer->text);
    if (answer->problem)
        print_block("Problem", text_of(answer->problem));
    return true;
}

/* The first object, or NULL. */
static char *object_of(Txn *txn, Term subject, Term predicate)
{
    g_autoptr(Matches) matches =
        txn_match(txn, &(Quad){.subject = subject, .predicate = predicate}, MATCH_ONE_GRAPH);
    const Quad *quad = matches_next(matches);
    return quad ? g_strndup(quad->object.text.data, quad->object.text.length) : NULL;
}

static void print_position(Txn *txn, const Vocabulary *vocabulary, Term entity)
{
    g_autofree char *layer = object_of(txn, entity, vocabulary->bfs_layer);
    g_autofree char *parent = object_of(txn, entity, vocabulary->bfs_parent);
    g_autofree char *parent_label =
        parent ? object_of(txn, term_iri(text_of(parent)), vocabulary->label) : NULL;
    g_autoptr(GString) buffer = g_string_new(NULL);
    if (layer)
        printf("Layer: %s\n", label_clean(buffer, text_of(layer)).data);
    if (parent)
        printf("Parent: %s\n", label_clean(buffer, text_of(parent_label ? parent_label : parent)).data);
}

bool print_provenance(Txn *txn, Ledger *ledger, const char *name, GError **error)
{
    g_autoptr(Vocabulary) vocabulary = vocabulary_new(txn);
    g_autoptr(GString) label = g_string_new(NULL);
    g_autoptr(GString) iri = g_string_new(NULL);
    Text typed = label_clean(label, text_of(name));
    Term entity = text_has_prefix(typed, vocabulary->entities) ? term_iri(text_of(name))
                                                               : vocabulary_entity(vocabulary, typed, iri);
    g_autofree char *stored_label = object_of(txn, entity, vocabulary->label);
    if (stored_label)
        label_clean(label, text_of(stored_label));
    EntityState state = ENTITY_WAITING;
    if (ledger && !crawl_provenance(ledger, label->str, &state, NULL, NULL, error))
        return false;
    if (!stored_label && state == ENTITY_WAITING)
        return txn_check(txn, error) && fail(error, ERROR_NOT_FOUND, "the KB has no entity '%s'", label->str);
    printf("%s <%.*s>\nState: %s\n", label->str, TEXT_ARGS(entity.text), entity_state_description(state));
    print_position(txn, vocabulary, entity);
    return txn_check(txn, error) &&
           (!ledger || crawl_provenance(ledger, label->str, &state, print_attempt, NULL, error));
}
