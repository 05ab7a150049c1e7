# The files of midend/passes.
