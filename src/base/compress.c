#include "base/compress.h"

#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

/* The fastest level: packing runs while a reader waits, and higher levels take several times as long. */
enum { GZIP_LEVEL = 1, GZIP_WINDOW = 16 + MAX_WBITS, GZIP_MEMORY_LEVEL = 8 };

/* The least room that a packing step is given. */
enum { STEP_BYTES = 4096 };

struct Compressor {
    Compression compression;
    Output *plain, *destination;
    z_stream gzip;
    ZSTD_CCtx *zstd;
};

static bool pack_nothing(Compressor *compressor, Text bytes, G_GNUC_UNUSED bool is_last)
{
    output_text(compressor->destination, bytes);
    return true;
}

static bool pack_gzip(Compressor *compressor, Text bytes, bool is_last)
{
    Output *destination = compressor->destination;
    z_stream *gzip = &compressor->gzip;
    gzip->next_in = (const Bytef *)bytes.data;
    gzip->avail_in = (uInt)bytes.length;
    int status = Z_OK;
    while (status == Z_OK && (gzip->avail_in || is_last)) {
        gzip->next_out = (Bytef *)output_reserve(destination, STEP_BYTES);
        gzip->avail_out = (uInt)(destination->end - destination->next);
        status = deflate(gzip, is_last ? Z_FINISH : Z_NO_FLUSH);
        destination->next = (char *)gzip->next_out;
    }
    return status == Z_OK || status == Z_STREAM_END;
}

static bool pack_zstd(Compressor *compressor, Text bytes, bool is_last)
{
    Output *destination = compressor->destination;
    ZSTD_inBuffer from = {bytes.data, bytes.length, 0};
    size_t left = 1;
    while (compressor->zstd && !ZSTD_isError(left) && (from.pos < from.size || (is_last && left))) {
        ZSTD_outBuffer to = {.dst = output_reserve(destination, STEP_BYTES)};
        to.size = (size_t)(destination->end - destination->next);
        left = ZSTD_compressStream2(compressor->zstd, &to, &from, is_last ? ZSTD_e_end : ZSTD_e_continue);
        destination->next += to.pos;
    }
    return compressor->zstd && !ZSTD_isError(left);
}

static const struct {
    const char *ending;
    /* False if the library could not be set up. */
    bool (*pack)(Compressor *compressor, Text bytes, bool is_last);
} packers[] = {
    [COMPRESSION_NONE] = {"", pack_nothing},
    [COMPRESSION_GZIP] = {".gz", pack_gzip},
    [COMPRESSION_ZSTD] = {".zst", pack_zstd},
};

Compression compression_of_path(const char *path)
{
    const char *ending = strrchr(path, '.');
    for (Compression compression = 0; ending && compression < G_N_ELEMENTS(packers); compression++)
        if (g_ascii_strcasecmp(ending, packers[compression].ending) == 0)
            return compression;
    return COMPRESSION_NONE;
}

char *path_content_extension(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    name[strlen(name) - strlen(packers[compression_of_path(name)].ending)] = '\0';
    const char *dot = strrchr(name, '.');
    return g_ascii_strdown(dot ? dot + 1 : "", -1);
}

static bool pack(Compressor *compressor, Text bytes, bool is_last, GError **error)
{
    if (!packers[compressor->compression].pack(compressor, bytes, is_last))
        return fail(error, ERROR_MEMORY, "there is no memory to compress the output");
    return output_check(compressor->destination, error);
}

static bool drain_to_archive(void *compressor, Text bytes, GError **error)
{
    return pack(compressor, bytes, false, error);
}

Compressor *compressor_new(Compression compression, Output *destination)
{
    Compressor *compressor = g_new(Compressor, 1);
    *compressor =
        (Compressor){compression, output_new(drain_to_archive, compressor), .destination = destination};
    if (compression == COMPRESSION_GZIP)
        deflateInit2(&compressor->gzip, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW, GZIP_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY);
    if (compression == COMPRESSION_ZSTD)
        compressor->zstd = ZSTD_createCCtx();
    if (compressor->zstd)
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_checksumFlag, 1);
    return compressor;
}

void compressor_free(Compressor *compressor)
{
    if (!compressor)
        return;
    if (compressor->compression == COMPRESSION_GZIP)
        deflateEnd(&compressor->gzip);
    ZSTD_freeCCtx(compressor->zstd);
    output_free(compressor->plain);
    g_free(compressor);
}

Output *compressor_output(Compressor *compressor)
{
    return compressor->plain;
}

bool compressor_finish(Compressor *compressor, GError **error)
{
    return output_flush(compressor->plain, error) && pack(compressor, TEXT(""), true, error) &&
           output_flush(compressor->destination, error);
}
