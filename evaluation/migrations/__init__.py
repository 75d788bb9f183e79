"""Turning the records, results and tournaments of earlier releases into today's."""

from .results import upgraded_result, with_gained_options
