#include "cli/command.h"

#include "cli/suggest.h"

#include <string.h>

static void offer_options(Suggestion *suggestion, const GOptionEntry *options)
{
    for (; options && options->long_name; options++)
        suggestion_offer(suggestion, options->long_name);
}

/* The option that was meant, if `cause` is about an unknown one that is close to it. */
static const char *meant_option(const Usage *usage, const GError *cause)
{
    /* GLib gives the option only in its message, which is English since we leave LC_MESSAGES alone. */
    const char *dashes = strchr(cause->message, '-');
    if (!g_error_matches(cause, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION) || !dashes)
        return NULL;
    const char *name = dashes + strspn(dashes, "-");
    g_autofree char *typed = g_strndup(name, strcspn(name, "="));
    Suggestion suggestion = {.typed = typed};
    offer_options(&suggestion, usage->options);
    offer_options(&suggestion, usage->more_options);
    suggestion_offer(&suggestion, "help");
    return suggestion.best;
}

GStrv command_parse(const Usage *usage, int argc, char **argv, GError **error)
{
    g_auto(GStrv) arguments = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments, NULL, usage->arguments},
        {0},
    };
    const char *name = argv[0];
    g_autofree char *program = g_strconcat("gptkb ", name, NULL);
    g_set_prgname(program);

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, usage->summary);
    g_option_context_set_description(context, usage->description);
    g_option_context_add_main_entries(context, remaining, NULL);
    if (usage->options)
        g_option_context_add_main_entries(context, usage->options, NULL);
    if (usage->more_options)
        g_option_context_add_main_entries(context, usage->more_options, NULL);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &cause)) {
        const char *meant = meant_option(usage, cause);
        if (meant)
            g_set_error(error, GPTKB_ERROR, ERROR_USAGE, "%s; did you mean --%s?", cause->message, meant);
        else
            g_set_error(error, GPTKB_ERROR, ERROR_USAGE, "%s; see '%s --help'", cause->message, program);
        return NULL;
    }
    int count = arguments ? (int)g_strv_length(arguments) : 0;
    if (count < usage->min_arguments || count > usage->max_arguments) {
        g_set_error(error, GPTKB_ERROR, ERROR_USAGE, "too %s arguments; usage: %s [OPTION...] %s",
                    count < usage->min_arguments ? "few" : "many", program, usage->arguments);
        return NULL;
    }
    return arguments ? g_steal_pointer(&arguments) : g_new0(char *, 1);
}
