/* The ledger's record of batches, from which a later run takes them up. */
#pragma once

#include "llm/batch_service.h"
#include "llm/ledger.h"

typedef struct {
    int64_t number; /* its row */
    const BatchService *service;
    BatchTicket ticket;
    int64_t tokens;  /* about how many its prompts have */
    double dollars;  /* the most that it can cost */
    unsigned quirks; /* of its requests */

    /* The rest lasts for one run. */
    GString *requests; /* until the service has them; NULL if an earlier run made the batch */
    GHashTable *jobs;  /* those that wait for it, by digest */
    int64_t sent;      /* its number in Run.sent's count */
    int64_t due;       /* the monotonic time of its next step */
    unsigned polls;
    bool is_in_doubt; /* the service may have it, though we have no remote id */
} Batch;

Batch *batch_new(const BatchService *service, const char *name, const char *place);
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* What the book says of a question. */
typedef struct {
    int64_t batch; /* 0 if it is in none */
    unsigned max_tokens;
    const BatchService *service;
    char *result;   /* its line of results, if that came while no task was asking it; the caller's */
    double dollars; /* what that cost */
} BookedQuestion;

typedef struct BatchBook BatchBook;

BatchBook *batch_book_open(Ledger *ledger, GError **error);
void batch_book_close(BatchBook *book);

/* Adds the open batches of `model` to `open`, the remote ids of all batches to the set `taken`, and sets the
 * quirks of the model's latest batch. */
bool batch_book_read(BatchBook *book, const char *model, GPtrArray *open, GHashTable *taken, unsigned *quirks,
                     GError **error);

/* The money in open batches and kept results, which is not yet in the accounts. */
bool batch_book_dollars(BatchBook *book, double *dollars, GError **error);

/* Sets the batch's number. */
bool batch_book_add(BatchBook *book, Batch *batch, const char *model, GError **error);
bool batch_book_add_question(BatchBook *book, const Batch *batch, int64_t digest, unsigned max_tokens,
                             GError **error);
bool batch_book_set_remote_id(BatchBook *book, const Batch *batch, GError **error);
bool batch_book_keep_result(BatchBook *book, const Batch *batch, int64_t digest, Text result, double dollars,
                            GError **error);

/* Forgets the batch's questions, except those with a kept result. */
bool batch_book_close_batch(BatchBook *book, const Batch *batch, GError **error);

/* A kept result is given once, and then forgotten. */
bool batch_book_take_question(BatchBook *book, int64_t digest, BookedQuestion *question, GError **error);
