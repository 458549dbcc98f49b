libgptkb_a_SOURCES += src/net/http.c
libgptkb_a_SOURCES += src/net/http.h
libgptkb_a_SOURCES += src/net/http_pool.c
libgptkb_a_SOURCES += src/net/http_pool.h
libgptkb_a_SOURCES += src/net/transfer.c
libgptkb_a_SOURCES += src/net/transfer.h
