"""The lessons as files: find, copy, run and save them."""
