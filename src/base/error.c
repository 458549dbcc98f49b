#include "base/error.h"

#include <errno.h>

GQuark gptkb_error_quark(void)
{
    return g_quark_from_static_string("gptkb-error");
}

void error_set_errno(GError **error, const char *format, ...)
{
    const char *cause = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(error, GPTKB_ERROR, ERROR_IO, "%s: %s", what, cause);
}
