libgptkb_a_SOURCES += src/sparql/algebra.h
libgptkb_a_SOURCES += src/sparql/evaluator.h
libgptkb_a_SOURCES += src/sparql/execute.h
