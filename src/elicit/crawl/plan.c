#include "elicit/crawl/plan.h"

#include "elicit/crawl/facts.h"
#include "elicit/crawl/phrases.h"
#include "llm/prompt.h"
#include "net/http.h"

#define OBJECT(properties, required)                                                                         \
    "{\"type\":\"object\",\"properties\":{" properties "},\"required\":[" required                           \
    "],\"additionalProperties\":false}"
#define LIST(items) "{\"type\":\"array\",\"items\":" items "}"
#define LIST_NAMED(name, items) OBJECT("\"" name "\":" LIST(items), "\"" name "\"")
#define STRING "{\"type\":\"string\"}"

typedef struct {
    const char *prompt, *schema;
    unsigned max_tokens, usual_tokens;
} Shape;

typedef struct {
    Shape facts, entities;
    bool numbers_phrases;
} PromptSet;

static const PromptSet compact_prompts = {
    {"facts", LIST_NAMED("facts", OBJECT("\"p\":" STRING ",\"o\":" LIST(STRING), "\"p\",\"o\"")), 3000, 250},
    {"entities", LIST_NAMED("entities", "{\"type\":\"integer\"}"), 600, 70},
    true,
};

static const PromptSet paper_prompts = {
    {"facts-paper",
     LIST_NAMED("facts", OBJECT("\"subject\":" STRING ",\"predicate\":" STRING ",\"object\":" STRING,
                                "\"subject\",\"predicate\",\"object\"")),
     4096, 500},
    {"entities-paper",
     LIST_NAMED("phrases",
                OBJECT("\"phrase\":" STRING ",\"is_ne\":{\"type\":\"boolean\"}", "\"phrase\",\"is_ne\"")),
     3000, 900},
    false,
};

/* What decides the answers. */
static const Setting question_settings[] = {
    SETTING_MODEL,        SETTING_PROMPTS,  SETTING_FACTS_PROMPT,    SETTING_ENTITIES_PROMPT, SETTING_TOPIC,
    SETTING_TOPIC_PROMPT, SETTING_LANGUAGE, SETTING_LANGUAGE_PROMPT, SETTING_TEMPERATURE};

/* How the model is reached. Giving an address or a replay starts these afresh. */
static const Setting connection_settings[] = {SETTING_LLM,   SETTING_API,       SETTING_EXTRA,
                                              SETTING_BATCH, SETTING_BATCH_DIR, SETTING_PARALLEL};

static char *keep(Plan *plan, char *string)
{
    g_ptr_array_add(plan->strings, string);
    return string;
}

static void overlay(Plan *plan, Setting setting, const char *value)
{
    if (value)
        plan->values[setting] = *value ? keep(plan, g_strdup(value)) : NULL;
}

/* Without passwords and queries, which may hold keys. */
static bool overlay_addresses(Plan *plan, char **addresses, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (; addresses && *addresses; addresses++) {
        g_autofree char *address = http_public_url(*addresses, NULL);
        if (!address)
            return fail(error, ERROR_USAGE,
                        "--llm takes an http or https address, such as http://127.0.0.1:8000/v1");
        g_string_append_printf(list, "%s%s", list->len ? " " : "", address);
    }
    overlay(plan, SETTING_LLM, list->len ? list->str : NULL);
    return true;
}

static bool overlay_model(Plan *plan, const ModelSettings *given, GError **error)
{
    for (size_t i = 0; (given->addresses || given->replay_file) && i < G_N_ELEMENTS(connection_settings); i++)
        overlay(plan, connection_settings[i], "");
    if (given->price_file || (given->model && g_strcmp0(given->model, plan->values[SETTING_MODEL]) != 0))
        overlay(plan, SETTING_PRICE, "");
    if (given->batch || given->batch_folder)
        overlay(plan, SETTING_BATCH_DIR,
                given->batch_folder ? keep(plan, g_canonicalize_filename(given->batch_folder, NULL)) : "");
    overlay(plan, SETTING_MODEL, given->model || !given->replay_file ? given->model : "");
    overlay(plan, SETTING_API, given->api);
    overlay(plan, SETTING_EXTRA, given->extra);
    overlay(plan, SETTING_PRICE, given->price);
    overlay(plan, SETTING_BUDGET, given->budget);
    overlay(plan, SETTING_BATCH, given->batch ? "yes" : NULL);
    return overlay_addresses(plan, given->addresses, error);
}

static int64_t number_or(const char *digits, int64_t otherwise)
{
    return digits ? g_ascii_strtoll(digits, NULL, 10) : otherwise;
}

/* Zero stands for a number that was not given. */
static void settle_number(Plan *plan, Setting setting, int *number)
{
    if (*number)
        overlay(plan, setting, keep(plan, g_strdup_printf("%d", *number)));
    *number = (int)MIN(number_or(plan->values[setting], 0), G_MAXINT);
}

static void fill_model(Plan *plan, const ModelSettings *given)
{
    char **values = plan->values;
    ModelSettings *model = &plan->model;
    *model = *given;
    if (!given->addresses && values[SETTING_LLM])
        model->addresses = plan->addresses = g_strsplit(values[SETTING_LLM], " ", -1);
    model->model = values[SETTING_MODEL];
    model->api = values[SETTING_API];
    model->extra = values[SETTING_EXTRA];
    model->price = values[SETTING_PRICE];
    model->budget = values[SETTING_BUDGET];
    model->batch = g_strcmp0(values[SETTING_BATCH], "yes") == 0;
    model->batch_folder = values[SETTING_BATCH_DIR];
    settle_number(plan, SETTING_BATCH_SIZE, &model->batch_size);
    settle_number(plan, SETTING_PARALLEL, &model->parallel);
    settle_number(plan, SETTING_REQUEST_TIMEOUT, &model->timeout_seconds);
    settle_number(plan, SETTING_MAX_TOKENS, &model->max_tokens);
}

static void fill_limits(Plan *plan)
{
    char **values = plan->values;
    bool is_safe = values[SETTING_MAX_DEPTH] || values[SETTING_BUDGET] || plan->model.replay_file;
    plan->max_entities = number_or(values[SETTING_MAX_ENTITIES], is_safe ? G_MAXINT64 : DEFAULT_MAX_ENTITIES);
    plan->max_depth = number_or(values[SETTING_MAX_DEPTH], G_MAXINT64);
    plan->follows_series = g_strcmp0(values[SETTING_SERIES], "follow") == 0;
}

/* The KB remembers the words of a user's own prompt in the setting `own`, so the file need not stay. */
static const char *choose_prompt(Plan *plan, const char *name, Setting own, GError **error)
{
    const char *built_in = keep(plan, prompt_load(NULL, name, NULL, error));
    if (built_in && plan->prompt_folder) {
        g_autofree char *given = prompt_load(plan->prompt_folder, name, NULL, error);
        if (!given)
            return NULL;
        overlay(plan, own, g_str_equal(given, built_in) ? "" : given);
    }
    return built_in && plan->values[own] ? plan->values[own] : built_in;
}

static bool fill_task(Plan *plan, Task *task, const char *name, const Shape *shape, Setting own_prompt,
                      GError **error)
{
    *task = (Task){.name = name,
                   .instructions = choose_prompt(plan, shape->prompt, own_prompt, error),
                   .schema = shape->schema,
                   .max_tokens = shape->max_tokens,
                   .usual_tokens = shape->usual_tokens};
    if (plan->values[SETTING_TEMPERATURE]) {
        double temperature = g_ascii_strtod(plan->values[SETTING_TEMPERATURE], NULL);
        task->parameters = keep(plan, g_strdup_printf("{\"temperature\":%g}", temperature));
    }
    return task->instructions != NULL;
}

/* The prompt that is named like the setting says how to keep to its value. */
static bool narrow_facts(Plan *plan, Setting setting, Setting own_prompt, GError **error)
{
    const char *name = setting_name(setting);
    const char *template = choose_prompt(plan, name, own_prompt, error);
    if (template && plan->values[setting]) {
        g_autofree char *sentence =
            prompt_fill(template, (const char *[]){name, plan->values[setting], NULL});
        plan->facts_task.instructions =
            keep(plan, g_strconcat(plan->facts_task.instructions, "\n\n", sentence, NULL));
    }
    return template != NULL;
}

static bool fill_tasks(Plan *plan, GError **error)
{
    const PromptSet *set =
        g_strcmp0(plan->values[SETTING_PROMPTS], "paper") == 0 ? &paper_prompts : &compact_prompts;
    plan->numbers_phrases = set->numbers_phrases;
    return fill_task(plan, &plan->facts_task, FACTS_TASK, &set->facts, SETTING_FACTS_PROMPT, error) &&
           fill_task(plan, &plan->entities_task, ENTITIES_TASK, &set->entities, SETTING_ENTITIES_PROMPT,
                     error) &&
           narrow_facts(plan, SETTING_TOPIC, SETTING_TOPIC_PROMPT, error) &&
           narrow_facts(plan, SETTING_LANGUAGE, SETTING_LANGUAGE_PROMPT, error);
}

Plan *plan_new(Txn *txn, const CrawlRequest *request, GError **error)
{
    g_autoptr(Plan) plan = g_new0(Plan, 1);
    plan->strings = g_ptr_array_new_with_free_func(g_free);
    plan->prompt_folder = request->prompt_folder;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        plan->values[setting] = keep(plan, setting_get(txn, setting));
        overlay(plan, setting, request->given[setting]);
    }
    if (!overlay_model(plan, request->model, error))
        return NULL;
    fill_model(plan, request->model);
    fill_limits(plan);
    return fill_tasks(plan, error) ? g_steal_pointer(&plan) : NULL;
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    g_ptr_array_unref(plan->strings);
    g_strfreev(plan->addresses);
    g_free(plan);
}

void plan_note_model(Plan *plan, const Asker *asker)
{
    overlay(plan, SETTING_MODEL, asker_model(asker));
    const Price *price = asker_price(asker);
    if (plan->model.price_file && price->is_known)
        overlay(plan, SETTING_PRICE, keep(plan, price_format(price)));
}

bool plan_check_same_questions(const Plan *plan, Txn *txn, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(question_settings); i++) {
        Setting setting = question_settings[i];
        g_autofree char *remembered = setting_get(txn, setting);
        if (g_strcmp0(remembered, plan->values[setting]) == 0)
            continue;
        g_autofree char *quoted =
            remembered && !strchr(remembered, '\n') ? g_strdup_printf(" ('%s')", remembered) : g_strdup("");
        return fail(error, ERROR_USAGE,
                    "this KB was crawled with another setting for %s%s; leave it as it was, start a new KB, "
                    "or give --mix",
                    setting_name(setting), quoted);
    }
    return true;
}

bool plan_remember(const Plan *plan, Store *store, GError **error)
{
    g_autoptr(Txn) txn = txn_begin_write(store, error);
    for (Setting setting = SETTING_LLM; txn && setting < SETTING_COUNT; setting++) {
        g_autofree char *remembered = setting_get(txn, setting);
        const char *value = plan->values[setting];
        if (g_strcmp0(remembered, value) != 0 && !setting_set(store, txn, setting, value ? value : "", error))
            return false;
    }
    return txn && txn_commit(txn, error);
}
