#!/usr/bin/env bash
# Installs the last commit from a wheel and from a git URL, and trains with each, outside the checkout,
# in a folder that has an envs/ and an agents/ of its own. Arguments go to `clockwork train cabal`.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone --quiet "$checkout" "$scratch/source"
"$checkout/.venv/bin/python" -m build --outdir "$scratch/dist" "$scratch/source" >/dev/null
python3 -m venv "$scratch/venv"
mkdir -p "$scratch"/project/{envs,agents}
for folder in envs agents; do
    echo 'raise ImportError("the user'"'"'s own package")' >"$scratch/project/$folder/__init__.py"
done
cd "$scratch/project"
export PYTHONPATH=$PWD

for source in "$scratch"/dist/*.whl "git+file://$checkout"; do
    "$scratch/venv/bin/pip" install --quiet --constraint "$checkout/constraints.txt" "$source"
    "$scratch/venv/bin/clockwork" train cabal "$@"
    "$scratch/venv/bin/clockwork" evaluate cabal pretrained
    "$scratch/venv/bin/pip" uninstall --quiet --yes clockwork-rl
done
