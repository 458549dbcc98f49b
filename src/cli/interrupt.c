#include "cli/interrupt.h"

#include <glib.h>
#include <signal.h>
#include <stdbool.h>

static atomic_bool is_interrupted;

static void on_signal(G_GNUC_UNUSED int number)
{
    is_interrupted = true;
}

const atomic_bool *catch_interrupt(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return &is_interrupted;
}
