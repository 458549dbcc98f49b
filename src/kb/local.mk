libgptkb_a_SOURCES += src/kb/dump.h
libgptkb_a_SOURCES += src/kb/merged.c
libgptkb_a_SOURCES += src/kb/merged.h
