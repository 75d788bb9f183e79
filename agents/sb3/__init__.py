"""Between agents and Stable-Baselines3's models. Importing this package imports that library."""

from .convert import export_model
from .players import agent_of_model, read_zip
from .policy import NetworkPolicy, trunk_arguments
