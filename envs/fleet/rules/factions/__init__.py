"""Each faction's own rules. A sub-faction has its parent's as well."""
