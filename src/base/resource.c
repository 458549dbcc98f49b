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
