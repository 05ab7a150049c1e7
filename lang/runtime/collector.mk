# The files of lang/runtime.
