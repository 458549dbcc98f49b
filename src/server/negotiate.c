#include "server/negotiate.h"

#include "server/http/accept.h"

/* The reply is labelled with the registered type, so the others count only where they are named. */
static Acceptance acceptance_of(const char *header, const ResultFormat *format)
{
    Acceptance best = {0};
    for (size_t i = 0; format->media_types[i]; i++) {
        Acceptance acceptance = accept_match(header, format->media_types[i]);
        if (i == 0 && acceptance.named)
            return acceptance;
        if ((i == 0 || acceptance.named) && acceptance_is_better(acceptance, best))
            best = acceptance;
    }
    return best;
}

const ResultFormat *format_by_parameter(const Request *request, QueryForm form)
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

/* NULL if the client takes none but `unfit`. */
static const ResultFormat *choose_format(const Request *request, QueryForm form, const ResultFormat *unfit)
{
    const char *header = request_header(request, "Accept");
    if (!header || !*header)
        header = "*/*";
    const ResultFormat *chosen = NULL;
    Acceptance best = {0};
    for (const ResultFormat *const *format = result_formats(form); *format; format++) {
        Acceptance acceptance = acceptance_of(header, *format);
        if (*format != unfit && acceptance_is_better(acceptance, best)) {
            best = acceptance;
            chosen = *format;
        }
    }
    const ResultFormat *asked = format_by_parameter(request, form);
    if (asked && (!best.named || accept_match(header, "text/html").named))
        return asked == unfit ? NULL : asked;
    return chosen;
}

const ResultFormat *negotiate_format(Visit *visit, QueryForm form, GError **error)
{
    const ResultFormat *format = choose_format(visit->request, form, NULL);
    if (!format)
        refuse(visit, form, error);
    return format;
}

static bool discard(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Text bytes, G_GNUC_UNUSED GError **error)
{
    return true;
}

/* RDF/XML cannot hold every graph, and once a reply streams it is too late to say so. A trial tells. */
static const ResultFormat *try_format(Visit *visit, const ResultFormat *format, Render render,
                                      const void *context, GError **error)
{
    g_autoptr(Output) nowhere = output_new(discard, NULL);
    if (render(visit, context, format, nowhere, error))
        return format;
    if (!g_error_matches(*error, GPTKB_ERROR, ERROR_INVALID))
        return NULL;
    const ResultFormat *other = choose_format(visit->request, QUERY_CONSTRUCT, format);
    if (other)
        g_clear_error(error);
    else
        response_set_failure_status(visit->response, STATUS_NOT_ACCEPTABLE);
    return other;
}

bool send_negotiated(Visit *visit, QueryForm form, Render render, const void *context, GError **error)
{
    const ResultFormat *format = negotiate_format(visit, form, error);
    if (format && format->graph && format->graph->id == RDF_XML)
        format = try_format(visit, format, render, context, error);
    return format &&
           render(visit, context, format, response_body(visit->response, format->media_types[0]), error);
}
