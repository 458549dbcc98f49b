/* Asks over HTTP, one request a question.
 *
 * Each address has a window of requests in flight, as in TCP: it shrinks once for each volley that meets a
 * rate limit, and grows with answers. A job goes to the address that has the fewest in flight.
 */
#include "llm/run.h"

#include "net/http_pool.h"

#include <math.h>

enum {
    DEFAULT_PARALLEL = 16, /* for each address */
    DEFAULT_TIMEOUT_SECONDS = 600,
    MAX_REPLY_BYTES = 32 << 20,
    /* How long an address may be out of reach, if it has never answered and if it has. */
    FIRST_CONTACT_SECONDS = 1,
    RECONNECT_SECONDS = 10,
    /* The longest wait that it may ask for; past that, it is a limit for the day. */
    MAX_WAIT_SECONDS = 900,
    /* Volleys in a row that are turned away before we wait longer than we are asked to, and before we stop.
     */
    TRUSTED_SETBACKS = 4,
    MAX_SETBACKS = 20,
    NOTICE_SECONDS = 5,
};

static const double window_shrinkage = 0.7, least_window_growth = 0.05;

typedef struct {
    Endpoint *endpoint;
    double window;
    size_t in_flight;
    int64_t last_slowed;  /* Run.sent when the window last shrank */
    unsigned setbacks;    /* volleys in a row that were turned away */
    double setback_since; /* when the first of them was */
    double paused_until;
    bool has_answered, is_dead;
} Lane;

struct Live {
    Run *run;
    HttpPool *pool;
    size_t parallel, in_flight;
    unsigned lane_count;
    Lane lanes[];
};

static double now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

Live *live_new(Run *run)
{
    const Asker *asker = run->asker;
    unsigned count = asker->endpoints->len;
    Live *live = g_malloc0(sizeof *live + count * sizeof(Lane));
    live->run = run;
    live->pool = http_pool_new(run->events);
    live->lane_count = count;
    live->parallel =
        asker->settings.parallel ? (size_t)asker->settings.parallel : (size_t)DEFAULT_PARALLEL * count;
    if (live->parallel > http_pool_capacity()) {
        live->parallel = http_pool_capacity();
        asker_notify(asker, "the limit of open files allows only %zu requests at once; see ulimit -n",
                     live->parallel);
    }
    for (unsigned i = 0; i < count; i++)
        live->lanes[i] = (Lane){.endpoint = asker->endpoints->pdata[i], .window = (double)live->parallel};
    return live;
}

void live_free(Live *live)
{
    if (!live)
        return;
    http_pool_free(live->pool);
    g_free(live);
}

size_t live_in_flight(const Live *live)
{
    return live->in_flight;
}

/* A reply that has arrived is not yet durable, and so still takes its place. */
size_t live_room(const Live *live)
{
    return live->parallel - MIN(live->parallel, live->in_flight + live->run->arrived.length);
}

static void speed_up(const Live *live, Lane *lane)
{
    lane->window = MIN(lane->window + MAX(1 / lane->window, least_window_growth), (double)live->parallel);
    lane->setbacks = 0;
    lane->has_answered = true;
}

static void on_pause_over(evutil_socket_t unused G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *run)
{
    ((Run *)run)->is_hurried = true;
}

static void slow_down(Live *live, Lane *lane, const Job *job, double asked_seconds)
{
    double seconds = asked_seconds;
    if (job->last_sent > lane->last_slowed) {
        lane->last_slowed = live->run->sent;
        lane->window = MAX(MIN(lane->window, (double)lane->in_flight + 1) * window_shrinkage, 1);
        if (lane->setbacks++ == 0)
            lane->setback_since = now();
        if (seconds < 0)
            seconds = back_off_seconds(lane->setbacks);
        else if (lane->setbacks > TRUSTED_SETBACKS)
            seconds = fmax(seconds, back_off_seconds(lane->setbacks - TRUSTED_SETBACKS));
    }
    if (seconds > 0 && now() + seconds > lane->paused_until) {
        lane->paused_until = now() + seconds;
        run_after(live->run, seconds, on_pause_over, live->run);
    }
}

static void note_unreachable(Live *live, Lane *lane, const char *problem)
{
    bool was_dead = lane->is_dead;
    lane->is_dead = now() + back_off_seconds(lane->setbacks) - lane->setback_since >
                    (lane->has_answered ? RECONNECT_SECONDS : FIRST_CONTACT_SECONDS);
    unsigned living = 0;
    for (unsigned i = 0; i < live->lane_count; i++)
        living += !live->lanes[i].is_dead;
    if (!living)
        run_abort_with(live->run, ERROR_REMOTE, "cannot reach %s: %s", lane->endpoint->name, problem);
    else if (lane->is_dead && !was_dead)
        asker_notify(live->run->asker, "cannot reach %s, so the other addresses take its share: %s",
                     lane->endpoint->name, problem);
}

static void note_wait(const Live *live, const Lane *lane, const char *problem, double earlier_pause)
{
    double seconds = lane->paused_until - now();
    if (lane->setbacks > MAX_SETBACKS || seconds > MAX_WAIT_SECONDS)
        run_abort_with(live->run, ERROR_REMOTE, "%s keeps us waiting; try again later: %s",
                       lane->endpoint->name, problem);
    else if (seconds >= NOTICE_SECONDS && earlier_pause < now())
        asker_notify(live->run->asker, "waiting %.0f s for %s: %s", seconds, lane->endpoint->name, problem);
}

static void adapt(Live *live, Lane *lane, const Job *job)
{
    const Reply *reply = job->reply;
    double earlier_pause = lane->paused_until;
    if (reply->trouble == TROUBLE_UNREACHABLE || reply->trouble == TROUBLE_WAIT)
        slow_down(live, lane, job, reply->wait_seconds);
    if (reply->trouble == TROUBLE_UNREACHABLE) {
        note_unreachable(live, lane, reply->answer.problem);
        return;
    }
    lane->is_dead = false;
    if (reply->trouble == TROUBLE_WAIT)
        note_wait(live, lane, reply->answer.problem, earlier_pause);
    else if (reply->trouble == TROUBLE_NONE)
        speed_up(live, lane);
    /* A server that fails quickly has few in flight, and would otherwise draw all the questions. */
    else if (live->lane_count > 1 &&
             (reply->trouble == TROUBLE_BROKEN || reply->trouble == TROUBLE_UNAVAILABLE))
        slow_down(live, lane, job, reply->wait_seconds);
}

/* The header x-should-retry overrides what the status says. */
static void read_retry_advice(const HttpReply *http, Reply *reply)
{
    g_autofree char *advice = http_header(http->headers, "x-should-retry");
    if (g_strcmp0(advice, "true") == 0 && reply->trouble == TROUBLE_REJECTED)
        reply->trouble = TROUBLE_BROKEN;
    else if (g_strcmp0(advice, "false") == 0 && reply->trouble != TROUBLE_FATAL &&
             reply->trouble != TROUBLE_TOO_LARGE)
        reply->trouble = TROUBLE_REJECTED;
    double seconds = http_reply_wait(http);
    reply->wait_seconds = seconds >= 0 ? MIN(seconds, MAX_WAIT_SECONDS + 1) : -1;
}

static Reply *read_reply(const Provider *provider, const HttpReply *http)
{
    Reply *reply = reply_new();
    if (http->problem) {
        reply_set_problem(reply, http->is_unreachable ? TROUBLE_UNREACHABLE : TROUBLE_BROKEN, "%s",
                          http->problem);
        return reply;
    }
    g_autoptr(json_object) body = json_parse(http->body);
    provider_read_reply(provider, http->status, body, http->body, reply);
    if (reply->trouble != TROUBLE_NONE)
        read_retry_advice(http, reply);
    return reply;
}

static void on_reply(void *context, const HttpReply *http)
{
    Job *job = context;
    Live *live = job->run->live;
    Lane *lane = live->lanes;
    while (lane->endpoint != job->endpoint)
        lane++;
    lane->in_flight--;
    live->in_flight--;
    /* The service may bill an answer that came too late, so its money stays set aside for this run. */
    if (http->is_late)
        job->reserved = 0;
    job_arrive(job, read_reply(job->endpoint->provider, http), 1);
    adapt(live, lane, job);
}

static Lane *choose_lane(Live *live)
{
    double time = now();
    Lane *best = NULL;
    for (unsigned i = 0; i < live->lane_count; i++) {
        /* Starting further along each time spreads even a single request in flight. */
        Lane *lane = &live->lanes[(i + live->run->sent) % live->lane_count];
        if (lane->paused_until <= time && (double)lane->in_flight + 1 <= lane->window &&
            (!best || lane->in_flight < best->in_flight))
            best = lane;
    }
    return best;
}

static bool send_job(Live *live, Lane *lane, Job *job)
{
    Run *run = live->run;
    GError *error = NULL;
    if (!endpoint_check_key(lane->endpoint, &error)) {
        run_abort(run, error);
        return false;
    }
    g_autoptr(json_object) body = job_write_request(job, lane->endpoint);
    int timeout = run->asker->settings.timeout_seconds;
    HttpRequest request = {.url = lane->endpoint->chat_url,
                           .headers = (const char *const *)lane->endpoint->headers,
                           .body = json_format(body),
                           .max_bytes = MAX_REPLY_BYTES,
                           .idle_seconds = timeout ? (unsigned)timeout : DEFAULT_TIMEOUT_SECONDS};
    double worst_cost = job_worst_cost(job, request.body.length);
    if (!run_can_afford(run, worst_cost))
        return false;
    job->reserved = worst_cost;
    job->is_batched = false;
    run->reserved += worst_cost;
    job_mark_sent(job, ++run->sent);
    lane->in_flight++;
    live->in_flight++;
    http_pool_start(live->pool, &request, on_reply, job);
    return true;
}

void live_send(Live *live)
{
    GQueue *ready = &live->run->ready;
    while (ready->length && live_room(live)) {
        Lane *lane = choose_lane(live);
        if (!lane || !send_job(live, lane, g_queue_peek_head(ready)))
            return;
        g_queue_pop_head(ready);
    }
}
