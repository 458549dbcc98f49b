#include "cli/command.h"
#include "cli/suggest.h"

#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

typedef struct {
    const char *name, *summary;
    bool (*run)(int argc, char **argv, GError **error);
} Command;

static const Command commands[] = {
#define COMMAND(name, summary) {#name, summary, command_##name},
#include "cli/commands.def"
#undef COMMAND
    {0},
};

static void print_help(FILE *stream)
{
    fputs("Usage: gptkb COMMAND KB [ARGUMENT...]\n\n"
          "Turns what a language model knows into an RDF knowledge base, and publishes it.\n"
          "KB is the knowledge base's folder.\n\nCommands:\n",
          stream);
    for (const Command *command = commands; command->name; command++)
        fprintf(stream, "  %-13s%s\n", command->name, command->summary);
    fputs("\nSee 'gptkb COMMAND --help' for a command's options and an example.\n", stream);
}

static bool fail_unknown_command(const char *name, GError **error)
{
    Suggestion suggestion = {.typed = name};
    suggestion_offer(&suggestion, "--help");
    suggestion_offer(&suggestion, "--version");
    for (const Command *command = commands; command->name; command++)
        suggestion_offer(&suggestion, command->name);
    if (suggestion.best)
        return fail(error, ERROR_USAGE, "there is no command '%s'; did you mean '%s'?", name,
                    suggestion.best);
    return fail(error, ERROR_USAGE, "there is no command '%s'; see 'gptkb --help'", name);
}

static const Command *find_command(const char *name)
{
    for (const Command *command = commands; command->name; command++)
        if (strcmp(name, command->name) == 0)
            return command;
    return NULL;
}

static bool dispatch(int argc, char **argv, GError **error)
{
    const char *name = argv[0];
    if (argc == 2 && strcmp(name, "help") == 0 && argv[1][0] != '-')
        return dispatch(2, (char *[]){argv[1], "--help", NULL}, error);
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return true;
    }
    if (strcmp(name, "--version") == 0) {
        puts(PACKAGE_STRING);
        return true;
    }
    const Command *command = find_command(name);
    return command ? command->run(argc, argv, error) : fail_unknown_command(name, error);
}

/* A store is mapped into memory, so this is how reading it fails. */
static void on_bus_error(G_GNUC_UNUSED int number)
{
    static const char message[] = "gptkb: a file of the KB is cut short, or its disk cannot be read; "
                                  "copy it again, or restore it from a backup\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILED);
}

int main(int argc, char **argv)
{
    /* Arguments and messages are UTF-8 and numbers have a point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* Queries free and take megabytes each. Giving those back to the system each time costs a tenth. */
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    signal(SIGBUS, on_bus_error);
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    g_autoptr(GError) error = NULL;
    if (dispatch(argc - 1, argv + 1, &error) &&
        (fflush(stdout) == 0 || fail_errno(&error, "cannot write the output")))
        return EXIT_DONE;
    fprintf(stderr, "gptkb: %s\n", error->message);
    return g_error_matches(error, GPTKB_ERROR, ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILED;
}
