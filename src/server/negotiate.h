/* Chooses the format of a reply. */
#pragma once

#include "server/site.h"
#include "sparql/results/results.h"

/* The format for a result of `form`; any graph is a QUERY_CONSTRUCT. An Accept header that names a format
 * decides, unless it is a browser's; then a `format` parameter does; then the header's wildcards.
 * NULL, with a 406, if the client takes none. */
const ResultFormat *negotiate_format(Visit *visit, QueryForm form, GError **error);
