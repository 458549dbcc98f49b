libgptkb_a_SOURCES += src/rdf/term.h
