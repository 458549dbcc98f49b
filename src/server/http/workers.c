/* Waking another thread costs more than a look-up does, so no thread is tied to the loop. One thread at a
 * time leads, which is to run the loop. When that yields a job it leaves the loop, runs the job itself, and
 * comes back. A quick request thus never changes threads.
 *
 * A watchdog sees to the others. If for a millisecond no job has started while there is a job or a loop
 * with nobody on it, it calls in as many threads as that takes. That is the longest that a slow job delays
 * anyone, whether it computes, sleeps or waits for the disk.
 */
#include "server/http/workers.h"

#include "base/parallel.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    WATCH_MICROSECONDS = 1000,
    QUIET_WATCHES = 100, /* after so many with nothing going on, the watchdog sleeps until the next job */
    DEMOTED_NICENESS = 15,
};

struct Workers {
    struct event_base *base;
    unsigned max_running;
    GThread *watchdog;

    GMutex lock;
    GCond wanted; /* for idle threads */
    GCond alert;  /* for the watchdog */
    GQueue jobs;
    unsigned thread_count, running_count;
    uint64_t started_count;
    bool led, watchdog_asleep, stopping;
};

static unsigned startable_count(const Workers *workers)
{
    return MIN(workers->jobs.length, workers->max_running - workers->running_count);
}

static unsigned unattended_count(const Workers *workers)
{
    return startable_count(workers) + !workers->led;
}

static void wake_watchdog(Workers *workers)
{
    if (workers->watchdog_asleep)
        g_cond_signal(&workers->alert);
    workers->watchdog_asleep = false;
}

static void lead(Workers *workers)
{
    int flags = startable_count(workers) ? EVLOOP_NONBLOCK : EVLOOP_ONCE;
    workers->led = true;
    g_mutex_unlock(&workers->lock);
    event_base_loop(workers->base, flags);
    g_mutex_lock(&workers->lock);
    workers->led = false;
}

/* False if the thread was demoted meanwhile, and must end: only root can raise a priority again. */
static bool run_next_job(Workers *workers, pid_t thread)
{
    Job *job = g_queue_pop_head_link(&workers->jobs)->data;
    job->thread = thread;
    job->started = g_get_monotonic_time();
    workers->started_count++;
    workers->running_count++;
    wake_watchdog(workers);
    if (startable_count(workers) && workers->running_count < parallel_width())
        g_cond_signal(&workers->wanted);

    g_mutex_unlock(&workers->lock);
    job->run(job->context);
    g_mutex_lock(&workers->lock);

    bool demoted = job->demoted;
    job->thread = 0;
    workers->running_count--;
    event_active(job->done, 0, 0);
    return !demoted;
}

static void *work(void *context)
{
    Workers *workers = context;
    pid_t thread = gettid();
    g_mutex_lock(&workers->lock);
    while (!workers->stopping) {
        if (!workers->led)
            lead(workers);
        else if (!startable_count(workers))
            g_cond_wait(&workers->wanted, &workers->lock);
        if (startable_count(workers) && !run_next_job(workers, thread))
            break;
    }
    workers->thread_count--;
    g_cond_signal(&workers->alert);
    g_mutex_unlock(&workers->lock);
    return NULL;
}

/* Only the watchdog starts threads, since they inherit the priority of the one that does. */
static void start_threads(Workers *workers, unsigned wanted_idle)
{
    while (workers->thread_count < workers->running_count + workers->led + wanted_idle) {
        GThread *thread = g_thread_try_new("worker", work, workers, NULL);
        if (!thread)
            return;
        g_thread_unref(thread);
        workers->thread_count++;
    }
}

static void call_in_threads(Workers *workers)
{
    unsigned count = unattended_count(workers);
    start_threads(workers, count);
    while (count--)
        g_cond_signal(&workers->wanted);
}

static void *watch(void *context)
{
    Workers *workers = context;
    g_mutex_lock(&workers->lock);
    start_threads(workers, (unsigned)parallel_width() + 1);
    for (unsigned quiet = 0; !workers->stopping;) {
        uint64_t started_count = workers->started_count;
        g_cond_wait_until(&workers->alert, &workers->lock, g_get_monotonic_time() + WATCH_MICROSECONDS);
        if (workers->started_count != started_count) {
            quiet = 0;
        } else if (unattended_count(workers)) {
            call_in_threads(workers);
        } else if (++quiet >= QUIET_WATCHES && !workers->stopping) {
            workers->watchdog_asleep = true;
            g_cond_wait(&workers->alert, &workers->lock);
            quiet = 0;
        }
    }
    g_cond_broadcast(&workers->wanted);
    while (workers->thread_count)
        g_cond_wait(&workers->alert, &workers->lock);
    g_mutex_unlock(&workers->lock);
    return NULL;
}

Workers *workers_new(struct event_base *base, unsigned max_running)
{
    Workers *workers = g_new(Workers, 1);
    *workers = (Workers){.base = base, .max_running = max_running};
    return workers;
}

void workers_start(Workers *workers)
{
    workers->watchdog = g_thread_new("watchdog", watch, workers);
}

void workers_free(Workers *workers)
{
    if (!workers)
        return;
    g_mutex_lock(&workers->lock);
    workers->stopping = true;
    g_cond_signal(&workers->alert);
    g_mutex_unlock(&workers->lock);
    event_base_loopexit(workers->base, NULL);
    g_thread_join(workers->watchdog);
    g_free(workers);
}

void workers_submit(Workers *workers, Job *job)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workers->lock);
    job->link.data = job;
    g_queue_push_tail_link(&workers->jobs, &job->link);
}

void workers_attend_loop(Workers *workers)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workers->lock);
    if (!workers->led)
        g_cond_signal(&workers->wanted);
}

int64_t workers_running_time(Workers *workers, const Job *job)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workers->lock);
    return job->thread ? g_get_monotonic_time() - job->started : 0;
}

void workers_demote(Workers *workers, Job *job)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workers->lock);
    /* On Linux each thread has a niceness of its own. */
    if (job->thread && !job->demoted)
        job->demoted = setpriority(PRIO_PROCESS, (id_t)job->thread, DEMOTED_NICENESS) == 0;
}
