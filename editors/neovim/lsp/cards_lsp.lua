-- The server also gets the game's upgrade test, so that a scaffold edits its unsaved text.
local names = { ['cards.json'] = true, ['CardUpgradeStandardTest.java'] = true }

---@type vim.lsp.Config
return {
  cmd = { 'cards-lsp', '--stdio' },
  filetypes = { 'json', 'jsonc', 'java' },
  -- Not calling back keeps the server away from every other file of these types.
  root_dir = function(buffer, on_dir)
    local path = vim.api.nvim_buf_get_name(buffer)
    if names[vim.fs.basename(path)] then
      on_dir(vim.fs.root(buffer, { 'assets', '.git' }) or vim.fs.dirname(path))
    end
  end,
  -- One server keeps any number of checkouts apart.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
}
