"""Errors, files, schemas and loading a user's code. Nothing here knows about games."""

from .atomic import PARTIAL_SUFFIX, Stage, replacing, replacing_together, write_export, write_file
from .changes import at_path, deep_merge, entry_names, is_list_of_tables
from .errors import (
    InputError,
    RuleFault,
    UnknownName,
    WrongType,
    as_list,
    canonical,
    choose_name,
    is_out_of_memory,
    missing_extra,
    require_extra,
    unknown,
    whole_number,
)
from .files import check_file, check_format, read_json, read_toml, user_path
from .garbage import collect_garbage_rarely
from .lazy import lazy_names
from .pickles import EARLIER_MAKERS, ROOT, UPGRADES, Picklable, Upgradable, pickled_as, unpickle
from .schema import PlainKeys, Schema, choices_of, key_name, one_of, parse_model, with_plain_keys
from .user_code import (
    Reference,
    absolute_reference,
    blamed_on,
    check_python_file,
    describe_error,
    is_reference,
    is_users_file,
    load_reference,
    place_in_loaded_file,
    place_of,
    reference_file,
    source_files,
)
