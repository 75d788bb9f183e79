from torch import nn


class Net(nn.Module):
    def __init__(self, observation_size, action_count):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(observation_size, 16), nn.Tanh(), nn.Dropout(0.1))
        self.policy, self.value = nn.Linear(16, action_count), nn.Linear(16, 1)

    def forward(self, observations):
        features = self.body(observations)
        return self.policy(features), self.value(features)
