# The loops of the encoder say with OpenMP pragmas which sums may be reordered; no threads come of it.
AM_CFLAGS += -fopenmp-simd

libgptkb_a_SOURCES += src/embed/embedder.c
libgptkb_a_SOURCES += src/embed/embedder.h
libgptkb_a_SOURCES += src/embed/encoder.c
libgptkb_a_SOURCES += src/embed/encoder.h
libgptkb_a_SOURCES += src/embed/endpoint.c
libgptkb_a_SOURCES += src/embed/endpoint.h
libgptkb_a_SOURCES += src/embed/linear.c
libgptkb_a_SOURCES += src/embed/linear.h
libgptkb_a_SOURCES += src/embed/matrix.c
libgptkb_a_SOURCES += src/embed/matrix.h
libgptkb_a_SOURCES += src/embed/model_files.c
libgptkb_a_SOURCES += src/embed/model_files.h
libgptkb_a_SOURCES += src/embed/nearest.c
libgptkb_a_SOURCES += src/embed/nearest.h
libgptkb_a_SOURCES += src/embed/sketch.c
libgptkb_a_SOURCES += src/embed/sketch.h
libgptkb_a_SOURCES += src/embed/vectors.c
libgptkb_a_SOURCES += src/embed/vectors.h
libgptkb_a_SOURCES += src/embed/wordpiece.c
libgptkb_a_SOURCES += src/embed/wordpiece.h
