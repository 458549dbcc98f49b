/* A provider is one chat API's way of writing a question and of reading its reply. */
#pragma once

#include "llm/reply.h"

typedef struct BatchService BatchService;

/* One attempt at a question. */
typedef struct {
    const char *model;
    const Question *question;
    json_object *schema, *parameters; /* the task's, parsed; or NULL */
    unsigned max_tokens, quirks;
} Request;

typedef struct {
    const char *name;
    const char *address, *address_variable, *key_variable; /* the defaults */
    const char *chat_path;
    const char *key_header;     /* up to the key */
    const char *version_header; /* or NULL */
    void (*write_request)(const Request *request, json_object *body);
    /* `body` is no error. */
    void (*read_answer)(json_object *body, Reply *reply);
    const BatchService *batches;
} Provider;

extern const Provider openai_provider, anthropic_provider;

/* Reads an answer or an error. `raw` is what `body`, which may be NULL, was parsed from. */
void provider_read_reply(const Provider *provider, int status, json_object *body, Text raw, Reply *reply);

/* The instructions, with the schema spelled out where the server does not enforce it; or NULL. */
char *request_instructions(const Request *request);

/* Adds the question's turns to an array of messages. */
void request_add_turns(const Request *request, json_object *messages);
void request_add_message(json_object *messages, const char *role, const char *content);

/* Adds the task's temperature and top_p, unless they are refused. */
void request_add_sampling(const Request *request, json_object *body);

/* The quirks that would change something about this request. */
unsigned request_possible_quirks(const Request *request);
