#include "llm/run.h"

#include <math.h>

enum {
    /* What a chat template adds to a prompt. The prompt itself has at most one token a byte. */
    TEMPLATE_TOKENS = 64,
    /* Fewer than in real text, so that a guess errs towards the budget's side. */
    GUESSED_TOKEN_BYTES = 3,
    /* More than in any real text: a server that counts so few tokens has dropped part of the prompt. */
    CUT_TOKEN_BYTES = 8,
    SMALLEST_CONTEXT_TOKENS = 1024,
};

Job *job_new(Run *run, const Question *question)
{
    Job *job = g_new0(Job, 1);
    job->question = *question;
    job->question.subject = g_strdup(question->subject);
    job->question.turns = (const char *const *)g_strdupv((char **)question->turns);
    job->run = run;
    job->task = asker_task_state(run->asker, question->task);
    job->room = job->task->room;
    g_hash_table_add(run->jobs, job);
    return job;
}

void job_free(Job *job)
{
    if (!job)
        return;
    g_free((char *)job->question.subject);
    g_strfreev((char **)job->question.turns);
    reply_free(job->reply);
    reply_free(job->fallback);
    g_free(job);
}

Request job_request(const Job *job)
{
    return (Request){.model = job->run->asker->model,
                     .question = &job->question,
                     .schema = job->task->schema,
                     .parameters = job->task->parameters,
                     .max_tokens = job->room,
                     .quirks = job->quirks};
}

json_object *job_write_request(Job *job, Endpoint *endpoint)
{
    job->endpoint = endpoint;
    job->quirks = endpoint->quirks | (job->quirks & QUIRK_SCHEMA_TOLD);
    Request request = job_request(job);
    json_object *body = json_object_new_object();
    endpoint->provider->write_request(&request, body);
    json_set_all(body, job->run->asker->extra);
    return body;
}

double job_worst_cost(const Job *job, size_t body_bytes)
{
    Tokens tokens = {.input = (int64_t)body_bytes + TEMPLATE_TOKENS, .output = job->room};
    return price_of(&job->run->asker->price, tokens);
}

void job_mark_sent(Job *job, int64_t sent)
{
    job->last_sent = sent;
    if (!job->first_sent)
        job->first_sent = sent;
}

static int64_t prompt_bytes(const Question *question)
{
    size_t bytes = question->task->instructions ? strlen(question->task->instructions) : 0;
    for (const char *const *turn = question->turns; turn && *turn; turn++)
        bytes += strlen(*turn);
    return (int64_t)(question->turns ? bytes : bytes + strlen(question->subject));
}

static void check_tokens(const Job *job, Reply *reply)
{
    Tokens *tokens = &reply->answer.tokens;
    int64_t bytes = prompt_bytes(&job->question);
    if (tokens->input >= SMALLEST_CONTEXT_TOKENS && bytes > tokens->input * CUT_TOKEN_BYTES)
        reply_set_problem(reply, TROUBLE_FATAL,
                          "the server cut the prompt to %d tokens; raise its context length",
                          (int)tokens->input);
    /* A server that reports no usage must not look free. */
    if (tokens->input + tokens->output == 0) {
        tokens->input = bytes / GUESSED_TOKEN_BYTES + 1;
        tokens->output = MIN((int64_t)reply->answer.text.length / GUESSED_TOKEN_BYTES, job->room);
    }
}

void job_arrive(Job *job, Reply *reply, double price_share)
{
    if (reply->trouble == TROUBLE_NONE)
        check_tokens(job, reply);
    endpoint_hide_secrets(job->endpoint, reply);
    reply->answer.dollars = price_of(&job->run->asker->price, reply->answer.tokens) * price_share;
    reply_free(job->reply);
    job->reply = reply;
    if (job->is_batched)
        g_queue_push_head(&job->run->arrived, job);
    else
        g_queue_push_tail(&job->run->arrived, job);
}

static void on_due(evutil_socket_t unused G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *data)
{
    Job *job = data;
    g_queue_push_head(&job->run->ready, job);
    job->run->is_hurried = true;
}

void job_delay(Job *job, double seconds)
{
    run_after(job->run, seconds, on_due, job);
}

double back_off_seconds(unsigned failures)
{
    /* From a quarter of a second, doubling up to half a minute, and spread so that retries do not bunch. */
    return ldexp(0.125, (int)MIN(failures, 8)) * g_random_double_range(0.75, 1);
}
