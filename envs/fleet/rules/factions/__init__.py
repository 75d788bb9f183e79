"""Each faction's own machinery. A sub-faction has its parent's as well."""
