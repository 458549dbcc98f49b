#include "llm/interrupt.h"

#include <stdatomic.h>
#include <stddef.h>

static atomic_int signal_count;

static void count_signal(int number)
{
    (void)number;
    signal_count++;
}

SignalHandlers interrupt_catch(void)
{
    SignalHandlers earlier;
    struct sigaction counting = {.sa_handler = count_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &counting, &earlier.interrupt);
    sigaction(SIGTERM, &counting, &earlier.terminate);
    return earlier;
}

void interrupt_release(const SignalHandlers *earlier)
{
    sigaction(SIGINT, &earlier->interrupt, NULL);
    sigaction(SIGTERM, &earlier->terminate, NULL);
    signal_count = 0;
}

int interrupt_count(void)
{
    return signal_count;
}
