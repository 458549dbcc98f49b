#include "base/resource.h"
#include "server/pages/pages.h"

#include <inttypes.h>
#include <xxhash.h>

static const struct {
    const char *ending, *media_type;
} file_types[] = {
    {".css", "text/css"}, {".js", "text/javascript"}, {".svg", "image/svg+xml"}, {".txt", "text/plain"}};

bool handle_static_file(Visit *visit, GError **error)
{
    g_autofree char *path = g_strconcat("web/static/", visit->rest, NULL);
    Text file = resource_text(path);
    size_t type = 0;
    while (type < G_N_ELEMENTS(file_types) && !g_str_has_suffix(path, file_types[type].ending))
        type++;
    if (!file.data || type == G_N_ELEMENTS(file_types))
        return fail(error, ERROR_NOT_FOUND, "there is no such file");
    /* Weak, since the reply may be packed. */
    g_autofree char *tag = g_strdup_printf("W/\"%" PRIx64 "\"", XXH3_64bits(file.data, file.length));
    response_add_header(visit->response, "ETag", tag);
    response_add_header(visit->response, "Cache-Control", "max-age=600");
    const char *held = request_header(visit->request, "If-None-Match");
    if (held && strstr(held, tag))
        response_set_status(visit->response, STATUS_NOT_MODIFIED);
    else
        output_text(response_body(visit->response, file_types[type].media_type), file);
    return true;
}
