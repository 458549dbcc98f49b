/* Dumps for download. Each is written to a nameless file at the disk's speed, and read from there at the
 * client's. So a slow client holds no snapshot, and a download can resume after the store has changed. */
#pragma once

#include "base/output.h"
#include "store/store.h"

typedef struct {
    const char *file; /* its endings say the syntax and the packing */
    const char *description;
} DumpKind;

enum { DUMP_KIND_COUNT = 5 };
extern const DumpKind dump_kinds[DUMP_KIND_COUNT];

typedef struct Dumps Dumps;
typedef struct Dump Dump;

/* The files go into `folder`; or, if that is read-only, into the temporary folder. */
Dumps *dumps_new(Store *store, const char *folder);
void dumps_free(Dumps *dumps);

/* A dump of the store as it is, which may still be being written. While too many older ones are being
 * downloaded, it is the latest of those instead. */
Dump *dumps_current(Dumps *dumps, const DumpKind *kind, GError **error);

/* The latest kept dump whose tag is among `tags`, or the latest of all if that is NULL. NULL if none. */
Dump *dumps_find(Dumps *dumps, const DumpKind *kind, const char *tags);

void dump_release(Dump *dump);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dump, dump_release)

/* A strong entity tag, with its quotes. */
const char *dump_tag(const Dump *dump);

typedef struct {
    uint64_t bytes;
    bool is_whole;
} DumpState;

/* Waits until it has more than `bytes` bytes or is whole, but no longer than a moment. */
bool dump_wait(Dump *dump, uint64_t bytes, DumpState *state, GError **error);

/* Writes bytes that it has. */
bool dump_copy(Dump *dump, uint64_t start, uint64_t end, Output *output, GError **error);
