#!/usr/bin/env bash
# Builds the wheel, installs it in a fresh environment outside the checkout, and tests it there.
# usage: check.sh [WHEEL]   With a wheel, nothing is built. Needs tools/requirements.txt on the PATH.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PYTHONDONTWRITEBYTECODE=1

(
  cd "$root"
  shellcheck python/check.sh
  cargo fmt --check --package mojiscope-python
  cargo clippy --locked --package mojiscope-python -- -D warnings
)

python3 -m venv "$scratch/env"
python=$scratch/env/bin/python
if [ $# = 0 ]; then
  "$python" -m pip wheel --quiet --wheel-dir "$scratch" "$root"
else
  cp "$1" "$scratch"
fi
cd "$scratch"
[ "$(cat mojiscope-*-abi3-*.whl | wc -c)" -lt 10000000 ]
"$python" -m pip install --quiet --no-index mojiscope-*-abi3-*.whl
"$python" -m pip install --quiet --no-compile --requirement "$root/python/requirements.txt"

ruff check --no-cache "$root/python"
ruff format --no-cache --check "$root/python"
mypy --strict --python-executable "$python" \
  "$root"/python/{mojiscope,tests,benches}
"$python" -m pytest --quiet -p no:cacheprovider "$root/python/tests"

# The acceptance check, where it lies beside the project.
if [ -d "$root/../shared/check" ]; then
  "$python" "$root/../shared/check/python_api.py" "$scratch/env/bin/mojiscope"
fi
