libgptkb_a_SOURCES += src/llm/answer_text.h
libgptkb_a_SOURCES += src/llm/asker.h
libgptkb_a_SOURCES += src/llm/ledger.h
libgptkb_a_SOURCES += src/llm/prompt.h
libgptkb_a_SOURCES += src/llm/question.h
libgptkb_a_SOURCES += src/llm/recording.h
libgptkb_a_SOURCES += src/llm/sql.h
