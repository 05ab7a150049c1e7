bin_PROGRAMS = minic
minic_SOURCES = \
    driver/command_line.c driver/command_line.h \
    driver/files.c driver/files.h \
    driver/main.c \
    driver/phases.c driver/phases.h \
    driver/quit.c driver/quit.h
minic_LDADD = $(compiler_libs)
minic_LDFLAGS = -pthread
