#include "server/negotiate.h"

#include "server/http/accept.h"

static bool is_better(Acceptance a, Acceptance b)
{
    return a.quality > b.quality || (a.quality > 0 && a.quality == b.quality && a.named && !b.named);
}

/* The reply is labelled with the registered type, so the others count only where they are named. */
static Acceptance acceptance_of(const char *header, const ResultFormat *format)
{
    Acceptance best = {0};
    for (size_t i = 0; format->media_types[i]; i++) {
        Acceptance acceptance = accept_match(header, format->media_types[i]);
        if (i == 0 && acceptance.named)
            return acceptance;
        if ((i == 0 || acceptance.named) && is_better(acceptance, best))
            best = acceptance;
    }
    return best;
}

static const ResultFormat *format_by_parameter(const Request *request, QueryForm form)
{
    Text name = request_parameter(request, "format");
    if (!name.length)
        return NULL;
    const ResultFormat *named = result_format_named(name.data, form, NULL);
    for (const ResultFormat *const *format = result_formats(form); *format; format++)
        if ((*format)->media_types[0] &&
            (*format == named || g_strv_contains((*format)->media_types, name.data)))
            return *format;
    return NULL;
}

static bool refuse(Visit *visit, QueryForm form, GError **error)
{
    g_autoptr(GString) types = g_string_new(NULL);
    for (const ResultFormat *const *format = result_formats(form); *format; format++)
        if ((*format)->media_types[0])
            g_string_append_printf(types, "%s%s", types->len ? ", " : "", (*format)->media_types[0]);
    return response_refuse(visit->response, STATUS_NOT_ACCEPTABLE, error,
                           "the Accept header takes none of the types of this result: %s", types->str);
}

const ResultFormat *negotiate_format(Visit *visit, QueryForm form, GError **error)
{
    const char *header = request_header(visit->request, "Accept");
    if (!header || !*header)
        header = "*/*";
    const ResultFormat *chosen = NULL;
    Acceptance best = {0};
    for (const ResultFormat *const *format = result_formats(form); *format; format++) {
        Acceptance acceptance = acceptance_of(header, *format);
        if (is_better(acceptance, best)) {
            best = acceptance;
            chosen = *format;
        }
    }
    const ResultFormat *asked = format_by_parameter(visit->request, form);
    if (asked && (!best.named || accept_match(header, "text/html").named))
        return asked;
    if (!chosen)
        refuse(visit, form, error);
    return chosen;
}
