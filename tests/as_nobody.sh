#!/usr/bin/env bash
# Runs the test files that docs/security.md names as the user `nobody`, since the kernel treats root differently. Needs root.
set -euo pipefail
cd "$(dirname "$0")/.."
mapfile -t files < <(grep -oP '`\K\w+(?=`: ")' docs/security.md | sort -u | sed 's|.*|tests/e2e/&.test.js|')

# The checkout, and Node.js, may lie where that user cannot read them.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir "$copy/bin" "$copy/node_modules"
cp -r package.json schemas tests "$copy"
modules=$(node -p 'require.resolve("openai").replace(/\/openai\/[^/]*$/, "")')
# Only what tests/support/ loads: all of node_modules is slow to copy.
(cd "$modules" && cp -r --parents openai @modelcontextprotocol/sdk fast-deep-equal fast-uri "$copy/node_modules")
cp "${FOREGONE_BIN:-build/foregone}" "$copy/bin/foregone"
cp "$(node -p process.execPath)" "$copy/bin/node"
chmod -R a+rX "$copy"

cd "$copy"
setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups \
  env -u TMPDIR HOME=/nonexistent PATH="$copy/bin:$PATH" FOREGONE_BIN="$copy/bin/foregone" \
  node --test --test-reporter=spec "${files[@]}"
