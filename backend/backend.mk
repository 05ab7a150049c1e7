# The files of backend.
