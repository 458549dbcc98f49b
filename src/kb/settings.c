#include "kb/settings.h"

#include "kb/rebase.h"
#include "rdf/iri.h"

typedef struct {
    bool (*accepts)(const char *value);
    const char *expected;
} Kind;

static bool is_address(const char *value)
{
    return iri_is_valid(text_of(value)) && strstr(value, "://") && !strpbrk(value, "?#");
}

static bool is_count(const char *value)
{
    return g_ascii_string_to_unsigned(value, 10, 0, G_MAXINT64, NULL, NULL);
}

static bool is_temperature(const char *value)
{
    char *end;
    double number = g_ascii_strtod(value, &end);
    return !*end && number >= 0 && number <= 2;
}

static bool is_prompt_set(const char *value)
{
    return g_str_equal(value, "compact") || g_str_equal(value, "paper");
}

static bool is_series_policy(const char *value)
{
    return g_str_equal(value, "hold") || g_str_equal(value, "follow");
}

static bool is_yes_or_no(const char *value)
{
    return g_str_equal(value, "yes") || g_str_equal(value, "no");
}

/* A password or a query may be a key, which is never stored. */
static bool has_no_secret(const char *value)
{
    return !strchr(value, '?') && !g_regex_match_simple("://[^/ ]*@", value, 0, 0);
}

static const Kind servers = {has_no_secret, "addresses without a password or a query"};
static const Kind yes_or_no = {is_yes_or_no, "yes or no"};
static const Kind address = {is_address, "an address such as https://example.org/kb/"};
static const Kind count = {is_count, "a whole number from 0"};
static const Kind temperature = {is_temperature, "a number from 0 to 2"};
static const Kind prompt_set = {is_prompt_set, "compact or paper"};
static const Kind series_policy = {is_series_policy, "hold or follow"};

static const struct {
    const char *name;
    const Kind *kind; /* NULL for any text */
    const char *default_value;
} settings[SETTING_COUNT] = {
    [SETTING_BASE] = {"base", &address, DEFAULT_BASE},
    [SETTING_TITLE] = {.name = "title"},
    [SETTING_CREATOR] = {.name = "creator"},
    [SETTING_LICENCE] = {.name = "licence"},
    [SETTING_LLM] = {"llm", &servers, NULL},
    [SETTING_API] = {.name = "api"},
    [SETTING_EXTRA] = {.name = "extra"},
    [SETTING_BATCH] = {"batch", &yes_or_no, NULL},
    [SETTING_BATCH_DIR] = {.name = "batch-dir"},
    [SETTING_BATCH_SIZE] = {"batch-size", &count, NULL},
    [SETTING_PARALLEL] = {"parallel", &count, NULL},
    [SETTING_REQUEST_TIMEOUT] = {"request-timeout", &count, NULL},
    [SETTING_MAX_TOKENS] = {"max-tokens", &count, NULL},
    [SETTING_MODEL] = {.name = "model"},
    [SETTING_PRICE] = {.name = "price"},
    [SETTING_BUDGET] = {.name = "budget"},
    [SETTING_PROMPTS] = {"prompts", &prompt_set, "compact"},
    [SETTING_FACTS_PROMPT] = {.name = "facts-prompt"},
    [SETTING_ENTITIES_PROMPT] = {.name = "entities-prompt"},
    [SETTING_TOPIC_PROMPT] = {.name = "topic-prompt"},
    [SETTING_LANGUAGE_PROMPT] = {.name = "language-prompt"},
    [SETTING_TOPIC] = {.name = "topic"},
    [SETTING_LANGUAGE] = {.name = "language"},
    [SETTING_TEMPERATURE] = {"temperature", &temperature, NULL},
    [SETTING_MAX_ENTITIES] = {"max-entities", &count, NULL},
    [SETTING_MAX_DEPTH] = {"max-depth", &count, NULL},
    [SETTING_SERIES] = {"series", &series_policy, "hold"},
};

const char *setting_name(Setting setting)
{
    return settings[setting].name;
}

bool setting_find(const char *name, Setting *setting, GError **error)
{
    if (g_ascii_strcasecmp(name, "license") == 0)
        name = setting_name(SETTING_LICENCE);
    g_autoptr(GString) names = g_string_new(NULL);
    for (*setting = 0; *setting < SETTING_COUNT; ++*setting) {
        if (g_ascii_strcasecmp(name, setting_name(*setting)) == 0)
            return true;
        g_string_append_printf(names, "%s%s", *setting ? ", " : "", setting_name(*setting));
    }
    return fail(error, ERROR_USAGE, "there is no setting '%s'; the settings are %s", name, names->str);
}

bool setting_check(Setting setting, const char *value, GError **error)
{
    const Kind *kind = settings[setting].kind;
    if (!g_utf8_validate(value, -1, NULL))
        return fail(error, ERROR_USAGE, "%s must be UTF-8 text", setting_name(setting));
    if (*value && kind && !kind->accepts(value))
        return fail(error, ERROR_USAGE, "%s must be %s", setting_name(setting), kind->expected);
    return true;
}

static char *note_name(Setting setting)
{
    return g_strconcat("setting.", setting_name(setting), NULL);
}

char *setting_get(Txn *txn, Setting setting)
{
    g_autofree char *name = note_name(setting);
    Text value = txn_note(txn, name);
    return value.length ? g_strndup(value.data, value.length) : g_strdup(settings[setting].default_value);
}

static bool store_note(Txn *txn, Setting setting, const char *value, GError **error)
{
    g_autofree char *name = note_name(setting);
    return txn_set_note(txn, name, text_of(value), error);
}

static bool set_base(Store *store, Txn *txn, const char *value, GError **error)
{
    g_autofree char *old_base = setting_get(txn, SETTING_BASE);
    g_autofree char *base = g_strconcat(value, g_str_has_suffix(value, "/") ? "" : "/", NULL);
    return g_str_equal(base, old_base) ||
           (kb_rebase(store, txn, old_base, base, error) && store_note(txn, SETTING_BASE, base, error));
}

bool setting_set(Store *store, Txn *txn, Setting setting, const char *value, GError **error)
{
    if (!setting_check(setting, value, error))
        return false;
    if (setting == SETTING_BASE)
        return set_base(store, txn, *value ? value : DEFAULT_BASE, error);
    return store_note(txn, setting, value, error);
}

Prefixes *kb_prefixes(Txn *txn)
{
    g_autofree char *base = setting_get(txn, SETTING_BASE);
    return prefixes_new(base);
}
