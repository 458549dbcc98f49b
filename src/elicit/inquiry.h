/* Lets a procedure that asks a model many questions be written as straight code.
 *
 * An errand is one run of a step function on one item. A question that has no answer yet is queued, and reads
 * as unknown. Once all that the step queued is answered, it runs again from its start. So a step must change
 * nothing that matters until it has what it needs, and resuming is running it again over the ledger.
 *
 * An answer of the wrong form is shown to the model with a request to correct it. If that fails too, the
 * errand fails, and the others go on.
 */
#pragma once

#include "base/progress.h"
#include "llm/asker.h"

#define STEADY_PARAMETERS "{\"temperature\":0,\"top_p\":0.99}"

/* Pairs of a placeholder and its text. */
#define VALUES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A kind of question. With no check, any answer will do. */
typedef struct {
    Task task;
    const char *prompt; /* the name of its prompt, if that is not the task's */
    bool (*usable)(const char *text);
    /* A further check of a usable answer: whether it is about what was asked, not about an example. */
    bool (*is_apt)(const char *text, const char *prompt, const char *const *values);
    const char *yes, *no; /* the two words of a choice, in lower case */
} Form;

/* Even for one word, since a local model may think first. */
enum { ANSWER_TOKENS = 1024 };

#define STEADY_TASK(title, is_short)                                                                         \
    {                                                                                                        \
        .name = title, .parameters = STEADY_PARAMETERS, .max_tokens = ANSWER_TOKENS, .may_be_cut = is_short  \
    }
#define APT_FORM(title, check, aptness)                                                                      \
    {                                                                                                        \
        STEADY_TASK(title, false), .usable = check, .is_apt = aptness                                        \
    }
#define TEXT_FORM(title, check) APT_FORM(title, check, NULL)
/* A list of names that outgrows its room is repeating itself, and more room would not help. */
#define LIST_FORM(title, check)                                                                              \
    {                                                                                                        \
        STEADY_TASK(title, true), .usable = check                                                            \
    }
#define CHOICE_FORM(title, first, second)                                                                    \
    {                                                                                                        \
        STEADY_TASK(title, true), .yes = first, .no = second                                                 \
    }

/* It lives as long as the Inquiry. */
typedef struct {
    char *text;     /* valid UTF-8, without thinking or an unfinished last item */
    char *logprobs; /* or NULL */
    char *problem;  /* why there is no answer, or NULL */
} Heard;

typedef enum { CHOICE_UNKNOWN, CHOICE_YES, CHOICE_NO } Choice;

typedef struct {
    Stop stop;
    unsigned failures; /* of errands */
    int64_t questions; /* that were answered, now or in an earlier run */
    double dollars;    /* of those */
} InquiryTally;

typedef struct Inquiry Inquiry;
typedef struct Errand Errand;
typedef void (*ErrandStep)(Errand *errand, void *item, void *context);

typedef struct {
    const char *title; /* for the line of progress */
    ErrandStep step;
    /* Called after an errand's last step if that failed, or NULL. */
    void (*failed)(void *item, void *context);
    bool is_ordered; /* each errand starts when the one before it has ended */
} Stage;

/* It borrows all three; the last two may be NULL. */
Inquiry *inquiry_new(Asker *asker, const char *prompt_folder, Progress *progress);
void inquiry_free(Inquiry *inquiry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_free)

/* Runs an errand for each item. Once the tally shows a stop, it does nothing. */
bool inquiry_run(Inquiry *inquiry, const Stage *stage, GPtrArray *items, void *context, GError **error);

InquiryTally inquiry_tally(const Inquiry *inquiry);

/* Tells the user, once. */
void errand_notify(Errand *errand, const char *message);

/* In these, `subject` must tell the question from all others of its form. */

/* NULL until it is settled. A problem does not fail the errand. Only forms with no check may have samples. */
const Heard *errand_try(Errand *errand, const Form *form, const char *subject, const char *const *values,
                        unsigned sample);

/* NULL or unknown while it waits, and also if there is no usable answer, which fails the errand. */
const char *errand_ask(Errand *errand, const Form *form, const char *subject, const char *const *values);
Choice errand_choose(Errand *errand, const Form *form, const char *subject, const char *const *values);

/* How many questions of this step so far are waiting or have failed it. */
unsigned errand_open_questions(const Errand *errand);

static inline bool errand_is_answered(const Errand *errand)
{
    return errand_open_questions(errand) == 0;
}
