check_PROGRAMS += tests/store/model tests/store/packing
tests_store_model_SOURCES = tests/store/model.c
tests_store_packing_SOURCES = tests/store/packing.c
