"""Fleet's components: the file's schema, and the kit that it is packed into."""

from ...support import moved_names

__getattr__ = moved_names(__name__)
