#include "base/resource.h"

#include <gio/gio.h>

Text resource_text(const char *path)
{
    g_autofree char *name = g_strconcat("/gptkb/", path, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(name, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    Text text = {0};
    /* Resources are not compressed, so the bytes are the program's own and outlive the wrapper. */
    if (bytes)
        text.data = g_bytes_get_data(bytes, &text.length);
    return text;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **resource_paths(const char *folder)
{
    g_autofree char *name = g_strconcat("/gptkb/", folder, NULL);
    char **paths = g_resources_enumerate_children(name, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    if (!paths)
        return g_new0(char *, 1);
    qsort(paths, g_strv_length(paths), sizeof *paths, compare_names);
    for (char **path = paths; *path; path++) {
        g_autofree char *file = *path;
        *path = g_strconcat(folder, "/", file, NULL);
    }
    return paths;
}
