#include "llm/committer.h"

#include "llm/sql.h"

#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct Committer {
    sqlite3 *database;
    struct event_base *events;
    struct event *wake; /* on an eventfd, which the thread writes to when it is done */
    int descriptor;
    GThreadPool *thread;
    GError *error;
    atomic_bool is_done;
};

static void commit(void *data, void *unused G_GNUC_UNUSED)
{
    Committer *committer = data;
    sql_execute(committer->database, "COMMIT", &committer->error);
    committer->is_done = true;
    eventfd_write(committer->descriptor, 1);
}

static void on_wake(evutil_socket_t descriptor, short what G_GNUC_UNUSED, void *unused G_GNUC_UNUSED)
{
    eventfd_read(descriptor, &(eventfd_t){0});
}

Committer *committer_new(sqlite3 *database, struct event_base *events, GError **error)
{
    int descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (descriptor < 0) {
        error_set_errno(error, "cannot start the ledger's writer");
        return NULL;
    }
    Committer *committer = g_new0(Committer, 1);
    committer->database = database;
    committer->events = events;
    committer->descriptor = descriptor;
    committer->wake = event_new(events, descriptor, EV_READ | EV_PERSIST, on_wake, NULL);
    committer->thread = g_thread_pool_new(commit, NULL, 1, true, NULL);
    event_add(committer->wake, NULL);
    return committer;
}

void committer_free(Committer *committer)
{
    if (!committer)
        return;
    g_thread_pool_free(committer->thread, false, true);
    event_free(committer->wake);
    close(committer->descriptor);
    g_free(committer);
}

bool committer_commit(Committer *committer, GError **error)
{
    if (sqlite3_txn_state(committer->database, NULL) != SQLITE_TXN_WRITE)
        return sql_execute(committer->database, "COMMIT", error);
    committer->is_done = false;
    g_thread_pool_push(committer->thread, committer, NULL);
    while (!committer->is_done)
        event_base_loop(committer->events, EVLOOP_ONCE);
    if (!committer->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&committer->error));
    return false;
}
