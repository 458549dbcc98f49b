EXTRA_PROGRAMS += bench/rdf-speed
bench_rdf_speed_SOURCES = bench/rdf_speed.c
