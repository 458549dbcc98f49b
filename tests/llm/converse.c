/* Asks what the crawl never does: samples of a free-text question with several turns, and logprobs.
 *
 *     converse LEDGER [MODEL OPTION...]
 *
 * It prints a line for each sample: its number, its answer and its logprobs.
 */
#include "cli/model_options.h"

#include <stdio.h>

enum { SAMPLES = 3 };

static const Task task = {.name = "talk",
                          .parameters = "{\"temperature\":2,\"top_p\":0.99,\"top_logprobs\":5}"};

static bool next(void *context, Question *question, GError **error G_GNUC_UNUSED)
{
    static const char *const turns[] = {"Name a goat.", "Boer", "Another.", NULL};
    unsigned *asked = context;
    if (*asked < SAMPLES)
        *question = (Question){.task = &task, .subject = "goats", .turns = turns, .sample = (*asked)++};
    return true;
}

static bool answered(void *context G_GNUC_UNUSED, const Question *question, const Answer *answer,
                     GError **error G_GNUC_UNUSED)
{
    printf("%u\t%s\t%s\n", question->sample, answer->text.data, answer->logprobs ? answer->logprobs : "null");
    return true;
}

static bool converse(int argc, char **argv, GError **error)
{
    g_autoptr(ModelOptions) options = model_options_new();
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, options->entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    g_autoptr(Ledger) ledger = ledger_open(argv[1], LEDGER_ASK, error);
    g_autoptr(Asker) asker = ledger ? asker_new(ledger, &options->settings, error) : NULL;
    Interview interview = {.next = next, .answered = answered, .context = &(unsigned){0}};
    return asker && asker_run(asker, &interview, &(Stop){0}, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (converse(argc, argv, &error))
        return 0;
    fprintf(stderr, "%s\n", error->message);
    return 1;
}
