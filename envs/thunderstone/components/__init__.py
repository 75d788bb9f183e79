"""Thunderstone's components: the file's schema, and the kit that it is packed into."""
