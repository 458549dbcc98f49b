gptkb_SOURCES += src/cli/command.c
gptkb_SOURCES += src/cli/command.h
gptkb_SOURCES += src/cli/commands.def
gptkb_SOURCES += src/cli/main.c
gptkb_SOURCES += src/cli/serving.h
gptkb_SOURCES += src/cli/suggest.c
gptkb_SOURCES += src/cli/suggest.h
gptkb_SOURCES += src/cli/serving.c
