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
  if name == 'player.json' then
    return is_in_a_checkout(path)
  end
  return name == 'cards.json' or beside_the_cards[name] == true
end

--- `:CardsUpdate`, `:CardsNew Name`, `:CardsDuplicate Name` and `:CardsTest`. Without a name, one is asked for.
---@param client vim.lsp.Client
---@param buffer integer
local function add_commands(client, buffer)
  local uri = vim.uri_from_bufnr(buffer)
  local function run(command, argument)
    client:exec_cmd({ title = command, command = 'cards-lsp.' .. command, arguments = { argument } }, { bufnr = buffer })
  end
  for name, command in pairs({ CardsUpdate = 'updateCards', CardsTest = 'runTests' }) do
    vim.api.nvim_buf_create_user_command(buffer, name, function()
      run(command, uri)
    end, {})
  end
  for name, command in pairs({ CardsNew = 'newCard', CardsDuplicate = 'duplicateCard' }) do
    vim.api.nvim_buf_create_user_command(buffer, name, function(call)
      local position = vim.lsp.util.make_position_params(0, client.offset_encoding).position
      local card = call.args ~= '' and call.args or vim.fn.input('Name of the new card: ')
      if card ~= '' then
        run(command, { uri = uri, name = card, position = position })
      end
    end, { nargs = '?' })
  end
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
  on_attach = function(client, buffer)
    if vim.fs.basename(vim.api.nvim_buf_get_name(buffer)) == 'cards.json' then
      add_commands(client, buffer)
    end
  end,
  -- One server keeps any number of checkouts apart.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
}
