"""The functions on Dask arrays."""
