/* Lets a command clean up after Ctrl-C. */
#pragma once

#include <stdatomic.h>

/* From now on, SIGINT or SIGTERM only sets the flag. The same signal again ends the process at once. */
const atomic_bool *catch_interrupt(void);
