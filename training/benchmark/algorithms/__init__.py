"""The algorithms that `compare` trains: the built-in ones, and a user's class or function. They import torch."""
