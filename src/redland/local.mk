libgptkb_a_SOURCES += src/redland/model.h
libgptkb_a_SOURCES += src/redland/node.h
