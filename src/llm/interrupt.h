/* Counts SIGINT and SIGTERM for a while, so that a run can end in good order. */
#pragma once

#include <signal.h>

typedef struct {
    struct sigaction interrupt, terminate;
} SignalHandlers;

/* Gives the handlers that interrupt_release() puts back. */
SignalHandlers interrupt_catch(void);
void interrupt_release(const SignalHandlers *earlier);

/* The signals since interrupt_catch(). */
int interrupt_count(void);
