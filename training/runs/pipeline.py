"""Collecting the next rollout while the last one is learned from.

With two workers on an AMD EPYC with bfloat16, that trains the default Cabal recipe 27% faster than if they share both
(`python benchmarks/special_paths.py pairs`).
"""

from collections.abc import Mapping

import torch

from ...envs.core.runtime import Agent
from ...evaluation.parallel import WorkerGroup
from ..ppo.update.averaging import summed
from ..ppo.update.epochs import adapt_standardiser
from ..recipes.machine import overlaps
from ..recipes.recipe import Recipe
from .learner import Learner


class PipelinedLearner(Learner):
    """The first half of the group learn. Each has a partner in the second half, who plays its share of the slots.

    A rollout is then played by weights that are one update behind. No rollout is collected during the update
    before a checkpoint, so a checkpoint need not store one.
    """

    def __init__(self, recipe: Recipe, agents: Mapping[str, Agent] | None, group: WorkerGroup) -> None:
        super().__init__(recipe, agents, group)
        self._pairs, own = group.size // 2, self.model.rollout_buffer
        self.model.pair_up()
        self._checkpoints, self._next_row = set(recipe.checkpoint_updates), None
        room = max(group.all_gather(own.nbytes))
        memory = group.shared_bytes(self._pairs * 2 * room).reshape(self._pairs, 2, room)
        self._buffers = [own.placed_in(area) for area in memory[group.rank % self._pairs]]
        self._tensors = [tensor for tensor in self.network.state_dict().values() if tensor.is_floating_point()]
        statistics = {tensor.data_ptr() for tensor in self.network.trunk.standardiser.buffers()}
        shares = (self.plays / self._pairs if one.data_ptr() in statistics else group.leads for one in self._tensors)
        sizes = torch.tensor([tensor.numel() for tensor in self._tensors])
        self._weighting = torch.tensor(list(shares), dtype=torch.float32).repeat_interleave(sizes)

    def _shares(self) -> tuple[WorkerGroup, WorkerGroup]:
        pairs = self.group.size // 2
        self.plays = self.group.rank >= pairs
        return WorkerGroup(self.group.rank % pairs, pairs), WorkerGroup(0, 1) if self.plays else self.group.first(pairs)

    def update(self) -> dict[str, float]:
        number = self.updates_done + 1
        if self._next_row is None:
            self._work(collect=number)
        row = self._next_row or {}
        self._work(learn=number, collect=None if number in self._checkpoints else number + 1)
        return self._finish_update(row)

    def _work(self, learn: int | None = None, collect: int | None = None) -> None:
        """Learn from one rollout and collect another, given by their numbers, and then hand over."""
        if number := collect if self.plays else learn:
            self.model.rollout_buffer = self._buffers[number % 2]
            with self._iteration(number):
                if self.plays:
                    self._collect()
                    adapt_standardiser(self.model)
                else:
                    self.model.standardiser_rate = 0
                    self.model.train()
        self._hand_over()
        self._next_row = self._take_results() if collect else None

    @torch.no_grad()
    def _hand_over(self) -> None:
        """Give everyone the leader's weights, and the mean of the observation statistics of those who play."""
        totals = summed(self._tensors, self.group, self._weighting)
        for tensor, total in zip(self._tensors, totals, strict=True):
            tensor.copy_(total)


def learner_for(recipe: Recipe, agents: Mapping[str, Agent] | None, group: WorkerGroup) -> Learner:
    return (PipelinedLearner if overlaps(recipe, group.size) else Learner)(recipe, agents, group)
