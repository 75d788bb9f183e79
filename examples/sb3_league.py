"""Self-play with sb3-contrib's own MaskablePPO: it meets a script, and snapshots of itself.

python examples/sb3_league.py [STEPS]
"""

import sys

from sb3_contrib import MaskablePPO

from clockwork_rl import training

SNAPSHOTS = 10


def main(steps: int) -> None:
    league = training.League(["thrifty"], past_selves=5, latest_share=0.5)
    env = training.make_vec_env("air-pirates", 256, opponents=league, seed=1, shaping={"sections": 0.05})
    model = MaskablePPO(
        "MlpPolicy", env, n_steps=16, batch_size=1024, n_epochs=2, learning_rate=2e-3, gamma=1, seed=1, device="cpu"
    )
    for _ in range(SNAPSHOTS):
        model.learn(steps // SNAPSHOTS, reset_num_timesteps=False)
        print(model.num_timesteps, {name: round(score, 2) for name, score in league.take_scores().items()})
        league.add(model)
    print(training.evaluate("air-pirates", model, against="random", games=1000))


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if sys.argv[1:] else 1_000_000)
