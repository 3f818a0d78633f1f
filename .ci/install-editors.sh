# The editors that the plugins are tested in, a browser to drive code-server, and what builds the VS Code extension.
[ -x "$TOOLS/nvim/bin/nvim" ] || micromamba create --yes --quiet --prefix "$TOOLS/nvim" -c conda-forge nvim=0.12
[ -x "$TOOLS/code-server/bin/code-server" ] || micromamba create --yes --quiet --prefix "$TOOLS/code-server" -c conda-forge code-server=4.114
# Last on PATH, so that the programs that come with them replace nothing.
export PATH="$PATH:$TOOLS/nvim/bin:$TOOLS/code-server/bin"

if ! command -v chromium >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update --quiet
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends chromium
fi

(cd lsp/vscode && npm install --silent --ignore-scripts --no-audit --no-fund)
