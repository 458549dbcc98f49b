libgptkb_a_SOURCES += src/sparql/algebra.h
libgptkb_a_SOURCES += src/sparql/evaluator.h
libgptkb_a_SOURCES += src/sparql/execute.h
libgptkb_a_SOURCES += src/sparql/operations.h
libgptkb_a_SOURCES += src/sparql/parse.h
libgptkb_a_SOURCES += src/sparql/service.h
libgptkb_a_SOURCES += src/sparql/update.h
libgptkb_a_SOURCES += src/sparql/functions/functions.h
