# Once a release is published, its wheels can be fetched. This tags pre-commit hooks that install them.
name: Hooks

on:
  release:
    types: [published]

permissions:
  contents: write

jobs:
  tag:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download "$GITHUB_REF_NAME" --pattern '*.whl' --dir dist
          downloads=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME
          tools/packaging/hooks.sh "hooks-$GITHUB_REF_NAME" "$downloads" dist/*.whl
          git push origin "refs/tags/hooks-$GITHUB_REF_NAME"
