#include "base/progress.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REDRAW_MICROSECONDS = 200 * 1000, LOG_MICROSECONDS = 10 * 1000 * 1000 };
enum { BAR_COLUMNS = 20, USUAL_COLUMNS = 80 };

#define ERASE_LINE "\r\033[K"

struct Progress {
    bool is_live;           /* on a terminal */
    atomic_bool is_showing; /* the live line is on the screen */
    atomic_bool has_shown;
    _Atomic gint64 due; /* when the next line is */
};

static gint64 next_due(const Progress *progress)
{
    return g_get_monotonic_time() + (progress->is_live ? REDRAW_MICROSECONDS : LOG_MICROSECONDS);
}

Progress *progress_new(void)
{
    Progress *progress = g_new0(Progress, 1);
    progress->is_live = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    progress->due = next_due(progress);
    return progress;
}

/* What must be printed before a line that stays. */
static const char *erasure(Progress *progress)
{
    return atomic_exchange(&progress->is_showing, false) ? ERASE_LINE : "";
}

void progress_free(Progress *progress)
{
    if (progress)
        (void)fputs(erasure(progress), stderr);
    g_free(progress);
}

/* Keeps names from a model or a file from steering the terminal. */
static void append_printable(GString *line, const char *format, va_list arguments)
{
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    for (const char *next = text; *next; next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        g_string_append_unichar(line, g_unichar_iscntrl(character) ? ' ' : character);
    }
}

static void append_bar(GString *line, double fraction)
{
    g_string_append_c(line, '[');
    for (int column = 0; column < BAR_COLUMNS; column++)
        g_string_append_c(line, column + 1 <= fraction * BAR_COLUMNS ? '#' : '-');
    g_string_append(line, "] ");
}

/* A line that wraps cannot be redrawn. */
static void cut_to_terminal(GString *line)
{
    struct winsize size = {0};
    int room = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
    const char *end = line->str;
    while (*end && (room -= g_unichar_iswide(g_utf8_get_char(end)) ? 2 : 1) > 0)
        end = g_utf8_next_char(end);
    g_string_truncate(line, (size_t)(end - line->str));
}

static void show(Progress *progress, double fraction, const char *format, va_list arguments)
{
    progress->due = next_due(progress);
    g_autoptr(GString) line = g_string_new(NULL);
    if (fraction >= 0 && progress->is_live)
        append_bar(line, fraction);
    if (fraction >= 0)
        g_string_append_printf(line, "%d%%  ", (int)(MIN(fraction, 1) * 100));
    append_printable(line, format, arguments);
    if (progress->is_live)
        cut_to_terminal(line);
    (void)fprintf(stderr, progress->is_live ? ERASE_LINE "%s" : "%s\n", line->str);
    progress->is_showing = progress->is_live;
    progress->has_shown = true;
}

void progress_update(Progress *progress, double fraction, const char *format, ...)
{
    if (!progress || g_get_monotonic_time() < progress->due)
        return;
    va_list arguments;
    va_start(arguments, format);
    show(progress, fraction, format, arguments);
    va_end(arguments);
}

void progress_stage(Progress *progress, const char *format, ...)
{
    if (!progress || !progress->has_shown)
        return;
    va_list arguments;
    va_start(arguments, format);
    show(progress, PROGRESS_UNKNOWN, format, arguments);
    va_end(arguments);
}

void progress_note(Progress *progress, const char *format, ...)
{
    if (!progress)
        return;
    g_autoptr(GString) line = g_string_new(erasure(progress));
    va_list arguments;
    va_start(arguments, format);
    append_printable(line, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "%s\n", line->str);
}

CountText progress_count(guint64 count)
{
    CountText result = {0};
    char digits[sizeof result.text];
    int length = g_snprintf(digits, sizeof digits, "%" G_GUINT64_FORMAT, count);
    char *next = result.text;
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return result;
}
