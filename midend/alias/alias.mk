# The files of midend/alias.
