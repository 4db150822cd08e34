"""Processes and Dask clusters, for all who need work done outside their own process."""
