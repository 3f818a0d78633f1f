-- Neovim 0.11 or later. Copy this file to ~/.config/nvim/lsp/, and add vim.lsp.enable('knowlint') to init.lua.

local notes = { markdown = true, json = true, jsonl = true }

return {
  cmd = { 'knowlint', 'lsp' },
  -- Notes are served anywhere. Other files only where there are ids for their comments to name.
  root_dir = function(buffer, on_dir)
    local memory = vim.fs.root(buffer, { '.omc', '.memory', '.knowlint.toml' })
    if memory or notes[vim.bo[buffer].filetype] then
      on_dir(vim.fs.root(buffer, '.git') or memory)
    end
  end,
  on_attach = function(client, buffer)
    if notes[vim.bo[buffer].filetype] then
      vim.lsp.completion.enable(true, client.id, buffer)
    end
  end,
}
