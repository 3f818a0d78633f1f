# Claude Code, to validate the plugin and to run it against a model on loopback.
[ -d "$TOOLS/claude" ] || npm install --silent --prefix "$TOOLS/claude" @anthropic-ai/claude-code@2.1.358
export CLAUDE_PROGRAM="$TOOLS/claude/node_modules/.bin/claude"
