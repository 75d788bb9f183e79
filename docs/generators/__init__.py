"""The parts of the manual that are made from the code, and kept in git. `make generate` rewrites them."""
