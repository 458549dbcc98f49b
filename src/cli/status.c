#include "base/output_file.h"
#include "cli/command.h"
#include "cli/crawl_report.h"
#include "elicit/crawl/phrases.h"
#include "elicit/crawl/writer.h"
#include "kb/folder.h"
#include "kb/vocabulary.h"

#include <stdio.h>

enum { LISTED_NAMES = 10 };

/* ---- The whole KB ---- */

static void print_count(const char *title, int64_t count)
{
    printf("%-34s%12s\n", title, progress_count(count).text);
}

static bool print_names(Ledger *ledger, EntityState state, int64_t count, bool all, GError **error)
{
    g_autoptr(GPtrArray) labels =
        crawl_entities_in_state(ledger, state, all ? G_MAXINT : LISTED_NAMES, error);
    for (guint i = 0; labels && i < labels->len; i++)
        printf("    %s\n", (const char *)labels->pdata[i]);
    if (labels && count > labels->len)
        puts("    ... (--all lists them all)");
    return labels != NULL;
}

static bool print_entities(Ledger *ledger, const CrawlStatus *status, bool all, GError **error)
{
    static const struct {
        const char *title;
        EntityState state;
        bool is_always_shown, has_names;
    } rows[] = {
        {"  with facts", ENTITY_ANSWERED, true, false},
        {"  the model knows nothing", ENTITY_UNKNOWN, true, false},
        {"  the question failed", ENTITY_FAILED, true, true},
        {"Imported as explored", ENTITY_IMPORTED, false, false},
        {"Frontier", ENTITY_WAITING, true, false},
        {"Held back as runaway series", ENTITY_HELD, false, true},
    };
    if (crawl_status_asked(status))
        print_count("Deepest layer", status->layer);
    print_count("Entities asked about", crawl_status_asked(status));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        int64_t count = status->entities[rows[i].state];
        if (count || rows[i].is_always_shown)
            print_count(rows[i].title, count);
        if (count && rows[i].has_names && !print_names(ledger, rows[i].state, count, all, error))
            return false;
    }
    return true;
}

static bool print_accounts(Ledger *ledger, GError **error)
{
    g_autoptr(GArray) accounts = ledger_accounts(ledger, error);
    Spending total;
    if (!accounts || !ledger_spending(ledger, NULL, &total, error))
        return false;
    if (!accounts->len)
        return true;
    printf("\n%-12s %5s %12s %15s %15s %12s  %s\n", "Task", "Layer", "Requests", "Tokens in", "Tokens out",
           "Dollars", "Model");
    for (guint i = 0; i < accounts->len; i++) {
        const Account *account = &g_array_index(accounts, Account, i);
        const Spending *spending = &account->spending;
        g_autofree char *dollars = g_strdup_printf("%.4f", spending->dollars);
        printf("%-12s %5d %12s %15s %15s %12s  %s\n", account->task, account->layer,
               progress_count(spending->requests).text, progress_count(spending->tokens.input).text,
               progress_count(spending->tokens.output).text,
               spending->unpriced && spending->dollars == 0 ? "unknown" : dollars, account->model);
    }
    g_autofree char *cost = describe_cost(&total);
    printf("In all: %s requests, %s.\n", progress_count(total.requests).text, cost);
    return true;
}

static bool print_kb(Txn *txn, Ledger *ledger, bool all, GError **error)
{
    print_count("Triples", (int64_t)txn_count(txn, &(Quad){0}, MATCH_ALL_GRAPHS));
    if (!ledger)
        return txn_check(txn, error);
    CrawlStatus status;
    int64_t backlog;
    if (!crawl_status(ledger, &status, error) || !writer_backlog(txn, ledger, &backlog, error) ||
        !print_entities(ledger, &status, all, error))
        return false;
    if (status.unclassified)
        print_count("Phrases that failed to classify", status.unclassified);
    if (backlog)
        print_count("Answers not yet in the store", backlog);
    return print_accounts(ledger, error) && txn_check(txn, error);
}

/* ---- One entity ---- */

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

/* `name` is a label, with spaces or underscores, or an IRI. */
static bool print_entity(Txn *txn, Ledger *ledger, const char *name, GError **error)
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

/* ---- The command ---- */

static bool export_recording(Ledger *ledger, const char *path, GError **error)
{
    if (!ledger)
        return fail(error, ERROR_NOT_FOUND, "no model was asked for this KB, so there is nothing to export");
    g_autoptr(OutputFile) file = output_file_open(path, error);
    return file && recording_export(ledger, output_file_stream(file), error) &&
           output_file_commit(file, error);
}

bool command_status(int argc, char **argv, GError **error)
{
    gboolean all = false;
    g_autofree char *recording = NULL;
    const GOptionEntry options[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "List every entity that failed or is held back", NULL},
        {"export", 0, 0, G_OPTION_ARG_FILENAME, &recording, "Write the ledger as a recording for --replay",
         "FILE"},
        {0},
    };
    const Usage usage = {
        .arguments = "KB [ENTITY]",
        .summary =
            "Shows how far the crawl has come and what it cost, or the prompts and answers behind an entity.",
        .description = "Examples:\n"
                       "  gptkb status kb\n"
                       "  gptkb status kb \"Vannevar Bush\"\n"
                       "  gptkb status kb --export recording.jsonl\n",
        .min_arguments = 1,
        .max_arguments = 2,
        .options = options,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    if (arguments && arguments[1] && recording)
        return fail(error, ERROR_USAGE, "--export writes the whole ledger, and takes no entity");
    g_autoptr(Store) store = arguments ? store_open(arguments[0], STORE_EXISTING, error) : NULL;
    g_autoptr(Ledger) ledger = NULL;
    if (!store || !kb_find_ledger(arguments[0], &ledger, error))
        return false;
    if (recording)
        return export_recording(ledger, recording, error);
    g_autoptr(Txn) txn = txn_begin_read(store, error);
    return txn && (arguments[1] ? print_entity(txn, ledger, arguments[1], error)
                                : print_kb(txn, ledger, all, error));
}
