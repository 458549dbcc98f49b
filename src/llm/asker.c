/* Turns settings into an Asker. Its runs are in run.c. */
#include "llm/run.h"

#include "llm/batch_service.h"

#include <math.h>

enum {
    /* Reasoning comes out of the same room as the answer. */
    REASONING_TOKENS = 8192,
    DEFAULT_ROOM = 4096,
    /* What a request holds beside its task's instructions and schema, with some to spare. */
    ENVELOPE_BYTES = 512,
    /* For an estimate before the first answer. */
    USUAL_TOKEN_BYTES = 4,
    USUAL_SUBJECT_TOKENS = 16,
};

void asker_notify(const Asker *asker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (asker->settings.notify)
        asker->settings.notify(message);
}

static bool is_reasoning_model(const char *model)
{
    return g_regex_match_simple("^(openai/)?(o\\d|gpt-5)", model, G_REGEX_RAW, 0);
}

static void free_task_state(void *data)
{
    TaskState *state = data;
    json_object_put(state->schema);
    json_object_put(state->parameters);
    g_free(state);
}

static unsigned first_room(const Asker *asker, const Task *task)
{
    if (asker->settings.max_tokens)
        return (unsigned)asker->settings.max_tokens;
    return (task->max_tokens ? task->max_tokens : DEFAULT_ROOM) +
           (is_reasoning_model(asker->model) ? REASONING_TOKENS : 0);
}

TaskState *asker_task_state(Asker *asker, const Task *task)
{
    TaskState *state = g_hash_table_lookup(asker->tasks, task);
    if (!state) {
        state = g_new(TaskState, 1);
        *state = (TaskState){.schema = task->schema ? json_parse(text_of(task->schema)) : NULL,
                             .parameters = task->parameters ? json_parse(text_of(task->parameters)) : NULL,
                             .room = first_room(asker, task)};
        g_hash_table_insert(asker->tasks, (void *)task, state);
    }
    return state;
}

static bool check_settings(const ModelSettings *settings, GError **error)
{
    if (settings->parallel < 0 || settings->batch_size < 0 || settings->max_tokens < 0 ||
        settings->timeout_seconds < 0)
        return fail(error, ERROR_USAGE,
                    "--parallel, --batch-size, --max-tokens and --request-timeout cannot be negative");
    if (settings->api && strcmp(settings->api, openai_provider.name) != 0 &&
        strcmp(settings->api, anthropic_provider.name) != 0)
        return fail(error, ERROR_USAGE, "--api is openai or anthropic, not '%s'", settings->api);
    return true;
}

static const char *variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

/* Gateways serve Claude through OpenAI's API too, so the model's name alone does not settle it. */
static const Provider *choose_provider(const ModelSettings *settings, const char *address)
{
    bool is_claude = settings->model && g_str_has_prefix(settings->model, "claude");
    bool has_its_key = variable(anthropic_provider.key_variable);
    bool is_anthropic = false;
    if (settings->batch_folder)
        is_anthropic = false;
    else if (settings->api)
        is_anthropic = strcmp(settings->api, anthropic_provider.name) == 0;
    else if (!address)
        is_anthropic = is_claude && (has_its_key || !variable(openai_provider.address_variable));
    else
        is_anthropic = strstr(address, "//api.anthropic.com") ||
                       g_str_has_suffix(address, anthropic_provider.chat_path) ||
                       (is_claude && has_its_key && !variable(openai_provider.key_variable));
    return is_anthropic ? &anthropic_provider : &openai_provider;
}

static bool add_endpoint(Asker *asker, const char *address, GError **error)
{
    const Provider *provider = choose_provider(&asker->settings, address);
    if (!address)
        address = variable(provider->address_variable);
    Endpoint *endpoint = endpoint_new(provider, address ? address : provider->address, error);
    if (endpoint)
        g_ptr_array_add(asker->endpoints, endpoint);
    return endpoint != NULL;
}

static bool add_endpoints(Asker *asker, GError **error)
{
    for (char **address = asker->settings.addresses; address && *address; address++)
        if (!add_endpoint(asker, *address, error))
            return false;
    return asker->endpoints->len || add_endpoint(asker, NULL, error);
}

static bool ask_for_model(Asker *asker, GError **error)
{
    const Endpoint *endpoint = asker->endpoints->pdata[0];
    if (asker->settings.batch_folder || strcmp(endpoint->name, endpoint->provider->address) == 0)
        return fail(
            error, ERROR_USAGE,
            "name a model with --model NAME, a server with --llm URL, or a recording with --replay FILE");
    g_autoptr(json_object) list = endpoint_call(endpoint, "/models", (HttpRequest){0}, error);
    if (!list) {
        g_prefix_error(error, "no --model is given, and the server does not say which it has: ");
        return false;
    }
    json_object *models = json_field(list, "data");
    if (json_length(models) == 1)
        asker->model = g_strdup(json_field_string(json_item(models, 0), "id"));
    return asker->model || fail(error, ERROR_USAGE, "%s has %zu models; name one with --model NAME",
                                endpoint->name, json_length(models));
}

static bool choose_model(Asker *asker, GError **error)
{
    const ModelSettings *settings = &asker->settings;
    if (settings->replay_file) {
        asker->recording = recording_open(settings->replay_file, error);
        if (!asker->recording)
            return false;
    }
    if (settings->model)
        asker->model = g_strdup(settings->model);
    else if (asker->recording)
        asker->model =
            g_strdup(recording_model(asker->recording) ? recording_model(asker->recording) : "recording");
    else if (!ask_for_model(asker, error))
        return false;
    for (unsigned i = 0; i < asker->endpoints->len && is_reasoning_model(asker->model); i++)
        ((Endpoint *)asker->endpoints->pdata[i])->quirks |= QUIRK_COMPLETION_TOKENS;
    return true;
}

static bool read_extra(Asker *asker, GError **error)
{
    /* These would change what an answer can cost, or how it comes back. */
    static const char *const reserved[] = {"model",  "messages",   "n",
                                           "stream", "max_tokens", "max_completion_tokens"};
    if (!asker->settings.extra)
        return true;
    asker->extra = json_parse(text_of(asker->settings.extra));
    if (!json_object_is_type(asker->extra, json_type_object))
        return fail(error, ERROR_USAGE,
                    "--extra takes a JSON object, such as {\"reasoning_effort\": \"low\"}");
    for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++)
        if (json_object_object_get_ex(asker->extra, reserved[i], NULL))
            return fail(error, ERROR_USAGE, "--extra cannot set \"%s\"", reserved[i]);
    return true;
}

static bool read_money(Asker *asker, GError **error)
{
    const ModelSettings *settings = &asker->settings;
    if (!price_find(asker->model, settings->price, settings->price_file, &asker->price, error))
        return false;
    asker->progress.is_priced = asker->price.is_known;
    asker->budget = INFINITY;
    if (!settings->budget)
        return true;
    if (!price_parse_dollars(settings->budget, &asker->budget))
        return fail(error, ERROR_USAGE, "--budget takes an amount of dollars, such as 2.50, not '%s'",
                    settings->budget);
    return asker->price.is_known || asker->recording ||
           fail(error, ERROR_USAGE,
                "--budget needs the price of %s: give --price INPUT,OUTPUT, in dollars a million tokens",
                asker->model);
}

static bool read_ledger(Asker *asker, GError **error)
{
    g_autoptr(GArray) accounts = ledger_accounts(asker->ledger, error);
    if (!accounts || !ledger_last_number(asker->ledger, &asker->last_number, error))
        return false;
    asker->last_old_number = asker->last_number;
    int64_t unpriced = 0;
    for (unsigned i = 0; i < accounts->len; i++) {
        const Account *account = &g_array_index(accounts, Account, i);
        asker->progress.dollars += account->spending.dollars;
        asker->has_answered |= account->spending.answers && strcmp(account->model, asker->model) == 0;
        unpriced += account->spending.unpriced;
    }
    if (unpriced && asker->settings.budget)
        asker_notify(asker,
                     "the budget does not count %" G_GINT64_FORMAT " earlier answers, which had no price",
                     unpriced);
    return true;
}

Asker *asker_new(Ledger *ledger, const ModelSettings *settings, GError **error)
{
    g_autoptr(Asker) asker = g_new0(Asker, 1);
    asker->ledger = ledger;
    asker->settings = *settings;
    asker->endpoints = g_ptr_array_new_with_free_func((GDestroyNotify)endpoint_free);
    asker->tasks = g_hash_table_new_full(NULL, NULL, NULL, free_task_state);
    if (!check_settings(settings, error) || !read_extra(asker, error) || !add_endpoints(asker, error) ||
        !choose_model(asker, error) || !read_money(asker, error) || !read_ledger(asker, error))
        return NULL;
    return g_steal_pointer(&asker);
}

void asker_free(Asker *asker)
{
    if (!asker)
        return;
    recording_close(asker->recording);
    g_ptr_array_unref(asker->endpoints);
    g_hash_table_unref(asker->tasks);
    json_object_put(asker->extra);
    g_free(asker->model);
    g_free(asker);
}

const char *asker_model(const Asker *asker)
{
    return asker->model;
}

const Price *asker_price(const Asker *asker)
{
    return &asker->price;
}

const Recording *asker_recording(const Asker *asker)
{
    return asker->recording;
}

AskerProgress asker_progress(const Asker *asker)
{
    return asker->progress;
}

const BatchService *asker_batch_service(const Asker *asker)
{
    if (asker->settings.batch_folder)
        return &folder_batches;
    return asker->settings.batch ? ((const Endpoint *)asker->endpoints->pdata[0])->provider->batches : NULL;
}

static double price_share(const Asker *asker)
{
    const BatchService *service = asker_batch_service(asker);
    return service ? service->price_share : 1;
}

static int64_t shared_bytes(const Task *task)
{
    return (int64_t)((task->instructions ? strlen(task->instructions) : 0) +
                     (task->schema ? strlen(task->schema) : 0));
}

bool asker_can_afford(const Asker *asker, const Task *task, int64_t count)
{
    Tokens worst = {.input = shared_bytes(task) + ENVELOPE_BYTES, .output = first_room(asker, task)};
    double dollars = price_of(&asker->price, worst) * price_share(asker) * (double)count;
    return asker->recording || dollars == 0 || asker->progress.dollars + dollars <= asker->budget;
}

static Spending usual_spending(const Task *task)
{
    Tokens tokens = {.input = shared_bytes(task) / USUAL_TOKEN_BYTES + USUAL_SUBJECT_TOKENS,
                     .output = task->usual_tokens};
    return (Spending){.answers = 1, .tokens = tokens};
}

bool asker_estimate(Asker *asker, const Task *task, int64_t count, Spending *estimate, GError **error)
{
    Spending past;
    if (!ledger_spending(asker->ledger, task->name, &past, error))
        return false;
    if (!past.answers || !past.tokens.output)
        past = usual_spending(task);
    double scale = (double)count / (double)past.answers;
    Tokens tokens = {.input = llround((double)past.tokens.input * scale),
                     .output = llround((double)past.tokens.output * scale),
                     .cached = llround((double)past.tokens.cached * scale)};
    *estimate = (Spending){.requests = count,
                           .answers = count,
                           .unpriced = asker->price.is_known ? 0 : count,
                           .tokens = tokens,
                           .dollars = price_of(&asker->price, tokens) * price_share(asker)};
    return true;
}

bool asker_finish(Asker *asker, const Interview *interview, GError **error)
{
    static const char *const causes[] = {
        [STOP_BUDGET] = "stopped before passing --budget",
        [STOP_INTERRUPTED] = "interrupted",
        [STOP_WAITING] = "put the result files into the batch folder",
    };
    Stop stop = STOP_FINISHED;
    return asker_run(asker, interview, &stop, error) &&
           (stop == STOP_FINISHED || fail(error, stop == STOP_INTERRUPTED ? ERROR_CANCELLED : ERROR_LIMIT,
                                          "%s; what was answered is kept for the next run", causes[stop]));
}
