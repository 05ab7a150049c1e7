# The files of frontend.
