"""Which child, or which cluster, is in which arm."""
