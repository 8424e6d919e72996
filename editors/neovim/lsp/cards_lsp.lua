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

--- Copies the digits that are typed over an effect's number into its description.
---
--- `vim.lsp.linked_editing_range` copies whatever is left in the range after any edit. So `dd` would empty the
--- description's number, and a quick fix could lose the whole description.
---@param client vim.lsp.Client
---@param buffer integer
local function link_numbers(client, buffer)
  ---@type { row: integer, from: integer, to: integer, line: string }[]?
  local link
  local function line_at(row)
    return vim.api.nvim_buf_get_lines(buffer, row, row + 1, false)[1] or ''
  end
  local function place_of(range)
    local line = line_at(range.start.line)
    local from = vim.str_byteindex(line, client.offset_encoding, range.start.character, false)
    return { row = range.start.line, from = from, to = from + range['end'].character - range.start.character, line = line }
  end

  local function copy_digits()
    local number, text = unpack(link or {})
    link = nil
    if not number or (text.row ~= number.row and line_at(text.row) ~= text.line) then
      return
    end
    local before, after = number.line:sub(1, number.from), number.line:sub(number.to + 1)
    local digits = line_at(number.row):match('^' .. vim.pesc(before) .. '(%d*)' .. vim.pesc(after) .. '$')
    -- Joining makes the two edits one undo step. It fails just after an undo.
    if not digits or line_at(number.row) == number.line or not pcall(vim.cmd.undojoin) then
      return
    end
    local growth = #digits - (number.to - number.from)
    local first, second = unpack(text.from < number.from and { text, number } or { number, text })
    local shift = text.row == number.row and growth or 0
    local from = text.from + (text == second and shift or 0)
    vim.api.nvim_buf_set_text(buffer, text.row, from, text.row, from + text.to - text.from, { digits })
    -- The next digit may come before the server's answer does.
    second.from = second.from + shift
    first.to, second.to = first.from + #digits, second.from + #digits
    number.line, text.line = line_at(number.row), line_at(text.row)
    link = { number, text }
  end

  local tick = vim.b[buffer].changedtick
  vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI', 'CursorMoved', 'CursorMovedI' }, {
    buffer = buffer,
    group = vim.api.nvim_create_augroup('cards_lsp_' .. buffer, {}),
    callback = function()
      if vim.b[buffer].changedtick ~= tick then
        copy_digits()
      end
      tick = vim.b[buffer].changedtick
      local asked_at, params = tick, vim.lsp.util.make_position_params(0, client.offset_encoding)
      client:request('textDocument/linkedEditingRange', params, function(_, result)
        if vim.api.nvim_buf_is_loaded(buffer) and vim.b[buffer].changedtick == asked_at then
          link = result and vim.tbl_map(place_of, result.ranges)
        end
      end, buffer)
    end,
  })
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
      link_numbers(client, buffer)
    end
  end,
  -- One server keeps any number of checkouts apart.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
}
