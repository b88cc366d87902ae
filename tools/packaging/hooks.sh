#!/usr/bin/env bash
# Tags a commit whose pre-commit hooks need no Rust. pre-commit always installs a hook's repository, so
# this commit has no source: only the hooks, and a package that depends on the wheel for its platform.
# usage: hooks.sh TAG URL-OF-THE-WHEELS'-FOLDER WHEEL...   Run it in the repository that gets the tag.
set -euo pipefail
tag=$1 folder=$2
shift 2

platform() {
  case $1 in
  *linux*_x86_64.whl) echo linux x86_64 ;;
  *linux*_aarch64.whl) echo linux aarch64 ;;
  *macosx*_x86_64.whl) echo darwin x86_64 ;;
  *macosx*_arm64.whl) echo darwin arm64 ;;
  *win_amd64.whl) echo win32 AMD64 ;;
  *) echo "unknown platform: $1" >&2 && return 1 ;;
  esac
}

project=$'[project]\nname = "mojiscope-hooks"\nversion = "0"\ndependencies = [\n'
for wheel in "$@"; do
  where=$(platform "$wheel")
  url=$folder/${wheel##*/}#sha256=$(shasum --algorithm 256 <"$wheel" | cut -d' ' -f1)
  project+="\"mojiscope @ $url ; sys_platform == '${where% *}' and platform_machine == '${where#* }'\","$'\n'
done

entry() { printf '100644 blob %s\t%s\n' "$(git hash-object -w --stdin)" "$1"; }
tree=$({
  entry .pre-commit-hooks.yaml <"$(dirname "$0")/../../.pre-commit-hooks.yaml"
  entry pyproject.toml <<<"$project]"
} | git mktree)
author=(-c "user.name=The Mojiscope authors" -c user.email=)
commit=$(git "${author[@]}" commit-tree -m "Install the hooks from wheels" "$tree")
git tag "$tag" "$commit"
