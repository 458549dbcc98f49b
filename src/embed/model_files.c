#include "embed/model_files.h"

#include "base/output_file.h"
#include "net/http.h"

#include <xxhash.h>

#define DEFAULT_HUB "https://huggingface.co"

typedef struct {
    const char *name;
    size_t size;
    const char *sha256; /* checked once, as it comes in */
    uint64_t xxh3;      /* checked at each use, where SHA-256 would take longer than a small job */
} PublishedFile;

static const PublishedFile published_files[] = {
    [MODEL_VOCABULARY] = {"vocab.txt", 231508,
                          "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
                          0xa857f65d9522027c},
    [MODEL_WEIGHTS] = {"model.safetensors", 90868376,
                       "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
                       0x34cb29e344fee166},
};

typedef struct {
    const PublishedFile *file;
    Output *output;
    GChecksum *checksum;
    size_t received;
    Progress *progress;
} Download;

static bool receive(void *context, Text bytes, GError **error)
{
    Download *download = context;
    g_checksum_update(download->checksum, (const guchar *)bytes.data, (gssize)bytes.length);
    output_text(download->output, bytes);
    download->received += bytes.length;
    progress_update(download->progress, (double)download->received / (double)download->file->size,
                    "fetching the embedding model: %zu of %zu MB", download->received / 1000000,
                    download->file->size / 1000000);
    return output_check(download->output, error);
}

static bool fetch(const PublishedFile *file, const char *path, Progress *progress, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_errno(error, "cannot create %s", folder);
    g_autoptr(OutputFile) output = output_file_open(path, error);
    if (!output)
        return false;

    const char *hub = g_getenv("HF_ENDPOINT");
    g_autofree char *url =
        g_build_path("/", hub && *hub ? hub : DEFAULT_HUB, MODEL_NAME, "resolve/main", file->name, NULL);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    Download download = {file, output_file_stream(output), checksum, .progress = progress};
    if (!http_fetch(&(HttpRequest){.url = url, .max_bytes = file->size},
                    &(HttpReceiver){.body = receive, .context = &download}, error))
        return false;
    if (!g_str_equal(g_checksum_get_string(checksum), file->sha256))
        return fail(error, ERROR_REMOTE, "the %s that came has the wrong checksum", file->name);
    return output_file_commit(output, error);
}

static GBytes *read_checked(const PublishedFile *file, const char *path, GError **error)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, false, error);
    if (!mapped)
        return NULL;
    if (XXH3_64bits(g_mapped_file_get_contents(mapped), g_mapped_file_get_length(mapped)) == file->xxh3)
        return g_mapped_file_get_bytes(mapped);
    (void)fail(error, ERROR_CORRUPT, "%s has the wrong checksum, so it is damaged or of another model", path);
    return NULL;
}

GBytes *model_file_read(const char *folder, ModelFile which, Progress *progress, GError **error)
{
    const PublishedFile *file = &published_files[which];
    g_autofree char *path =
        folder ? g_build_filename(folder, file->name, NULL)
               : g_build_filename(g_get_user_cache_dir(), "gptkb", "all-MiniLM-L6-v2", file->name, NULL);
    g_autoptr(GError) cause = NULL;
    GBytes *bytes = read_checked(file, path, &cause);
    if (!bytes && !folder) {
        g_clear_error(&cause);
        bytes = fetch(file, path, progress, &cause) ? read_checked(file, path, &cause) : NULL;
    }
    if (!bytes)
        (void)fail(error, ERROR_NOT_FOUND,
                   "cannot get the embedding model: %s\nPut model.safetensors and vocab.txt from " DEFAULT_HUB
                   "/" MODEL_NAME
                   " in a folder and give --embeddings FOLDER, or set HF_ENDPOINT to a mirror.",
                   cause->message);
    return bytes;
}
