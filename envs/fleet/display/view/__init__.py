"""A Fleet battle as JSON-ready data, from one seat."""
