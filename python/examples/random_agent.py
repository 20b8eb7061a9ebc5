"""Chooses among the available tactics at random: random_agent.py FILE..."""

import sys

from pythia_gym import PythiaEnv

EPISODES = 10


def main(files: list[str]) -> None:
    with PythiaEnv(files, render_mode="ansi") as env:
        env.action_space.seed(0)
        for episode in range(EPISODES):
            _, info = env.reset(seed=episode)
            is_over = False
            while not is_over:
                action = env.action_space.sample(mask=info["action_mask"])
                _, _, terminated, truncated, info = env.step(action)
                is_over = terminated or truncated
            print(env.render(), end="\n\n")


if __name__ == "__main__":
    main(sys.argv[1:])
