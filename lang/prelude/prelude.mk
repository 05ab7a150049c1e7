# The files of lang/prelude.
