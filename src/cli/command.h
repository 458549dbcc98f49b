/* What the commands share. */
#pragma once

#include "base/error.h"

/* A command gets its own name as argv[0]. Failing with ERROR_USAGE gives exit status 2, any other error 1. */
#define COMMAND(name, summary) bool command_##name(int argc, char **argv, GError **error);
#include "cli/commands.def"
#undef COMMAND

typedef struct {
    const char *arguments;   /* such as "KB FILE..." */
    const char *summary;     /* above the options in --help */
    const char *description; /* below them; it has an example */
    int min_arguments;
    int max_arguments; /* G_MAXINT for any number */
    const GOptionEntry *options;
    const GOptionEntry *more_options; /* those shared with other commands, or NULL */
} Usage;

/* Parses the options, and answers --help. Gives the other arguments, or NULL with ERROR_USAGE. */
GStrv command_parse(const Usage *usage, int argc, char **argv, GError **error);
