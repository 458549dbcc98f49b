/* What came of one request, in terms that are the same for every service. */
#pragma once

#include "llm/json_fields.h"
#include "llm/question.h"

typedef enum {
    TROUBLE_NONE,        /* the model answered, well or badly, and it is paid for */
    TROUBLE_FATAL,       /* every question would meet it */
    TROUBLE_UNREACHABLE, /* the request was never sent */
    TROUBLE_WAIT,        /* a rate limit, or a model that is loading */
    TROUBLE_UNAVAILABLE, /* the service did not get to the question */
    TROUBLE_BROKEN,      /* it broke down over the question, perhaps by chance */
    TROUBLE_TOO_LARGE,   /* less room for the answer may help */
    TROUBLE_REJECTED,    /* a bad request: this one, or all of them */
    TROUBLE_FILTERED,    /* the service does not allow this question */
} Trouble;

/* Departures from the plain request that a server turned out to need. The ledger stores these numbers. */
typedef enum {
    QUIRK_COMPLETION_TOKENS = 1 << 0, /* max_completion_tokens in place of max_tokens */
    QUIRK_NO_LOGPROBS = 1 << 1,
    QUIRK_NO_TOP_P = 1 << 2,
    QUIRK_NO_TEMPERATURE = 1 << 3,
    QUIRK_NO_SCHEMA = 1 << 4,    /* only "some JSON object" can be demanded */
    QUIRK_NO_FORMAT = 1 << 5,    /* not even that */
    QUIRK_NO_SYSTEM = 1 << 6,    /* the instructions are an earlier turn of the user's */
    QUIRK_SCHEMA_TOLD = 1 << 7,  /* the instructions spell the schema out, in case it is being ignored */
    QUIRK_STRICT_ROUTE = 1 << 8, /* OpenRouter must pick a host that honours every parameter */
} Quirk;

typedef struct {
    Answer answer; /* it owns the text, the problem and the logprobs */
    Trouble trouble;
    unsigned hinted_quirks; /* those that a rejection's wording suggests */
    double wait_seconds;    /* that the server asked for, or negative */
} Reply;

/* A reply with no text, timed now. */
Reply *reply_new(void);
Reply *reply_new_copy(const Answer *answer);
void reply_free(Reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)

void reply_add_text(Reply *reply, Text text);

/* The problem is made one short line that is safe to print. */
void reply_set_problem(Reply *reply, Trouble trouble, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Whether `body` is an error, in the shape of any service. */
bool reply_is_error(int status, json_object *body);

/* Sets the trouble and the problem from an error. `raw` is shown if `body` has no message. */
void reply_read_error(Reply *reply, int status, json_object *body, Text raw);
