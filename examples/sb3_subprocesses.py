"""Stock MaskablePPO on Cabal, with make_vec_env and SubprocVecEnv.

python examples/sb3_subprocesses.py [STEPS]
"""

import sys

from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

from clockwork_rl import agents, training

# The part before the colon makes each worker, a fresh process, import the package.
ENV_ID = "clockwork_rl.envs:clockwork_rl/Cabal-v0"


def main(steps: int = 100_000) -> None:
    env = make_vec_env(ENV_ID, n_envs=2, seed=0, vec_env_cls=SubprocVecEnv)
    model = MaskablePPO("MlpPolicy", env, n_steps=256, seed=0, device="cpu").learn(steps)
    env.close()
    path = agents.save_agent(model, "sb3-cabal.safetensors", "cabal")
    [result] = training.evaluate("cabal", path, games=1000).results
    print(f"After {model.num_timesteps:,} steps it finds {result.figures['parts_found']:.2f} parts a game.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
