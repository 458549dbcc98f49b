#include "base/output_file.h"

#include "base/compress.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

struct OutputFile {
    char *path;
    char *draft_path; /* beside the path, until it is renamed; NULL when writing directly */
    int descriptor;
    Output *raw;
    Compressor *compressor;
};

static int open_draft(OutputFile *file, const struct stat *replaced)
{
    file->draft_path = g_strconcat(file->path, ".part-XXXXXX", NULL);
    int mode = replaced ? (int)(replaced->st_mode & ACCESSPERMS) : DEFFILEMODE;
    return g_mkstemp_full(file->draft_path, O_WRONLY | O_CLOEXEC, mode);
}

static int open_descriptor(OutputFile *file, const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return dup(STDOUT_FILENO);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    /* A link stays a link: it is its target that is replaced. */
    file->path = exists ? realpath(path, NULL) : strdup(path);
    return file->path ? open_draft(file, exists ? &status : NULL) : -1;
}

OutputFile *output_file_open(const char *path, GError **error)
{
    if (!path)
        path = "-";
    g_autoptr(OutputFile) file = g_new0(OutputFile, 1);
    file->descriptor = open_descriptor(file, path);
    if (file->descriptor < 0) {
        error_set_errno(error, "cannot write %s", path);
        return NULL;
    }
    file->raw = output_new_descriptor(file->descriptor);
    Compression compression = compression_of_path(path);
    if (compression != COMPRESSION_NONE)
        file->compressor = compressor_new(compression, file->raw);
    return g_steal_pointer(&file);
}

void output_file_free(OutputFile *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0) {
        close(file->descriptor);
        if (file->draft_path)
            unlink(file->draft_path);
    }
    compressor_free(file->compressor);
    output_free(file->raw);
    g_free(file->draft_path);
    free(file->path);
    g_free(file);
}

Output *output_file_stream(OutputFile *file)
{
    return file->compressor ? compressor_output(file->compressor) : file->raw;
}

bool output_file_commit(OutputFile *file, GError **error)
{
    if (file->compressor ? !compressor_finish(file->compressor, error) : !output_flush(file->raw, error))
        return false;
    if (file->draft_path && (fsync(file->descriptor) != 0 || rename(file->draft_path, file->path) != 0))
        return fail_errno(error, "cannot write %s", file->path);
    g_clear_pointer(&file->draft_path, g_free);
    return true;
}
