#include "llm/reply.h"

#include <time.h>

enum { MAX_PROBLEM_CHARACTERS = 500, BAD_REQUEST = 400 };

/* The first row that fits an error counts. Status 0 fits any, and so do no words. */
static const struct {
    int status;
    Trouble trouble;
    const char *words;
    const char *advice;
} troubles[] = {
    {0, TROUBLE_FATAL, "insufficient_quota", "the account has no credit left"},
    {0, TROUBLE_FATAL, "credit_balance_exhausted", "the account has no credit left"},
    {0, TROUBLE_FATAL, "credit balance is too low", "the account has no credit left"},
    {0, TROUBLE_FATAL, "billing_", "the account has no credit left"},
    {402, TROUBLE_FATAL, NULL, "the account has no credit left"},
    {0, TROUBLE_FATAL, "spend_limit_", "the account has reached its spending limit"},
    {0, TROUBLE_FATAL, "usage_limit_exceeded", "the account has reached its spending limit"},
    {400, TROUBLE_FATAL, "api usage limits", "the account has reached its spending limit"},
    {401, TROUBLE_FATAL, NULL, "check the API key"},
    {400, TROUBLE_FATAL, "api key", "check the API key"},
    {0, TROUBLE_FATAL, "authentication_error", "check the API key"},
    {403, TROUBLE_FILTERED, "moderation", NULL},
    {403, TROUBLE_FILTERED, "flagged", NULL},
    {403, TROUBLE_FATAL, NULL, "check that the API key may use this model"},
    {0, TROUBLE_FATAL, "permission_error", "check that the API key may use this model"},
    {0, TROUBLE_FATAL, "model_not_found", "check --model"},
    {400, TROUBLE_FATAL, "invalid model", "check --model"},
    {400, TROUBLE_FATAL, "not a valid model", "check --model"},
    {0, TROUBLE_FATAL, "not_found_error", "check --model and --llm"},
    {404, TROUBLE_FATAL, NULL, "check --model, --llm and --api"},
    {405, TROUBLE_FATAL, NULL, "check --llm"},
    {501, TROUBLE_FATAL, NULL, "check --llm"},
    {400, TROUBLE_FILTERED, "content_filter", NULL},
    {400, TROUBLE_FILTERED, "content_policy", NULL},
    {400, TROUBLE_FILTERED, "invalid_prompt", NULL},
    {429, TROUBLE_TOO_LARGE, "request too large", NULL},
    {400, TROUBLE_TOO_LARGE, "too large", NULL},
    {400, TROUBLE_TOO_LARGE, "context length", NULL},
    {400, TROUBLE_TOO_LARGE, "context limit", NULL},
    {400, TROUBLE_TOO_LARGE, "context size", NULL},
    {400, TROUBLE_TOO_LARGE, "maximum allowed number of output tokens", NULL},
    {413, TROUBLE_TOO_LARGE, NULL, NULL},
    {429, TROUBLE_WAIT, NULL, NULL},
    {503, TROUBLE_WAIT, "loading", NULL},
    {0, TROUBLE_UNAVAILABLE, "batch_expired", NULL},
    {0, TROUBLE_UNAVAILABLE, "batch_cancelled", NULL},
    {502, TROUBLE_UNAVAILABLE, NULL, NULL},
    {503, TROUBLE_UNAVAILABLE, NULL, NULL},
    {529, TROUBLE_UNAVAILABLE, NULL, NULL},
    {408, TROUBLE_BROKEN, NULL, NULL},
    {409, TROUBLE_BROKEN, NULL, NULL},
};

static const struct {
    const char *words;
    unsigned quirks;
} hints[] = {
    {"max_completion_tokens", QUIRK_COMPLETION_TOKENS},
    {"max_tokens", QUIRK_COMPLETION_TOKENS},
    {"logprobs", QUIRK_NO_LOGPROBS},
    {"top_p", QUIRK_NO_TOP_P},
    {"temperature", QUIRK_NO_TEMPERATURE},
    {"response_format", QUIRK_NO_SCHEMA | QUIRK_NO_FORMAT},
    {"response format", QUIRK_NO_SCHEMA | QUIRK_NO_FORMAT},
    {"json", QUIRK_NO_SCHEMA | QUIRK_NO_FORMAT},
    {"schema", QUIRK_NO_SCHEMA | QUIRK_NO_FORMAT},
    {"output_config", QUIRK_NO_SCHEMA},
    {"output format", QUIRK_NO_SCHEMA},
    {"structured output", QUIRK_NO_SCHEMA},
    {"'system'", QUIRK_NO_SYSTEM},
    {"system role", QUIRK_NO_SYSTEM},
    {"developer instruction", QUIRK_NO_SYSTEM},
};

Reply *reply_new(void)
{
    return reply_new_copy(&(Answer){.time = time(NULL)});
}

Reply *reply_new_copy(const Answer *answer)
{
    Reply *reply = g_new(Reply, 1);
    *reply = (Reply){.answer = *answer, .wait_seconds = -1};
    reply->answer.text = (Text){g_strdup(""), 0};
    reply->answer.problem = g_strdup(answer->problem);
    reply->answer.logprobs = g_strdup(answer->logprobs);
    reply_add_text(reply, answer->text);
    return reply;
}

void reply_free(Reply *reply)
{
    if (!reply)
        return;
    g_free((char *)reply->answer.text.data);
    g_free((char *)reply->answer.problem);
    g_free((char *)reply->answer.logprobs);
    g_free(reply);
}

void reply_add_text(Reply *reply, Text text)
{
    if (!text.length)
        return;
    Text old = reply->answer.text;
    char *joined = g_realloc((char *)old.data, old.length + text.length + 1);
    *(char *)mempcpy(joined + old.length, text.data, text.length) = '\0';
    reply->answer.text = (Text){joined, old.length + text.length};
}

void reply_set_problem(Reply *reply, Trouble trouble, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    GString *line = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(line, g_unichar_iscntrl(g_utf8_get_char(at)) ? ' ' : g_utf8_get_char(at));
    /* Cut between words, so that no part of a key escapes being hidden. */
    if (line->len > MAX_PROBLEM_CHARACTERS) {
        const char *space = memrchr(line->str, ' ', MAX_PROBLEM_CHARACTERS);
        g_string_append(g_string_truncate(line, space ? (size_t)(space - line->str) : 0), " ...");
    }
    g_free((char *)reply->answer.problem);
    reply->answer.problem = g_strstrip(g_string_free(line, false));
    reply->trouble = trouble;
}

/* Gemini wraps the error in an array, and a batch's line wraps it twice. */
static json_object *innermost_error(json_object *body)
{
    json_object *inner = json_length(body) ? json_item(body, 0) : body;
    while (json_field(inner, "error"))
        inner = json_field(inner, "error");
    return inner;
}

bool reply_is_error(int status, json_object *body)
{
    return status / 100 != 2 || json_field(body, "error") || json_field(json_item(body, 0), "error");
}

static Trouble trouble_of_status(int status)
{
    if (status / 100 == 3)
        return TROUBLE_FATAL;
    return status / 100 == 4 ? TROUBLE_REJECTED : TROUBLE_BROKEN;
}

void reply_read_error(Reply *reply, int status, json_object *body, Text raw)
{
    json_object *cause = innermost_error(body);
    Text message = json_as_text(json_field(cause, "message") ? json_field(cause, "message") : cause);
    if (!message.data)
        message = raw;
    /* OpenRouter reports a failure during generation with status 200, and the real one as the code. */
    if (status < BAD_REQUEST && json_field_count(cause, "code") >= BAD_REQUEST)
        status = (int)json_field_count(cause, "code");
    Text whole = cause ? json_format(cause) : raw;
    g_autofree char *words = g_ascii_strdown(whole.data, (gssize)whole.length);

    Trouble trouble = trouble_of_status(status);
    const char *advice = status / 100 == 3 ? "give --llm the address that it redirects to" : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(troubles); i++) {
        if ((!troubles[i].status || troubles[i].status == status) &&
            (!troubles[i].words || strstr(words, troubles[i].words))) {
            trouble = troubles[i].trouble;
            advice = troubles[i].advice;
            break;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(hints) && trouble == TROUBLE_REJECTED; i++)
        if (strstr(words, hints[i].words))
            reply->hinted_quirks |= hints[i].quirks;

    g_autofree char *label = status >= 300 ? g_strdup_printf("HTTP %d: ", status) : g_strdup("");
    reply_set_problem(reply, trouble, "%s%.*s%s%s%s", label, TEXT_ARGS(message), advice ? " (" : "",
                      advice ? advice : "", advice ? ")" : "");
}
