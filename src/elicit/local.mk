libgptkb_a_SOURCES += src/elicit/crawl/handover.h
libgptkb_a_SOURCES += src/elicit/crawl/status.h
