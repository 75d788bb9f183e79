"""Turning the records, results and tournaments of earlier releases into today's."""
