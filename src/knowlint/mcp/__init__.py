"""The MCP server. It needs the extra `mcp`, and only `knowlint mcp` loads it."""
