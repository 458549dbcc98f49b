/* The threads that run an event loop and the jobs that it submits. */
#pragma once

#include "base/error.h"

#include <event2/event.h>

typedef struct Workers Workers;

/* The submitter sets the first three fields, and zeroes the others. */
typedef struct {
    void (*run)(void *context);
    void *context;
    struct event *done; /* made active after `run`; from then on, the job may be freed */

    GList link;
    int64_t started;
    pid_t thread;
    bool demoted;
} Job;

/* `base` must have locks. At most `max_running` jobs run at once. */
Workers *workers_new(struct event_base *base, unsigned max_running);

/* From here on the loop runs. */
void workers_start(Workers *workers);

/* Ends the threads, which must have been started. No job may be left. */
void workers_free(Workers *workers);

/* Only the loop's callbacks may call it. */
void workers_submit(Workers *workers, Job *job);

/* For a job that needs the loop to run while it goes on. */
void workers_attend_loop(Workers *workers);

/* The microseconds for which `job` has been running; 0 before and after. */
int64_t workers_running_time(Workers *workers, const Job *job);

/* Lowers the priority of `job`, if it is running. */
void workers_demote(Workers *workers, Job *job);
