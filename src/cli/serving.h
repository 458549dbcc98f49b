/* What the commands that serve share. */
#pragma once

#include "server/server.h"

/* --host, --port and the server's other options, for a Usage. */
extern const GOptionEntry serving_options[];

/* Starts a server as the parsed options say, and prints its address as a line of standard output.
 * `compared` is NULL, or the KBs to show beside this one. */
Server *serving_start(const char *path, GStrv compared, GError **error);

/* Returns once catch_interrupt() has seen a signal. The same signal again ends the process at once. */
void serving_wait(void);
