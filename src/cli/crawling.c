#include "cli/crawling.h"

#include "base/input.h"
#include "kb/vocabulary.h"

#include <stdio.h>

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

static const Setting prompt_settings[] = {SETTING_FACTS_PROMPT, SETTING_ENTITIES_PROMPT};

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
        {"facts-prompt", 0, 0, G_OPTION_ARG_FILENAME, &crawling->prompt_files[0],
         "Your own instructions for the facts", "FILE"},
        {"entities-prompt", 0, 0, G_OPTION_ARG_FILENAME, &crawling->prompt_files[1],
         "Your own instructions for the named entities", "FILE"},
        {"mix", 0, 0, G_OPTION_ARG_NONE, &crawling->mix,
         "Allow another model or prompt than the KB was crawled with", NULL},
    };
    g_array_append_vals(options, others, G_N_ELEMENTS(others));
    for (const GOptionEntry *option = crawling->model->entries; option->long_name; option++)
        g_array_append_vals(options, option, 1);
    return options;
}

/* Without the byte order mark that some editors write. */
static char *read_text(const char *path, GError **error)
{
    g_autoptr(Input) input = input_open(path, error);
    if (!input)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    char buffer[BUFSIZ];
    for (size_t count = sizeof buffer; count == sizeof buffer;
         g_string_append_len(text, buffer, (gssize)count))
        if (!input_read(input, buffer, sizeof buffer, &count, error))
            return NULL;
    if (!g_utf8_validate_len(text->str, text->len, NULL)) {
        g_set_error(error, GPTKB_ERROR, ERROR_SYNTAX, "%s is not UTF-8 text; save it as that",
                    input_name(input));
        return NULL;
    }
    return g_strdup(text->str + (g_str_has_prefix(text->str, "\uFEFF") ? strlen("\uFEFF") : 0));
}

static bool add_seeds_of_file(GPtrArray *seeds, const char *path, GError **error)
{
    g_autofree char *text = read_text(path, error);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    g_autoptr(GString) label = g_string_new(NULL);
    guint count_before = seeds->len;
    for (GStrv line = lines; *line; line++)
        if (label_clean(label, text_of(*line)).length)
            g_ptr_array_add(seeds, g_strdup(label->str));
    return seeds->len > count_before || fail(error, ERROR_INVALID, "%s has no seeds; give one a line", path);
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
    for (size_t i = 0; i < G_N_ELEMENTS(prompt_settings); i++) {
        const char *path = crawling->prompt_files[i];
        if (path && !(given[prompt_settings[i]] = read_text(path, error)))
            return false;
        if (path && !*g_strstrip(given[prompt_settings[i]]))
            return fail(error, ERROR_INVALID, "the prompt in %s is empty", path);
    }
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        if (given[setting] && !setting_check(setting, given[setting], error))
            return false;
    crawling->request.model = &crawling->model->settings;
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
    for (size_t i = 0; i < G_N_ELEMENTS(crawling->prompt_files); i++)
        g_free(crawling->prompt_files[i]);
    model_options_free(crawling->model);
    g_strfreev(crawling->arguments);
    g_ptr_array_unref(crawling->seeds);
    g_free(crawling->seeds_file);
    g_free(crawling);
}
