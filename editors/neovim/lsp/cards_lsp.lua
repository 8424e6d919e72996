-- The server also gets the files that its fixes edit, so that it sees their unsaved text.
local beside_the_cards = {
  ['cards-lsp.json'] = true,
  ['cardAcquisitionPool.json'] = true,
  ['chanceEncounters.json'] = true,
  ['shopItems.json'] = true,
}

---@param path string
---@return boolean
local function is_in_a_checkout(path)
  return vim.iter(vim.fs.parents(path)):any(function(folder)
    return vim.uv.fs_stat(vim.fs.joinpath(folder, 'assets/configs/cards.json')) ~= nil
  end)
end

---@param path string
---@return boolean
local function is_wanted(path)
  local name = vim.fs.basename(path)
  if vim.endswith(name, '.java') then
    return name == 'CardUpgradeStandardTest.java' or is_in_a_checkout(path)
  end
  return name == 'cards.json' or beside_the_cards[name] == true
end

---@type vim.lsp.Config
return {
  cmd = { 'cards-lsp', '--stdio' },
  filetypes = { 'json', 'jsonc', 'java' },
  -- A second fix must not wait for the changes of the first.
  flags = { debounce_text_changes = 0 },
  -- Not calling back keeps the server away from every other file of these types.
  root_dir = function(buffer, on_dir)
    local path = vim.api.nvim_buf_get_name(buffer)
    if is_wanted(path) then
      on_dir(vim.fs.root(buffer, { 'assets', '.git' }) or vim.fs.dirname(path))
    end
  end,
  -- One server keeps any number of checkouts apart.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
}
