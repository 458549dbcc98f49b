/* Serves the dumps, with the conditional and range requests of RFC 9110, sections 13 and 14. */
#include "base/compress.h"
#include "rdf/syntax.h"
#include "server/routes.h"

#include <inttypes.h>

typedef struct {
    Visit *visit;
    const DumpKind *kind;
    Dump *dump;
    DumpState state;
} Download;

/* "bytes=FIRST-LAST", where either may be missing, and is then -1. */
typedef struct {
    int64_t first, last;
} ByteRange;

/* False for several ranges and for malformed ones, which get the whole. */
static bool read_range(const char *header, ByteRange *range)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^bytes=(\\d{0,18})-(\\d{0,18})$", header ? header : "", G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3)
        return false;
    *range = (ByteRange){*parts[1] ? g_ascii_strtoll(parts[1], NULL, 10) : -1,
                         *parts[2] ? g_ascii_strtoll(parts[2], NULL, 10) : -1};
    return range->first < 0 ? range->last >= 0 : range->last < 0 || range->last >= range->first;
}

static void add_formatted(Response *response, const char *name, char *value)
{
    response_add_header(response, name, value);
    g_free(value);
}

static Output *begin_body(const Download *download)
{
    const char *file = download->kind->file;
    Response *response = download->visit->response;
    response_add_header(response, "Content-Disposition", "attachment");
    response_add_header(response, "Accept-Ranges", "bytes");
    return response_body(response, compression_of_path(file) == COMPRESSION_GZIP
                                       ? "application/gzip"
                                       : rdf_syntax_of_path(file)->media_types[0]);
}

static bool wait_for_more(Download *download, uint64_t bytes, GError **error)
{
    return *response_cancelled(download->visit->response)
               ? fail(error, ERROR_CANCELLED, "the download was cancelled")
               : dump_wait(download->dump, bytes, &download->state, error);
}

static bool send_bytes(Download *download, uint64_t start, uint64_t end, GError **error)
{
    add_formatted(download->visit->response, "Content-Length", g_strdup_printf("%" PRIu64, end - start));
    return dump_copy(download->dump, start, end, begin_body(download), error);
}

/* A small dump is soon whole, and its length known. A large one streams while it is written. */
static bool send_whole(Download *download, GError **error)
{
    if (!wait_for_more(download, UINT64_MAX, error))
        return false;
    if (download->state.is_whole)
        return send_bytes(download, 0, download->state.bytes, error);
    Output *body = begin_body(download);
    for (uint64_t sent = 0; !download->state.is_whole; sent = download->state.bytes)
        if (!wait_for_more(download, sent, error) ||
            !dump_copy(download->dump, sent, download->state.bytes, body, error))
            return false;
    return true;
}

static bool send_range(Download *download, ByteRange range, GError **error)
{
    while (!download->state.is_whole)
        if (!wait_for_more(download, UINT64_MAX, error))
            return false;
    Response *response = download->visit->response;
    uint64_t size = download->state.bytes;
    uint64_t start = range.first >= 0 ? (uint64_t)range.first : size - MIN(size, (uint64_t)range.last);
    uint64_t end = range.first >= 0 && range.last >= 0 ? MIN(size, (uint64_t)range.last + 1) : size;
    if (start >= size) {
        add_formatted(response, "Content-Range", g_strdup_printf("bytes */%" PRIu64, size));
        return response_refuse(response, STATUS_RANGE_NOT_SATISFIABLE, error,
                               "the dump has only %" PRIu64 " bytes", size);
    }
    response_set_status(response, STATUS_PARTIAL_CONTENT);
    add_formatted(response, "Content-Range",
                  g_strdup_printf("bytes %" PRIu64 "-%" PRIu64 "/%" PRIu64, start, end - 1, size));
    return send_bytes(download, start, end, error);
}

static bool names_dump(const char *tags, const Dump *dump)
{
    return g_str_equal(tags, "*") || strstr(tags, dump_tag(dump));
}

static bool answer(Download *download, const ByteRange *range, GError **error)
{
    const Request *request = download->visit->request;
    Response *response = download->visit->response;
    const char *needed = request_header(request, "If-Match"),
               *held = request_header(request, "If-None-Match");
    const char *begun = request_header(request, "If-Range");
    response_add_header(response, "ETag", dump_tag(download->dump));
    response_add_header(response, "Cache-Control", "no-cache");
    if (needed && !names_dump(needed, download->dump))
        return response_refuse(response, STATUS_PRECONDITION_FAILED, error,
                               "that dump is no longer kept; start the download again");
    if (held && names_dump(held, download->dump)) {
        response_set_status(response, STATUS_NOT_MODIFIED);
        return true;
    }
    return range && (!begun || g_str_equal(begun, dump_tag(download->dump)))
               ? send_range(download, *range, error)
               : send_whole(download, error);
}

/* curl and wget resume without naming what they began, which is most likely the latest that was served. */
static Dump *choose_dump(Visit *visit, const DumpKind *kind, bool resumes, GError **error)
{
    const char *tags = request_header(visit->request, "If-Match");
    if (!tags && resumes)
        tags = request_header(visit->request, "If-Range");
    Dump *kept = tags || resumes ? dumps_find(visit->site->dumps, kind, tags) : NULL;
    return kept ? kept : dumps_current(visit->site->dumps, kind, error);
}

bool handle_dump(Visit *visit, GError **error)
{
    const DumpKind *kind = dump_kinds;
    while (kind < dump_kinds + DUMP_KIND_COUNT && !g_str_equal(kind->file, visit->request->path + 1))
        kind++;
    if (kind == dump_kinds + DUMP_KIND_COUNT)
        return fail(error, ERROR_NOT_FOUND, "there is no such dump; the home page lists them");
    /* While it was open, a crawl could reuse none of the store's pages. */
    g_clear_pointer(&visit->txn, txn_free);
    ByteRange range = {0};
    bool has_range =
        visit->request->method == METHOD_GET && read_range(request_header(visit->request, "Range"), &range);
    g_autoptr(Dump) dump = choose_dump(visit, kind, has_range && range.first != 0, error);
    return dump && answer(&(Download){visit, kind, .dump = dump}, has_range ? &range : NULL, error);
}
