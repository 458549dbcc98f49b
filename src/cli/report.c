#include "analyze/content.h"
#include "cli/command.h"
#include "cli/reporting.h"

static ContentOptions given;

static const GOptionEntry options[] = {
    {"class", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given.classes,
     "Rank the relations in this class (default: the two largest)", "NAME"},
    {"nationality", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given.nationality,
     "The relation that gives a nationality", "RELATION"},
    {"gender", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given.gender, "The relation that gives a gender",
     "RELATION"},
    {"year", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given.year, "The relation whose years show the cutoff",
     "RELATION"},
    {"mirror", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given.mirrors,
     "Also check this symmetric relation, or this pair of inverses", "RELATION[,INVERSE]"},
    {0},
};

static bool check_mirrors(GError **error)
{
    for (GStrv mirror = given.mirrors; mirror && *mirror; mirror++)
        if (!g_regex_match_simple("^[^,]+(,[^,]+)?$", *mirror, 0, 0))
            return fail(error, ERROR_USAGE,
                        "--mirror takes one relation, or two with a comma between, not '%s'", *mirror);
    return true;
}

static Report *make_report(GError **error)
{
    g_autoptr(Store) store = store_open(given.path, STORE_EXISTING, error);
    g_autoptr(Txn) txn = store ? txn_begin_read(store, error) : NULL;
    g_autoptr(Progress) progress = progress_new();
    given.progress = progress;
    return txn ? content_report(txn, &given, error) : NULL;
}

bool command_report(int argc, char **argv, GError **error)
{
    const Usage usage = {
        .arguments = "KB",
        .summary =
            "Reports what a KB holds: sizes, top classes and relations, growth and cost by layer, bias,\n"
            "the knowledge cutoff, consistency, and what 'gptkb verify' found.",
        .description = "The options that take a name can be repeated.\n\n"
                       "Examples:\n"
                       "  gptkb report kb\n"
                       "  gptkb report kb -o report.html --year releaseYear --mirror successor,predecessor\n",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
        .more_options = reporting_options,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    g_autoptr(OutputFile) file = arguments && check_mirrors(error) ? reporting_open(error) : NULL;
    if (!file)
        return false;
    given.path = arguments[0];
    g_autoptr(Report) report = make_report(error);
    return reporting_write(report, file, error);
}
