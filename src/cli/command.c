#include "cli/command.h"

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
