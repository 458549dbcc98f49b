check_PROGRAMS += tests/store/model tests/store/packing
tests_store_model_SOURCES = tests/store/model.c
tests_store_packing_SOURCES = tests/store/packing.c
check_PROGRAMS += tests/rdf/read-documents
tests_rdf_read_documents_SOURCES = tests/rdf/read_documents.c
check_PROGRAMS += tests/llm/converse
tests_llm_converse_SOURCES = tests/llm/converse.c src/cli/model_options.c
