#include "cli/crawling.h"

#include "cli/list_file.h"
#include "kb/vocabulary.h"

static const struct {
    Setting setting;
    const char *description, *argument;
} setting_options[] = {
    {SETTING_MAX_ENTITIES, "Stop when the KB has asked about so many (1000 if there is no other limit)", "N"},
    {SETTING_MAX_DEPTH, "Ask only about entities up to this layer; a seed's is 0", "N"},
    {SETTING_TOPIC, "Keep to this topic", "TEXT"},
    {SETTING_LANGUAGE, "Have the facts written in this language", "NAME"},
    {SETTING_TEMPERATURE, "The sampling temperature, from 0 to 2 (the model's own)", "T"},
    {SETTING_PROMPTS, "Which prompts and answer shapes: compact (the default) or paper", "SET"},
    {SETTING_SERIES, "What to do with runaway series of names: hold (the default) or follow", "WHAT"},
};

static GArray *list_options(Crawling *crawling)
{
    GArray *options = g_array_new(true, true, sizeof(GOptionEntry));
    for (size_t i = 0; i < G_N_ELEMENTS(setting_options); i++) {
        Setting setting = setting_options[i].setting;
        const GOptionEntry option = {setting_name(setting),
                                     0,
                                     0,
                                     G_OPTION_ARG_STRING,
                                     &crawling->request.given[setting],
                                     setting_options[i].description,
                                     setting_options[i].argument};
        g_array_append_val(options, option);
    }
    const GOptionEntry others[] = {
        {"seeds", 0, 0, G_OPTION_ARG_FILENAME, &crawling->seeds_file, "Read seeds from a file, one a line",
         "FILE"},
        {"prompt-dir", 0, 0, G_OPTION_ARG_FILENAME, &crawling->prompt_folder,
         "Prefer the prompt files in this folder", "DIR"},
        {"mix", 0, 0, G_OPTION_ARG_NONE, &crawling->mix,
         "Allow another model or prompt than the KB was crawled with", NULL},
    };
    g_array_append_vals(options, others, G_N_ELEMENTS(others));
    for (const GOptionEntry *option = crawling->model->entries; option->long_name; option++)
        g_array_append_vals(options, option, 1);
    return options;
}

static bool add_seed(void *seeds, const char *label, GError **error G_GNUC_UNUSED)
{
    g_ptr_array_add(seeds, g_strdup(label));
    return true;
}

static bool add_seeds_of_file(GPtrArray *seeds, const char *path, GError **error)
{
    guint count_before = seeds->len;
    return list_file_read(path, add_seed, seeds, error) &&
           (seeds->len > count_before ||
            fail(error, ERROR_INVALID, "%s has no seeds; give one a line", path));
}

static bool gather_seeds(Crawling *crawling, GError **error)
{
    g_autoptr(GString) label = g_string_new(NULL);
    for (GStrv seed = crawling->arguments + 1; *seed; seed++) {
        if (!g_utf8_validate(*seed, -1, NULL) || !label_clean(label, text_of(*seed)).length)
            return fail(error, ERROR_USAGE, "a seed is empty or not UTF-8; give the name of an entity");
        g_ptr_array_add(crawling->seeds, g_strdup(label->str));
    }
    if (crawling->seeds_file && !add_seeds_of_file(crawling->seeds, crawling->seeds_file, error))
        return false;
    g_ptr_array_add(crawling->seeds, NULL);
    crawling->request.seeds = (const char *const *)crawling->seeds->pdata;
    return true;
}

static bool gather_settings(Crawling *crawling, GError **error)
{
    char **given = crawling->request.given;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        if (given[setting] && !setting_check(setting, given[setting], error))
            return false;
    crawling->request.model = &crawling->model->settings;
    crawling->request.prompt_folder = crawling->prompt_folder;
    crawling->request.mix = crawling->mix;
    return true;
}

Crawling *crawling_parse(const Usage *usage, int argc, char **argv, GError **error)
{
    g_autoptr(Crawling) crawling = g_new0(Crawling, 1);
    crawling->model = model_options_new();
    crawling->seeds = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) options = list_options(crawling);
    Usage whole = *usage;
    whole.more_options = usage->options;
    whole.options = &g_array_index(options, GOptionEntry, 0);
    crawling->arguments = command_parse(&whole, argc, argv, error);
    bool done = crawling->arguments && gather_seeds(crawling, error) && gather_settings(crawling, error);
    return done ? g_steal_pointer(&crawling) : NULL;
}

void crawling_free(Crawling *crawling)
{
    if (!crawling)
        return;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        g_free(crawling->request.given[setting]);
    g_free(crawling->prompt_folder);
    model_options_free(crawling->model);
    g_strfreev(crawling->arguments);
    g_ptr_array_unref(crawling->seeds);
    g_free(crawling->seeds_file);
    g_free(crawling);
}
