#include "kb/new_folder.h"

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

struct NewFolder {
    char *path;
    bool existed;
    GPtrArray *old_files;
};

/* The paths of the folder's files, other than `known` ones. */
static GPtrArray *list_files(const char *path, GPtrArray *known)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        if (!known || !g_ptr_array_find_with_equal_func(known, file, g_str_equal, NULL))
            g_ptr_array_add(files, g_steal_pointer(&file));
    }
    return files;
}

NewFolder *new_folder_note(const char *path)
{
    NewFolder *folder = g_new(NewFolder, 1);
    *folder = (NewFolder){g_strdup(path), g_file_test(path, G_FILE_TEST_EXISTS), list_files(path, NULL)};
    return folder;
}

void new_folder_free(NewFolder *folder)
{
    if (!folder)
        return;
    g_ptr_array_unref(folder->old_files);
    g_free(folder->path);
    g_free(folder);
}

static void close_descriptor(gpointer descriptor)
{
    close(GPOINTER_TO_INT(descriptor));
}

void new_folder_remove(const NewFolder *folder)
{
    g_autoptr(GPtrArray) files = list_files(folder->path, folder->old_files);
    g_autoptr(GPtrArray) locked = g_ptr_array_new_with_free_func(close_descriptor);
    /* LMDB and SQLite hold record locks on their files for as long as they have them open. */
    for (guint i = 0; i < files->len; i++) {
        int descriptor = open(files->pdata[i], O_RDWR | O_CLOEXEC);
        if (descriptor < 0)
            return;
        g_ptr_array_add(locked, GINT_TO_POINTER(descriptor));
        if (lockf(descriptor, F_TLOCK, 0) != 0)
            return;
    }
    for (guint i = 0; i < files->len; i++)
        unlink(files->pdata[i]);
    if (!folder->existed)
        rmdir(folder->path);
}
