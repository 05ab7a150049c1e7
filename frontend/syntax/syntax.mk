# The files of frontend/syntax.
