libgptkb_a_SOURCES += src/rdf/term.h
libgptkb_a_SOURCES += src/rdf/iri.h
libgptkb_a_SOURCES += src/rdf/prefixes.h
libgptkb_a_SOURCES += src/rdf/escape.h
libgptkb_a_SOURCES += src/rdf/syntax.h
libgptkb_a_SOURCES += src/rdf/reader.h
libgptkb_a_SOURCES += src/rdf/writer.h
libgptkb_a_SOURCES += src/rdf/value.h
