libgptkb_a_SOURCES += src/redland/model.h
libgptkb_a_SOURCES += src/redland/node.h
libgptkb_a_SOURCES += src/redland/node.c
libgptkb_a_SOURCES += src/redland/session.c
libgptkb_a_SOURCES += src/redland/session.h
libgptkb_a_SOURCES += src/redland/streams.c
libgptkb_a_SOURCES += src/redland/streams.h
libgptkb_a_SOURCES += src/redland/storage.c
libgptkb_a_SOURCES += src/redland/storage.h
libgptkb_a_SOURCES += src/redland/model.c

# The storage module, linked like a program so that the build needs no libtool. It stays loaded after
# Redland is done with it, because GLib's threads and quarks point into it.
redlanddir = $(libdir)/redland
redland_PROGRAMS = librdf_storage_gptkb.so
librdf_storage_gptkb_so_SOURCES = src/redland/module.c
librdf_storage_gptkb_so_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-z,nodelete -Wl,--no-undefined
librdf_storage_gptkb_so_LDADD = libgptkb.a $(STORE_LIBS) -lm
