"""The recipes behind every published run."""
