#include "base/input.h"

#include <stdio.h>
#include <sys/stat.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

enum { CHUNK_BYTES = 128 * 1024, GZIP_WINDOW = 16 + MAX_WBITS, ZSTD_LONGEST_WINDOW_LOG = 31 };

/* The part of the caller's buffer that is still to fill. */
typedef struct {
    char *data;
    size_t length;
} Room;

/* Moves what it can from input->pending into `room`. Gives NULL, or what is wrong with the archive. */
typedef const char *(*Unpack)(Input *input, Room *room);

struct Input {
    char *name;
    FILE *file; /* NULL for memory */
    char *chunk;
    Text pending; /* read from the file, and not yet unpacked */
    size_t total_bytes, read_bytes;
    Unpack unpack;
    bool is_mid_archive;
    z_stream gzip;
    ZSTD_DCtx *zstd;
};

static void advance(Input *input, size_t taken, Room *room, size_t given)
{
    input->pending = text_from(input->pending, taken);
    *room = (Room){room->data + given, room->length - given};
}

static const char *unpack_plain(Input *input, Room *room)
{
    size_t size = MIN(input->pending.length, room->length);
    memcpy(room->data, input->pending.data, size);
    advance(input, size, room, size);
    return NULL;
}

static const char *unpack_gzip(Input *input, Room *room)
{
    z_stream *gzip = &input->gzip;
    if (!input->is_mid_archive) /* one archive may follow another */
        inflateReset(gzip);
    uInt size = (uInt)MIN(room->length, CHUNK_BYTES);
    gzip->next_in = (const Bytef *)input->pending.data;
    gzip->avail_in = (uInt)input->pending.length;
    gzip->next_out = (Bytef *)room->data;
    gzip->avail_out = size;
    int status = inflate(gzip, Z_NO_FLUSH);
    advance(input, input->pending.length - gzip->avail_in, room, size - gzip->avail_out);
    input->is_mid_archive = status != Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
        return NULL;
    return gzip->msg ? gzip->msg : zError(status);
}

static const char *unpack_zstd(Input *input, Room *room)
{
    ZSTD_inBuffer from = {input->pending.data, input->pending.length, 0};
    ZSTD_outBuffer to = {room->data, room->length, 0};
    size_t status = ZSTD_decompressStream(input->zstd, &to, &from);
    advance(input, from.pos, room, to.pos);
    input->is_mid_archive = status != 0;
    return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

/* Leaves nothing pending only at the end of the file. */
static bool read_chunk(Input *input, GError **error)
{
    if (input->pending.length || !input->file)
        return true;
    input->pending = (Text){input->chunk, fread(input->chunk, 1, CHUNK_BYTES, input->file)};
    input->read_bytes += input->pending.length;
    return !ferror(input->file) || fail_errno(error, "cannot read %s", input->name);
}

/* By the first bytes, since standard input has no extension. */
static bool choose_unpacker(Input *input, GError **error)
{
    bool is_ready = true;
    if (text_has_prefix(input->pending, TEXT("\x1F\x8B"))) {
        input->unpack = unpack_gzip;
        is_ready = inflateInit2(&input->gzip, GZIP_WINDOW) == Z_OK;
    } else if (text_has_prefix(input->pending, TEXT("\x28\xB5\x2F\xFD")) ||
               text_has_prefix(input->pending, TEXT("\x50\x2A\x4D\x18"))) { /* as pzstd starts */
        input->unpack = unpack_zstd;
        input->zstd = ZSTD_createDCtx();
        is_ready = input->zstd && !ZSTD_isError(ZSTD_DCtx_setParameter(input->zstd, ZSTD_d_windowLogMax,
                                                                       ZSTD_LONGEST_WINDOW_LOG));
    }
    return is_ready || fail(error, ERROR_MEMORY, "there is no memory to unpack %s", input->name);
}

Input *input_new_text(Text bytes, const char *name)
{
    Input *input = g_new(Input, 1);
    *input = (Input){.name = g_strdup(name), .pending = bytes, .unpack = unpack_plain};
    input->total_bytes = input->read_bytes = bytes.length;
    return input;
}

Input *input_open(const char *path, GError **error)
{
    bool is_standard = strcmp(path, "-") == 0;
    g_autoptr(Input) input = input_new_text(TEXT(""), is_standard ? "standard input" : path);
    input->file = is_standard ? stdin : fopen(path, "rbe");
    if (!input->file) {
        error_set_errno(error, "cannot open %s", path);
        return NULL;
    }
    struct stat status;
    if (fstat(fileno(input->file), &status) == 0 && S_ISREG(status.st_mode))
        input->total_bytes = (size_t)status.st_size;
    input->chunk = g_malloc(CHUNK_BYTES);
    return read_chunk(input, error) && choose_unpacker(input, error) ? g_steal_pointer(&input) : NULL;
}

void input_free(Input *input)
{
    if (!input)
        return;
    if (input->file && input->file != stdin)
        (void)fclose(input->file);
    if (input->unpack == unpack_gzip)
        inflateEnd(&input->gzip);
    ZSTD_freeDCtx(input->zstd);
    g_free(input->chunk);
    g_free(input->name);
    g_free(input);
}

bool input_read(Input *input, char *buffer, size_t size, size_t *count, GError **error)
{
    Room room = {buffer, size};
    while (room.length) {
        if (!read_chunk(input, error))
            return false;
        bool is_at_end = !input->pending.length;
        if (is_at_end && !input->is_mid_archive)
            break;
        size_t room_before = room.length;
        const char *damage = input->unpack(input, &room);
        if (damage)
            return fail(error, ERROR_SYNTAX, "%s: the archive is damaged (%s)", input->name, damage);
        if (is_at_end && input->is_mid_archive && room.length == room_before)
            return fail(error, ERROR_SYNTAX, "%s: the archive is cut short; copy or download it again",
                        input->name);
    }
    *count = size - room.length;
    return true;
}

const char *input_name(const Input *input)
{
    return input->name;
}

double input_fraction(const Input *input)
{
    return input->total_bytes
               ? (double)(input->read_bytes - input->pending.length) / (double)input->total_bytes
               : -1;
}
