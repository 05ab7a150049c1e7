# The files of lang/mir.
