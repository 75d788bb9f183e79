"""Pictures of a Fleet battle."""
