/* What the commands that serve share. */
#pragma once

#include "server/server.h"

/* --host, --port and the server's other options, for a Usage. */
extern const GOptionEntry serving_options[];

/* Starts a server as the parsed options say, and prints its address as a line of standard output. */
Server *serving_start(const char *path, GError **error);

/* From here on, a SIGINT or SIGTERM is kept for serving_wait(). */
void serving_catch_signals(void);

/* Returns at a SIGINT or SIGTERM. The same signal again ends the process at once. */
void serving_wait(void);
