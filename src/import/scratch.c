#include "import/scratch.h"

#include <unistd.h>

int scratch_open(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "import-XXXXXX", NULL);
    int descriptor = g_mkstemp(path);
    if (descriptor < 0)
        error_set_errno(error, "cannot make a temporary file in %s", folder);
    else
        unlink(path);
    return descriptor;
}
