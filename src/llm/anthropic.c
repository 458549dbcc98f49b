/* Anthropic's Messages API. Its OpenAI-compatible layer would silently ignore the schema. */
#include "llm/batch_service.h"

static void write_request(const Request *request, json_object *body)
{
    json_set_string(body, "model", request->model);
    json_set(body, "max_tokens", json_object_new_int64(request->max_tokens));
    g_autofree char *instructions = request_instructions(request);
    if (instructions)
        json_set_string(body, "system", instructions);
    request_add_turns(request, json_set(body, "messages", json_object_new_array()));
    request_add_sampling(request, body);
    if (json_object_get_double(json_field(body, "temperature")) > 1)
        json_set(body, "temperature", json_object_new_int(1));
    if (request->schema && !(request->quirks & QUIRK_NO_SCHEMA)) {
        json_object *config = json_set(body, "output_config", json_object_new_object());
        json_object *format = json_set(config, "format", json_object_new_object());
        json_set_string(format, "type", "json_schema");
        json_set(format, "schema", json_object_get(request->schema));
    }
}

static Tokens read_usage(json_object *usage)
{
    int64_t cached = json_field_count(usage, "cache_read_input_tokens");
    int64_t fresh =
        json_field_count(usage, "input_tokens") + json_field_count(usage, "cache_creation_input_tokens");
    return (Tokens){
        .input = fresh + cached, .cached = cached, .output = json_field_count(usage, "output_tokens")};
}

static void read_answer(json_object *body, Reply *reply)
{
    json_object *blocks = json_field(body, "content");
    for (size_t i = 0; i < json_length(blocks); i++)
        if (json_field_is(json_item(blocks, i), "type", "text"))
            reply_add_text(reply, json_as_text(json_field(json_item(blocks, i), "text")));
    reply->answer.tokens = read_usage(json_field(body, "usage"));
    reply->answer.truncated = json_field_is(body, "stop_reason", "max_tokens") ||
                              json_field_is(body, "stop_reason", "model_context_window_exceeded");
    if (!blocks)
        reply_set_problem(reply, TROUBLE_BROKEN, "the reply is not a message");
    else if (json_field_is(body, "stop_reason", "refusal"))
        reply_set_problem(reply, TROUBLE_NONE, "the model refused");
}

const Provider anthropic_provider = {
    .name = "anthropic",
    .address = "https://api.anthropic.com/v1",
    .address_variable = "ANTHROPIC_BASE_URL",
    .key_variable = "ANTHROPIC_API_KEY",
    .chat_path = "/messages",
    .key_header = "x-api-key: ",
    .version_header = "anthropic-version: 2023-06-01",
    .write_request = write_request,
    .read_answer = read_answer,
    .batches = &anthropic_batches,
};
