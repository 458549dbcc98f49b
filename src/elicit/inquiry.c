#include "elicit/inquiry.h"

#include "elicit/prose.h"
#include "llm/answer_text.h"
#include "llm/prompt.h"

enum { CORRECTION_SAMPLE = 1, MAX_TURNS = 3 };

typedef struct {
    Heard heard; /* its text is NULL until it is settled */
    const Form *form;
    char *subject;
    char *turns[MAX_TURNS + 1];
    GStrv values;
    bool needs_correction;
    unsigned sample;
    GSList *waiters;
} Asked;

struct Errand {
    Inquiry *inquiry;
    void *item;
    unsigned awaited, failed;
    const Asked *failure; /* the first of this step */
};

struct Inquiry {
    Asker *asker;
    const char *prompt_folder;
    Progress *progress;
    InquiryTally tally;
    GPtrArray *asked;    /* by tag */
    GHashTable *by_key;  /* the same, by form, sample and subject */
    GHashTable *notices; /* that were given */
    guint sent;          /* how many of `asked` the Asker has had */
    GError *error;       /* from a prompt's file */

    const Stage *stage;
    void *context;
    Errand *errands;
    guint count, started, ended;
    GQueue woken;
};

static void clear_wording(Asked *asked)
{
    for (size_t i = 0; i < MAX_TURNS; i++)
        g_clear_pointer(&asked->turns[i], g_free);
    g_clear_pointer(&asked->values, g_strfreev);
}

static void asked_free(void *data)
{
    Asked *asked = data;
    clear_wording(asked);
    g_slist_free(asked->waiters);
    g_free(asked->heard.text);
    g_free(asked->heard.logprobs);
    g_free(asked->heard.problem);
    g_free(asked->subject);
    g_free(asked);
}

Inquiry *inquiry_new(Asker *asker, const char *prompt_folder, Progress *progress)
{
    Inquiry *inquiry = g_new(Inquiry, 1);
    *inquiry = (Inquiry){asker,
                         prompt_folder,
                         progress,
                         .asked = g_ptr_array_new_with_free_func(asked_free),
                         .by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .notices = g_hash_table_new(g_str_hash, g_str_equal)};
    return inquiry;
}

void inquiry_free(Inquiry *inquiry)
{
    if (!inquiry)
        return;
    g_ptr_array_unref(inquiry->asked);
    g_hash_table_unref(inquiry->by_key);
    g_hash_table_unref(inquiry->notices);
    g_clear_error(&inquiry->error);
    g_free(inquiry);
}

InquiryTally inquiry_tally(const Inquiry *inquiry)
{
    return inquiry->tally;
}

void errand_notify(Errand *errand, const char *message)
{
    if (g_hash_table_add(errand->inquiry->notices, (char *)message))
        progress_note(errand->inquiry->progress, "%s", message);
}

static char *load_prompt(Inquiry *inquiry, const char *name, const char *const *values)
{
    return inquiry->error ? NULL : prompt_load(inquiry->prompt_folder, name, values, &inquiry->error);
}

static bool fits(const Asked *asked, const char *text)
{
    const Form *form = asked->form;
    if (form->yes)
        return prose_choice(text, form->yes, form->no) != NULL;
    return (!form->usable || form->usable(text)) &&
           (!form->is_apt || form->is_apt(text, asked->turns[0], (const char *const *)asked->values));
}

/* `wrong` is the answer that this question asks to have corrected, or NULL. */
static Asked *find_or_queue(Errand *errand, const Form *form, const char *subject, const char *const *values,
                            unsigned sample, const char *wrong)
{
    Inquiry *inquiry = errand->inquiry;
    g_autofree char *key = g_strdup_printf("%s %u %s", form->task.name, sample, subject);
    Asked *asked = g_hash_table_lookup(inquiry->by_key, key);
    if (!asked) {
        asked = g_new(Asked, 1);
        *asked = (Asked){.form = form,
                         .subject = g_strdup(subject),
                         .values = g_strdupv((char **)values),
                         .sample = sample};
        asked->turns[0] = load_prompt(inquiry, form->prompt ? form->prompt : form->task.name, values);
        if (wrong) {
            asked->turns[1] = g_strdup(*wrong ? wrong : "(nothing)");
            asked->turns[2] = load_prompt(inquiry, "correction", VALUES("question", asked->turns[0]));
        }
        g_ptr_array_add(inquiry->asked, asked);
        g_hash_table_insert(inquiry->by_key, g_steal_pointer(&key), asked);
    }
    if (asked->heard.text)
        return asked;
    asked->waiters = g_slist_prepend(asked->waiters, errand);
    errand->awaited++;
    return NULL;
}

static const Asked *settle(Errand *errand, const Form *form, const char *subject, const char *const *values,
                           unsigned sample)
{
    const Asked *first = find_or_queue(errand, form, subject, values, sample, NULL);
    if (!first || !first->needs_correction)
        return first;
    return find_or_queue(errand, form, subject, values, CORRECTION_SAMPLE, first->heard.text);
}

const Heard *errand_try(Errand *errand, const Form *form, const char *subject, const char *const *values,
                        unsigned sample)
{
    const Asked *asked = settle(errand, form, subject, values, sample);
    return asked ? &asked->heard : NULL;
}

const char *errand_ask(Errand *errand, const Form *form, const char *subject, const char *const *values)
{
    const Asked *asked = settle(errand, form, subject, values, 0);
    if (asked && asked->heard.problem && !errand->failed++)
        errand->failure = asked;
    return asked && !asked->heard.problem ? asked->heard.text : NULL;
}

Choice errand_choose(Errand *errand, const Form *form, const char *subject, const char *const *values)
{
    const char *text = errand_ask(errand, form, subject, values);
    if (!text)
        return CHOICE_UNKNOWN;
    return prose_choice(text, form->yes, form->no) == form->yes ? CHOICE_YES : CHOICE_NO;
}

unsigned errand_open_questions(const Errand *errand)
{
    return errand->awaited + errand->failed;
}

static void take_step(Inquiry *inquiry, Errand *errand)
{
    errand->failure = NULL;
    errand->failed = 0;
    inquiry->stage->step(errand, errand->item, inquiry->context);
    if (errand->awaited)
        return;
    inquiry->ended++;
    const Asked *failure = errand->failure;
    if (!failure)
        return;
    inquiry->tally.failures++;
    progress_note(inquiry->progress, "failed: %s (%s): %s", failure->subject, failure->form->task.name,
                  failure->heard.problem);
    if (inquiry->stage->failed)
        inquiry->stage->failed(errand->item, inquiry->context);
}

/* Errands under way come first, so that a run that stops early leaves whole items. */
static Errand *next_errand(Inquiry *inquiry)
{
    if (inquiry->woken.length)
        return g_queue_pop_head(&inquiry->woken);
    bool must_wait = inquiry->stage->is_ordered && inquiry->ended < inquiry->started;
    return inquiry->started < inquiry->count && !must_wait ? &inquiry->errands[inquiry->started++] : NULL;
}

static bool next_question(void *context, Question *question, GError **error)
{
    Inquiry *inquiry = context;
    for (Errand *errand; inquiry->sent == inquiry->asked->len && (errand = next_errand(inquiry));)
        take_step(inquiry, errand);
    if (inquiry->error) {
        g_propagate_error(error, g_steal_pointer(&inquiry->error));
        return false;
    }
    if (inquiry->sent < inquiry->asked->len) {
        const Asked *asked = inquiry->asked->pdata[inquiry->sent];
        *question = (Question){&asked->form->task, asked->subject, (const char *const *)asked->turns,
                               asked->sample, .tag = inquiry->sent++};
    }
    return true;
}

static char *text_of_answer(const Form *form, const Answer *answer)
{
    Text said = answer_without_thinking(answer->text);
    char *text = g_utf8_make_valid(said.length ? said.data : "", (gssize)said.length);
    char *last_line = strrchr(text, '\n');
    char *last_item = last_line ? last_line : strrchr(text, ',');
    if (answer->truncated && (form->usable || form->is_apt) && last_item)
        *last_item = '\0';
    return text;
}

/* A first answer always stands, so that it can be shown to the model. */
static bool is_usable(void *context, const Question *question, const Answer *answer)
{
    const Asked *asked = ((Inquiry *)context)->asked->pdata[question->tag];
    g_autofree char *text = asked->turns[1] ? text_of_answer(asked->form, answer) : NULL;
    return !text || fits(asked, text);
}

static bool take_answer(void *context, const Question *question, const Answer *answer,
                        GError **error G_GNUC_UNUSED)
{
    Inquiry *inquiry = context;
    Asked *asked = inquiry->asked->pdata[question->tag];
    asked->heard = (Heard){text_of_answer(asked->form, answer), g_strdup(answer->logprobs), NULL};
    if (answer->outcome != OUTCOME_ANSWERED)
        asked->heard.problem = g_strdup(answer->problem ? answer->problem : "there is no answer");
    else
        asked->needs_correction = !fits(asked, asked->heard.text);
    clear_wording(asked);
    inquiry->tally.questions += answer->outcome != OUTCOME_UNRECORDED;
    inquiry->tally.dollars += answer->dollars;
    for (const GSList *link = asked->waiters; link; link = link->next)
        if (--((Errand *)link->data)->awaited == 0)
            g_queue_push_tail(&inquiry->woken, link->data);
    g_clear_slist(&asked->waiters, NULL);
    progress_update(inquiry->progress, (double)inquiry->ended / inquiry->count,
                    "%s: %u of %u; %s answers, $%.2f", inquiry->stage->title, inquiry->ended, inquiry->count,
                    progress_count((guint64)inquiry->tally.questions).text, inquiry->tally.dollars);
    return true;
}

bool inquiry_run(Inquiry *inquiry, const Stage *stage, GPtrArray *items, void *context, GError **error)
{
    if (inquiry->tally.stop != STOP_FINISHED || !items->len)
        return true;
    g_autofree Errand *errands = g_new(Errand, items->len);
    for (guint i = 0; i < items->len; i++)
        errands[i] = (Errand){.inquiry = inquiry, .item = items->pdata[i]};
    inquiry->stage = stage;
    inquiry->context = context;
    inquiry->errands = errands;
    inquiry->count = items->len;
    inquiry->started = inquiry->ended = 0;
    const Interview interview = {next_question, is_usable, take_answer, .context = inquiry};
    bool is_done = asker_run(inquiry->asker, &interview, &inquiry->tally.stop, error);
    g_queue_clear(&inquiry->woken);
    return is_done;
}
