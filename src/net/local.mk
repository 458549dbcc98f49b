libgptkb_a_SOURCES += src/net/http.h
