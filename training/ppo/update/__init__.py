"""Learning from a rollout: the loss, its gradient and the optimizer step."""
