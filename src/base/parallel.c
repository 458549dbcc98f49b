#include "base/parallel.h"

#include <glib.h>
#include <sched.h>
#include <stdatomic.h>

/* Reference-counted, since a pool thread may come to a job after its caller has finished it. */
typedef struct {
    void (*work)(void *context, size_t part);
    void *context;
    size_t part_count;
    atomic_size_t next_part;
    size_t parts_done;
    GMutex mutex;
    GCond finished;
} Job;

size_t parallel_width(void)
{
    static size_t width;
    if (g_once_init_enter(&width)) {
        cpu_set_t allowed;
        int count =
            sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : PARALLEL_MAX_WIDTH;
        g_once_init_leave(&width, (size_t)CLAMP(count, 1, PARALLEL_MAX_WIDTH));
    }
    return width;
}

static void clear_job(void *data)
{
    Job *job = data;
    g_mutex_clear(&job->mutex);
    g_cond_clear(&job->finished);
}

static void take_parts(Job *job)
{
    size_t done = 0;
    for (size_t part; (part = atomic_fetch_add(&job->next_part, 1)) < job->part_count; done++)
        job->work(job->context, part);
    g_mutex_lock(&job->mutex);
    job->parts_done += done;
    g_cond_signal(&job->finished);
    g_mutex_unlock(&job->mutex);
}

static void help(void *job, G_GNUC_UNUSED void *unused)
{
    take_parts(job);
    g_atomic_rc_box_release_full(job, clear_job);
}

static GThreadPool *helpers(void)
{
    static GThreadPool *pool;
    if (g_once_init_enter(&pool))
        g_once_init_leave(&pool, g_thread_pool_new(help, NULL, (int)parallel_width() - 1, TRUE, NULL));
    return pool;
}

void parallel_for(size_t part_count, void (*work)(void *context, size_t part), void *context)
{
    size_t width = MIN(part_count, parallel_width());
    if (width <= 1) {
        for (size_t part = 0; part < part_count; part++)
            work(context, part);
        return;
    }
    Job *job = g_atomic_rc_box_new0(Job);
    *job = (Job){.work = work, .context = context, .part_count = part_count};
    g_mutex_init(&job->mutex);
    g_cond_init(&job->finished);
    for (size_t i = 1; i < width; i++)
        g_thread_pool_push(helpers(), g_atomic_rc_box_acquire(job), NULL);
    take_parts(job);
    g_mutex_lock(&job->mutex);
    while (job->parts_done < part_count)
        g_cond_wait(&job->finished, &job->mutex);
    g_mutex_unlock(&job->mutex);
    g_atomic_rc_box_release_full(job, clear_job);
}
