unit_tests_SOURCES += tests/unit/main.c
unit_tests_LDADD = $(compiler_libs) $(CHECK_LIBS)
tests/unit/%.o: folder_cppflags = $(LLVM_CPPFLAGS) $(CHECK_CFLAGS)

# Each tests/unit/NAME_test.c among the sources defines NAME_suite.
CLEANFILES += tests/unit/suites.def
$(unit_tests_OBJECTS): | tests/unit/suites.def
tests/unit/suites.def: Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	printf 'SUITE(%s)\n' $(patsubst tests/unit/%_test.c,%,$(filter %_test.c,$(unit_tests_SOURCES))) >$@
