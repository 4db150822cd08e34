"""Tournaments and batches of positions, on all the local cores or on a Dask cluster."""
