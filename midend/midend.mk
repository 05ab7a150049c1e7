# The files of midend.
