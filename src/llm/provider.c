#include "llm/provider.h"

static const struct {
    const char *name;
    Quirk quirk;
} sampling_parameters[] = {{"temperature", QUIRK_NO_TEMPERATURE}, {"top_p", QUIRK_NO_TOP_P}};

void provider_read_reply(const Provider *provider, int status, json_object *body, Text raw, Reply *reply)
{
    if (reply_is_error(status, body))
        reply_read_error(reply, status, body, raw);
    else
        provider->read_answer(body, reply);
}

char *request_instructions(const Request *request)
{
    const Task *task = request->question->task;
    if (!task->schema || !(request->quirks & (QUIRK_NO_SCHEMA | QUIRK_SCHEMA_TOLD)))
        return g_strdup(task->instructions);
    return g_strconcat(task->instructions ? task->instructions : "",
                       "\n\nAnswer with nothing but one JSON object that follows this schema: ", task->schema,
                       NULL);
}

void request_add_message(json_object *messages, const char *role, const char *content)
{
    json_object *message = json_object_new_object();
    json_set_string(message, "role", role);
    json_set_string(message, "content", content);
    json_object_array_add(messages, message);
}

void request_add_turns(const Request *request, json_object *messages)
{
    const Question *question = request->question;
    if (!question->turns)
        request_add_message(messages, "user", question->subject);
    for (size_t i = 0; question->turns && question->turns[i]; i++)
        request_add_message(messages, i % 2 ? "assistant" : "user", question->turns[i]);
}

void request_add_sampling(const Request *request, json_object *body)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sampling_parameters); i++) {
        json_object *value = json_field(request->parameters, sampling_parameters[i].name);
        if (value && !(request->quirks & sampling_parameters[i].quirk))
            json_set(body, sampling_parameters[i].name, json_object_get(value));
    }
}

unsigned request_possible_quirks(const Request *request)
{
    unsigned quirks = QUIRK_COMPLETION_TOKENS | QUIRK_NO_SYSTEM;
    for (size_t i = 0; i < G_N_ELEMENTS(sampling_parameters); i++)
        if (json_field(request->parameters, sampling_parameters[i].name))
            quirks |= sampling_parameters[i].quirk;
    if (json_field(request->parameters, "top_logprobs"))
        quirks |= QUIRK_NO_LOGPROBS;
    if (request->schema)
        quirks |= QUIRK_NO_SCHEMA | QUIRK_NO_FORMAT;
    return quirks & ~request->quirks;
}
