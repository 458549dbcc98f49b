/* Takes back a KB that was made for a job which then failed. */
#pragma once

#include <glib.h>

typedef struct NewFolder NewFolder;

/* Call it before the KB is made: it notes what is at `path` already. */
NewFolder *new_folder_note(const char *path);
void new_folder_free(NewFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NewFolder, new_folder_free)

/* Removes the files that have appeared since, and the folder if that has; but nothing if another
 * process has the KB open. Call it within a write transaction on a store that has had no commit, so
 * that nobody's data can be lost. The store must not be used again, other than to close it. */
void new_folder_remove(const NewFolder *folder);
