#!/usr/bin/env bash
# Runs the commands under "From a git URL" in docs/install.md, as they stand, on a clone of this repository's
# last commit; then runs the installed demo elsewhere. It is a full build, so no other test run includes it.
set -euo pipefail
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
commands=$(sed -n '/^## From a git URL/,$p' "$root/docs/install.md" | awk '/^```/ { if (++fences == 2) exit; next } fences')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir user
export HOME=$scratch/user
unset FOREGONE_HOME

URL=file://$root bash -euxo pipefail -c "$commands"
rm -rf foregone
cd user
.local/bin/foregone demo
echo "A build from file://$root runs the demo outside its checkout."
