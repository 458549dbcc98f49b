libgptkb_a_SOURCES += src/server/server.h
