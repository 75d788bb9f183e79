"""Errors, files, schemas and loading a user's code. Nothing here knows about games."""

from .errors import InputError, RuleFault, canonical, choose_name, unknown, whole_number
from .files import PARTIAL_SUFFIX, check_file, read_json, read_toml, replacing, user_path, write_file
from .lazy import lazy_names
from .moved import moved_names
from .pickles import Picklable, pickled_as, unpickle
from .schema import Schema, choices_of, key_name, one_of, with_plain_keys
from .user_code import (
    absolute_reference,
    blamed_on,
    came_from_loaded_file,
    describe_error,
    is_reference,
    is_users_file,
    load_reference,
    source_files,
)
