/* Shows on standard error how a long job is going.
 *
 * A terminal gets one line, redrawn a few times a second. A file or pipe gets a plain line every ten
 * seconds. A job that ends at once shows nothing. A NULL Progress shows nothing; threads may share one.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Progress Progress;

Progress *progress_new(void);

/* Takes the live line off the terminal. */
void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

/* The `fraction` of a job whose size is not known. */
#define PROGRESS_UNKNOWN (-1.0)

/* Reports the state, after a bar if `fraction` is from 0 to 1. When no line is due, it only reads the clock.
 */
void progress_update(Progress *progress, double fraction, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Announces a step that will make no reports: at once if a line has been shown before, else not at all. */
void progress_stage(Progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints a line that stays, such as a warning, above the live line. It adds the line break. */
void progress_note(Progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A count with commas between its thousands: progress_count(n).text, valid to the end of the statement. */
typedef struct {
    char text[sizeof "18,446,744,073,709,551,615"];
} CountText;
CountText progress_count(guint64 count);
