# actionlint and shellcheck for the action and the hook script; an npm package that ships the SARIF schema.
[ -x "$TOOLS/linters/bin/actionlint" ] || micromamba create --yes --quiet --prefix "$TOOLS/linters" -c conda-forge actionlint shellcheck
[ -d "$TOOLS/sarif" ] || npm install --silent --ignore-scripts --prefix "$TOOLS/sarif" @microsoft/sarif-multitool-ts@5.7.0
export PATH="$PATH:$TOOLS/linters/bin"
export SARIF_SCHEMA="$TOOLS/sarif/node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json"
