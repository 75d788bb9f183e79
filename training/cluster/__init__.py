"""Running work on a Ray cluster, with no shared disk."""
