libminirt_a_SOURCES += \
    lang/runtime/digits.c \
    lang/runtime/errors.c \
    lang/runtime/escape.c \
    lang/runtime/main.c \
    lang/runtime/maths.c \
    lang/runtime/printable.def \
    lang/runtime/runtime.h \
    lang/runtime/streams.c \
    lang/runtime/strings.c
