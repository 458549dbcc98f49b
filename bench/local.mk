EXTRA_PROGRAMS += bench/rdf-speed
bench_rdf_speed_SOURCES = bench/rdf_speed.c
EXTRA_PROGRAMS += bench/genkb
bench_genkb_SOURCES = bench/genkb.c
bench_genkb_LDADD = -lm
CLEANFILES += bench/genkb
EXTRA_DIST += bench/compare bench/comparison bench/more-queries bench/queries
