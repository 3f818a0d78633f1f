-- Uses the shipped configuration as a user would, and prints what appeared.
local function wait(what, condition)
  assert(vim.wait(120000, condition, 20), 'timed out waiting for ' .. what)
end

local function open(path)
  vim.cmd.edit(path)
  wait('the server', function()
    return #vim.lsp.get_clients({ bufnr = 0, name = 'knowlint' }) > 0
  end)
end

local function hover()
  local buffer = vim.api.nvim_get_current_buf()
  vim.cmd.normal('K')
  wait('a hover', function()
    return vim.b[buffer].lsp_floating_preview ~= nil
  end)
  local window = vim.b[buffer].lsp_floating_preview
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, '\n')
end

local seen = {}

local function look()
  open('CLAUDE.md')
  vim.fn.search('#L7')
  seen.anchor = hover()
  vim.lsp.buf.definition()
  wait('the jump', function()
    return vim.fn.expand('%:t') == 'checkout.py'
  end)
  seen.landed = vim.api.nvim_get_current_line()

  open('src/checkout.py')
  vim.fn.append('$', '# 🙂 ent_northwind의 요금')
  vim.fn.search('ent_')
  seen.entity = hover()

  open('.omc/notepads/shop/decisions.md')
  vim.fn.append('$', { '[x](gone.md)', '- [2026-04-12] 노스' })
  wait('a diagnostic', function()
    return #vim.diagnostic.get(0) > 0
  end)
  seen.diagnostic = vim.diagnostic.get(0)[1].code
end

-- Insert mode needs the main loop, so this part runs on events.
local function complete()
  vim.o.completeopt = 'menuone,noinsert'
  vim.api.nvim_create_autocmd('CompleteChanged', {
    once = true,
    callback = function()
      vim.api.nvim_input('<C-y><Esc>')
    end,
  })
  vim.api.nvim_create_autocmd('InsertLeave', {
    callback = function()
      seen.completed = vim.api.nvim_get_current_line()
      io.stdout:write(vim.json.encode(seen))
      vim.cmd('qall!')
    end,
  })
  vim.api.nvim_input('GA<C-x><C-o>')
end

vim.lsp.enable('knowlint')
vim.defer_fn(function()
  vim.cmd('cquit!')
end, 300000)
vim.schedule(function()
  local ok, problem = pcall(look)
  if not ok then
    io.stderr:write(problem)
    vim.cmd('cquit!')
  end
  complete()
end)
