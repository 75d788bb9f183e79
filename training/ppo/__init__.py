"""PPO with action masks. Its modules import torch, so this package exports nothing."""
