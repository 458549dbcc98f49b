/* Chooses the format of a reply. */
#pragma once

#include "server/site.h"
#include "sparql/results/results.h"

/* The format for a result of `form` that the parameter `format` names, or NULL. */
const ResultFormat *format_by_parameter(const Request *request, QueryForm form);

/* The format for a result of `form`; any graph is a QUERY_CONSTRUCT. An Accept header that names a format
 * decides, unless it is a browser's; then a `format` parameter does; then the header's wildcards.
 * NULL, with a 406, if the client takes none. */
const ResultFormat *negotiate_format(Visit *visit, QueryForm form, GError **error);

/* Writes the whole result. It may be called twice. */
typedef bool (*Render)(Visit *visit, const void *context, const ResultFormat *format, Output *output,
                       GError **error);

/* Replies with a result that may have any of the KB's terms, in a format that can hold them, or with a 406.
 */
bool send_negotiated(Visit *visit, QueryForm form, Render render, const void *context, GError **error);
