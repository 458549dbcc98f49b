#include "analyze/verify.h"
#include "analyze/overlap.h"
#include "cli/consolidating.h"
#include "cli/model_options.h"
#include "cli/reporting.h"

enum { MAX_SAMPLE = 1000000 };

static VerifyOptions chosen = {.wikidata = {.service = "wikidata", .language = "en"}};

static struct {
    char *judge, *subject;
    int sample, seed, max_depth, times;
    gboolean links;
} given = {.sample = 1000, .seed = 1, .max_depth = G_MAXINT, .times = 100};

static const GOptionEntry own_options[] = {
    {"search", 0, 0, G_OPTION_ARG_STRING, &chosen.search.service, "Find evidence with this service",
     "searxng|brave|mediawiki"},
    {"search-url", 0, 0, G_OPTION_ARG_STRING, &chosen.search.address,
     "Its address (for mediawiki: the English Wikipedia)", "URL"},
    {"texts", 0, 0, G_OPTION_ARG_FILENAME, &chosen.search.folder,
     "Find evidence in these .txt and .md files instead", "FOLDER"},
    {"contact", 0, 0, G_OPTION_ARG_STRING, &chosen.search.contact,
     "Your e-mail or web address, which wikis ask for", "ADDRESS"},
    {"rate", 0, 0, G_OPTION_ARG_DOUBLE, &chosen.search.rate, "The most searches a second (1; 3 for wikis)",
     "N"},
    {"judge", 0, 0, G_OPTION_ARG_STRING, &given.judge, "The model that judges (default: not the crawled one)",
     "NAME"},
    {"sample", 0, 0, G_OPTION_ARG_INT, &given.sample, "How many to check in each study (1000)", "N"},
    {"seed", 0, 0, G_OPTION_ARG_INT, &given.seed, "Decides which are drawn (1)", "N"},
    {"max-depth", 0, 0, G_OPTION_ARG_INT, &given.max_depth, "Draw only from the layers up to this one", "N"},
    {"wikidata-url", 0, 0, G_OPTION_ARG_STRING, &chosen.wikidata.address, "Use another Wikibase", "URL"},
    {"wikidata-language", 0, 0, G_OPTION_ARG_STRING, &chosen.wikidata.language,
     "The language of the labels (en)", "CODE"},
    {"links", 0, 0, G_OPTION_ARG_NONE, &given.links, "Store the items found in Wikidata as candidate links",
     NULL},
    {"repeat", 0, 0, G_OPTION_ARG_STRING, &given.subject,
     "In place of a study, ask the crawled model about this subject many times", "LABEL"},
    {"times", 0, 0, G_OPTION_ARG_INT, &given.times, "How often to ask (100)", "N"},
    {"prompt-dir", 0, 0, G_OPTION_ARG_FILENAME, &chosen.prompt_folder,
     "Prefer the prompt files in this folder", "DIR"},
    {0},
};

static bool choose_studies(GStrv names, GError **error)
{
    chosen.is_chosen[STUDY_ENTITIES] = chosen.is_chosen[STUDY_TRIPLES] = !*names;
    for (; *names; names++) {
        Study study = 0;
        while (study < STUDY_COUNT && g_ascii_strcasecmp(*names, study_kinds[study].name) != 0)
            study++;
        if (study == STUDY_COUNT)
            return fail(error, ERROR_USAGE, "'%s' is not entities, triples, wikidata, edges or parents",
                        *names);
        chosen.is_chosen[study] = true;
    }
    return true;
}

static bool check_options(GStrv studies, GError **error)
{
    if (given.sample < 1 || given.sample > MAX_SAMPLE)
        return fail(error, ERROR_USAGE, "--sample must be from 1 to %d", MAX_SAMPLE);
    if (given.times < 2 || given.times > OVERLAP_MAX_RUNS)
        return fail(error, ERROR_USAGE, "--times must be from 2 to %d", OVERLAP_MAX_RUNS);
    if (chosen.search.rate != 0 && !(chosen.search.rate >= 0.001))
        return fail(error, ERROR_USAGE, "--rate must be at least 0.001");
    if (given.subject && (*studies || given.judge || !*given.subject))
        return fail(error, ERROR_USAGE, "--repeat takes a label, and neither a study nor a judge");
    if (given.max_depth < 0)
        return fail(error, ERROR_USAGE, "--max-depth must be 0 or more");
    if (chosen.search.service && chosen.search.folder)
        return fail(error, ERROR_USAGE, "give either --search or --texts");
    return choose_studies(studies, error) && (!given.links || chosen.is_chosen[STUDY_WIKIDATA] ||
                                              fail(error, ERROR_USAGE, "--links needs the study 'wikidata'"));
}

static Report *make_report(const char *path, ModelSettings model, GError **error)
{
    if (given.subject)
        return repeat_report(path, given.subject, (unsigned)given.times, &model, error);
    model.model = given.judge ? given.judge : model.model;
    g_autoptr(Progress) progress = progress_new();
    VerifyOptions options = chosen;
    options.path = path;
    options.sample = (SampleOptions){(size_t)given.sample, (uint32_t)given.seed, given.max_depth};
    options.wikidata.contact = options.search.contact;
    options.wikidata.rate = options.search.rate;
    options.model = &model;
    options.links = given.links;
    options.progress = progress;
    return verify_report(&options, error);
}

bool command_verify(int argc, char **argv, GError **error)
{
    g_autoptr(ModelOptions) model = model_options_new();
    g_autofree GOptionEntry *options =
        options_join((const GOptionEntry *[]){own_options, reporting_options, NULL});
    const Usage usage = {
        .arguments = "KB [STUDY...]",
        .summary = "Checks a sample of a KB, stores the verdicts in it, and estimates its precision.",
        .description =
            "Studies, the first two unless some are named:\n"
            "  entities    a judge model decides from search results whether an entity exists\n"
            "  triples     likewise, whether a fact holds\n"
            "  wikidata    whether Wikidata has the entity\n"
            "  edges       a judge decides whether a class belongs under its parent\n"
            "  parents     a judge picks the best among that parent and its siblings\n"
            "\n"
            "Examples:\n"
            "  gptkb verify kb --search mediawiki --contact me@example.org --budget 2\n"
            "  gptkb verify kb triples --texts papers/ --llm http://127.0.0.1:11434/v1 --judge qwen3\n"
            "  gptkb verify kb --repeat 'Vannevar Bush' --times 20\n",
        .min_arguments = 1,
        .max_arguments = G_MAXINT,
        .options = options,
        .more_options = model->entries,
    };
    g_auto(GStrv) arguments = command_parse(&usage, argc, argv, error);
    g_autoptr(OutputFile) file =
        arguments && check_options(arguments + 1, error) ? reporting_open(error) : NULL;
    g_autoptr(Report) report = file ? make_report(arguments[0], model->settings, error) : NULL;
    if (!g_error_matches(*error, GPTKB_ERROR, ERROR_LIMIT))
        return reporting_write(report, file, error);
    /* A limit that was asked for is no failure. */
    model->settings.notify((*error)->message);
    g_clear_error(error);
    return true;
}
