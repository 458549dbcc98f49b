/* OpenAI's chat completions, which most other services and local servers speak too. */
#include "llm/batch_service.h"

static void add_messages(const Request *request, json_object *body)
{
    json_object *messages = json_set(body, "messages", json_object_new_array());
    g_autofree char *instructions = request_instructions(request);
    if (instructions && request->quirks & QUIRK_NO_SYSTEM) {
        request_add_message(messages, "user", instructions);
        request_add_message(messages, "assistant", "Understood.");
    } else if (instructions) {
        request_add_message(messages, "system", instructions);
    }
    request_add_turns(request, messages);
}

static void add_format(const Request *request, json_object *body)
{
    json_object *format = json_set(body, "response_format", json_object_new_object());
    if (request->quirks & QUIRK_NO_SCHEMA) {
        json_set_string(format, "type", "json_object");
        return;
    }
    json_set_string(format, "type", "json_schema");
    json_object *named = json_set(format, "json_schema", json_object_new_object());
    json_set_string(named, "name", request->question->task->name);
    json_set(named, "strict", json_object_new_boolean(true));
    json_set(named, "schema", json_object_get(request->schema));
}

static void write_request(const Request *request, json_object *body)
{
    json_set_string(body, "model", request->model);
    add_messages(request, body);
    /* Ollama knows only the old name, and reasoning models only the new one. */
    json_set(body, request->quirks & QUIRK_COMPLETION_TOKENS ? "max_completion_tokens" : "max_tokens",
             json_object_new_int64(request->max_tokens));
    request_add_sampling(request, body);
    if (request->schema && !(request->quirks & QUIRK_NO_FORMAT))
        add_format(request, body);
    json_object *top_logprobs = json_field(request->parameters, "top_logprobs");
    if (top_logprobs && !(request->quirks & QUIRK_NO_LOGPROBS)) {
        json_set(body, "logprobs", json_object_new_boolean(true));
        json_set(body, "top_logprobs", json_object_get(top_logprobs));
    }
    if (request->quirks & QUIRK_STRICT_ROUTE)
        json_set(json_set(body, "provider", json_object_new_object()), "require_parameters",
                 json_object_new_boolean(true));
}

static Tokens read_usage(json_object *usage)
{
    Tokens tokens = {.input = json_field_count(usage, "prompt_tokens"),
                     .output = json_field_count(usage, "completion_tokens"),
                     .cached = json_field_count(json_field(usage, "prompt_tokens_details"), "cached_tokens")};
    /* Gemini bills thinking as output, but counts it only in the total. */
    tokens.output = MAX(tokens.output, json_field_count(usage, "total_tokens") - tokens.input);
    return tokens;
}

static void read_answer(json_object *body, Reply *reply)
{
    json_object *choice = json_item(json_field(body, "choices"), 0);
    json_object *message = json_field(choice, "message");
    json_object *logprobs = json_field(json_field(choice, "logprobs"), "content");
    const char *refusal = json_field_string(message, "refusal");
    reply->answer.tokens = read_usage(json_field(body, "usage"));
    reply->answer.truncated = json_field_is(choice, "finish_reason", "length");
    reply->answer.logprobs = logprobs ? g_strdup(json_format(logprobs).data) : NULL;
    reply_add_text(reply, json_as_text(json_field(message, "content")));

    if (json_field(choice, "error"))
        reply_read_error(reply, 0, choice, TEXT("the service failed during the answer"));
    else if (json_field_is(choice, "finish_reason", "content_filter"))
        reply_set_problem(reply, TROUBLE_NONE, "the service's content filter stopped the answer");
    else if (!message)
        reply_set_problem(reply, TROUBLE_BROKEN, "the reply is not a chat completion");
    else if (refusal && *refusal)
        reply_set_problem(reply, TROUBLE_NONE, "the model refused: %s", refusal);
}

const Provider openai_provider = {
    .name = "openai",
    .address = "https://api.openai.com/v1",
    .address_variable = "OPENAI_BASE_URL",
    .key_variable = "OPENAI_API_KEY",
    .chat_path = "/chat/completions",
    .key_header = "Authorization: Bearer ",
    .write_request = write_request,
    .read_answer = read_answer,
    .batches = &openai_batches,
};
