"""The compiled core: the exact likelihood and its optimiser. Importing a module loads numba."""
