"""Speed and memory, measured through the public interface, alone or beside other libraries."""

from .suite import bench

__all__ = ["bench"]
