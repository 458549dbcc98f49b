/* Packs a stream with gzip or zstd. */
#pragma once

#include "base/output.h"

typedef enum { COMPRESSION_NONE, COMPRESSION_GZIP, COMPRESSION_ZSTD } Compression;

/* What the path's ending, .gz or .zst in any letter case, asks for. */
Compression compression_of_path(const char *path);

/* The extension before any such ending, in lower case: "ttl" for "kb.TTL.gz", and "" if there is none. */
char *path_content_extension(const char *path);

typedef struct Compressor Compressor;

/* It borrows `destination`. COMPRESSION_NONE passes the bytes on as they are. */
Compressor *compressor_new(Compression compression, Output *destination);
void compressor_free(Compressor *compressor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compressor, compressor_free)

/* Where to write the plain bytes. */
Output *compressor_output(Compressor *compressor);

/* Ends the archive and flushes `destination`. Without it, a reader sees that the archive was cut short. */
bool compressor_finish(Compressor *compressor, GError **error);
