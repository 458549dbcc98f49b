/* The one error domain. A message says what went wrong, where, and what to do about it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define GPTKB_ERROR (gptkb_error_quark())
GQuark gptkb_error_quark(void);

typedef enum {
    ERROR_USAGE,     /* wrong options or settings */
    ERROR_SYNTAX,    /* malformed input; the message has the place */
    ERROR_INVALID,   /* well-formed, but it cannot be done as asked */
    ERROR_NOT_FOUND, /* no such KB, graph or entity */
    ERROR_DENIED,    /* not allowed by the settings, or by another service */
    ERROR_LIMIT,     /* past a stated limit of size or nesting */
    ERROR_MEMORY,    /* past the memory limit */
    ERROR_TIMEOUT,   /* past the time limit */
    ERROR_CANCELLED, /* the user or the client gave up */
    ERROR_BUSY,      /* another process has it */
    ERROR_IO,        /* the disk or a pipe failed */
    ERROR_REMOTE,    /* another service failed */
    ERROR_FORMAT,    /* stored data of a version that this build cannot read */
    ERROR_CORRUPT,   /* stored data is damaged */
} ErrorCode;

/* Sets `error`, which may be NULL, and gives false. A macro, so that analysers see the result. */
#define fail(error, code, ...) (g_set_error(error, GPTKB_ERROR, code, __VA_ARGS__), false)

/* Like fail(), as ERROR_IO, with ": " and the text of errno after the message. */
#define fail_errno(error, ...) (error_set_errno(error, __VA_ARGS__), false)
void error_set_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
