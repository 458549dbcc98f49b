libgptkb_a_SOURCES += src/kb/dump.h
