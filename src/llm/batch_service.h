/* A batch service takes many requests as one file of JSON Lines, and gives their results later. */
#pragma once

#include "llm/endpoint.h"

/* A request's custom_id is its batch's name, '-', and 16 hexadecimal digits. A name is BATCH_NAME_PREFIX and
 * 16 more. */
#define BATCH_NAME_PREFIX "gptkb-"
enum { BATCH_NAME_LENGTH = sizeof BATCH_NAME_PREFIX - 1 + 16 };

/* What a service knows of a batch. */
typedef struct {
    char *name;      /* ours, and random */
    char *place;     /* the endpoint's name, or the folder */
    char *remote_id; /* the service's, or NULL while we do not know that it has the batch */
    char *file_id;   /* of the uploaded requests, or NULL */
    Endpoint *endpoint;
    int64_t time, question_count;
    GHashTable *notes; /* what the service keeps during a run, for all batches: a GPtrArray for each string */
} BatchTicket;

typedef enum {
    BATCH_RUNNING,
    BATCH_ENDED,      /* whether completed, expired or cancelled: it has what results it will ever have */
    BATCH_QUEUE_FULL, /* turned down for now, since the account has too many tokens queued */
    BATCH_INVALID,    /* turned down for good; the results are the reason */
} BatchState;

/* Functions fail as endpoint_fetch() does. */
struct BatchService {
    const char *name;
    size_t max_questions, max_bytes;
    double price_share;
    /* A line of the file is {"custom_id":"ID", then this, the request's body, and }. */
    const char *before_body;
    /* Sets the remote id. After a failure that may pass, the service may have the batch all the same. */
    bool (*submit)(BatchTicket *ticket, GString *requests, GError **error);
    /* Sets the remote id if the service has the batch. `taken` holds the ids of our other batches. */
    bool (*find)(BatchTicket *ticket, GHashTable *taken, GError **error);
    bool (*poll)(BatchTicket *ticket, BatchState *state, GString *results, GError **error);
    void (*read_result)(json_object *line, Reply *reply);
    /* Removes the requests, once the results are durable. May be NULL. */
    void (*clean_up)(const BatchTicket *ticket);
};

extern const BatchService openai_batches, anthropic_batches, folder_batches;

/* The folder has OpenAI's formats and limits. */
enum { OPENAI_MAX_QUESTIONS = 50000, OPENAI_MAX_BYTES = 190000000 };
#define OPENAI_BEFORE_BODY "\"method\":\"POST\",\"url\":\"/v1/chat/completions\",\"body\":"
void openai_read_result(json_object *line, Reply *reply);

Reply *batch_read_result(const BatchService *service, json_object *line);

/* Sets the remote id from the service's description of a batch. */
bool batch_take_id(BatchTicket *ticket, json_object *batch, GError **error);

/* `before`, the id as one segment of a path, and `after`. */
char *batch_path(const char *before, const char *id, const char *after);

typedef enum { LISTED_OTHER, LISTED_OURS, LISTED_TOO_OLD } Listed;

/* Pages through a list of batches at `path`, newest first, and takes the id of the first that is ours. */
bool batch_search(BatchTicket *ticket, const char *path, const char *cursor, GHashTable *taken,
                  Listed (*recognise)(const BatchTicket *ticket, json_object *batch), GError **error);
