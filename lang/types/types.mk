# The files of lang/types.
