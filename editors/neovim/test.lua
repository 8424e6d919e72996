-- From the project's root, with cards-lsp on PATH:
--   nvim --headless -n -i NONE -u NONE -l editors/neovim/test.lua

vim.opt.runtimepath:append(vim.fs.abspath('editors/neovim'))
vim.cmd('filetype on')
vim.lsp.enable('cards_lsp')

local root = vim.fn.tempname()
local example = vim.fn.readfile('examples/cards.json')

local function write(name, lines)
  local path = vim.fs.joinpath(root, name)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(lines, path)
  return path
end

local function open(name, lines)
  vim.cmd.edit(vim.fn.fnameescape(write(name, lines)))
  return vim.api.nvim_get_current_buf()
end

local function wait(what, condition)
  assert(vim.wait(30000, condition, 10), 'timed out waiting until ' .. what)
end

local function has(buffer, needle)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n'):find(needle, 1, true) ~= nil
end

local function has_diagnostic(code)
  return vim.iter(vim.diagnostic.get(0)):any(function(diagnostic)
    return diagnostic.code == code
  end)
end

local pool = write('assets/configs/cardAcquisitionPool.json', { '{ "eligibleCardIds": [', '  "gone"', '] }' })
local other = open('assets/configs/other.json', example)
local java = open('src/test/com/csse3200/game/cards/CardUpgradeStandardTest.java', {
  'class CardUpgradeStandardTest {',
  '  Set<String> PENDING_UPGRADES = Set.of("marsh_gas");',
  '}',
})
vim.api.nvim_buf_set_lines(java, 0, 0, false, { '// unsaved' })
local cards = open('assets/configs/cards.json', example)

wait('a diagnostic appears', function()
  return has_diagnostic('unknown-value')
end)
assert(#vim.lsp.get_clients({ bufnr = other }) == 0, 'the server attached to another JSON file')
local client = vim.lsp.get_clients({ bufnr = cards })[1]

vim.fn.search('BL\\zsOK')
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local item = client:request_sync('textDocument/completion', position, 30000, cards).result[1]
vim.lsp.util.apply_text_edits({ item.textEdit }, cards, client.offset_encoding)
assert(item.label == 'BLOCK' and not has(cards, 'BLOK'), 'the completion did not fix the effect type')
wait('the diagnostic goes', function()
  return not has_diagnostic('unknown-value')
end)

vim.fn.search('"Marsh Gas"')
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.isPreferred
  end,
})
wait('the scaffold is applied', function()
  return has(cards, 'Apply 4 Poison to all enemies for 2 turns.')
end)
assert(has(java, '// unsaved\nclass CardUpgradeStandardTest {\n  Set<String> PENDING_UPGRADES = Set.of();\n}'))

local function count(buffer, code, severity)
  return #vim.tbl_filter(function(diagnostic)
    return diagnostic.code == code
  end, vim.diagnostic.get(buffer, { severity = severity }))
end

--- Takes a fix on each card, one straight after the other, and waits until its warning or error goes.
local function fix_each(ids, action_id, title, code)
  for _, id in ipairs(ids) do
    local before = count(cards, code, { min = vim.diagnostic.severity.WARN })
    vim.fn.search('"id": "\\zs' .. id)
    vim.lsp.buf.code_action({
      apply = true,
      filter = function(action)
        return action.data.id == action_id and action.title:find(title, 1, true) ~= nil
      end,
    })
    wait(title .. ' is applied to ' .. id, function()
      return count(cards, code, { min = vim.diagnostic.severity.WARN }) == before - 1
    end)
  end
end

wait('the pool is checked', function()
  return count(cards, 'not-in-pool') == 3
end)
fix_each({ 'thorn_whip', 'marsh_gas' }, 'add-to-pool', 'pool', 'not-in-pool')
assert(has(vim.fn.bufnr(pool), '[\n  "gone",\n  "thorn_whip",\n  "marsh_gas"\n]'))

vim.api.nvim_buf_set_lines(vim.fn.bufnr(pool), 1, 4, false, { '  "gone"' })
wait('the unsaved pool is checked', function()
  return count(cards, 'not-in-pool') == 3
end)
fix_each({ 'thorn_whip', 'marsh_gas' }, 'waive', 'not-in-pool', 'not-in-pool')
vim.cmd('silent wall')
local config = vim.json.decode(table.concat(vim.fn.readfile(vim.fs.joinpath(root, 'cards-lsp.json')), '\n'))
assert(#config.waivers == 2, 'the two waivers are not in one list')

vim.cmd.buffer(vim.fn.bufnr(pool))
client:request_sync('textDocument/diagnostic', { textDocument = vim.lsp.util.make_text_document_params() }, 30000, 0)
assert(count(0, 'unknown-card') == 1, 'a diagnostic of the pool shows twice, or not at all')

-- A script stands in for Gradle, and shows that the run has started.
write('gradlew', { 'touch started' })
vim.cmd.buffer(cards)
vim.cmd.CardsTest()
wait('the wrapper starts', function()
  return vim.uv.fs_stat(vim.fs.joinpath(root, 'started')) ~= nil
end)

vim.cmd('CardsNew Ivy Lash')
wait('the new card is in the cards and the pool', function()
  return has(cards, '"Ivy Lash+"') and has(vim.fn.bufnr(pool), '"ivy_lash"')
end)

-- A script fires none of the events that typing does, so each step does that itself.
local function press(keys, event)
  vim.cmd.normal({ keys, bang = true })
  vim.api.nvim_exec_autocmds(event, { buffer = cards })
  -- The server answers in order, so the link is known after this.
  client:request_sync('textDocument/hover', vim.lsp.util.make_position_params(0, client.offset_encoding), 30000, cards)
  vim.bo.undolevels = vim.bo.undolevels
end
vim.fn.search('"POISON", "value": \\zs3')
press('lh', 'CursorMoved')
press('ciw12', 'TextChanged')
assert(has(cards, 'Apply 12 Poison') and has(cards, 'Apply 4 Poison'), 'the description does not follow its own value')
press('u', 'TextChanged')
assert(has(cards, 'Apply 3 Poison') and has(cards, '"POISON", "value": 3'), 'one undo does not take back both')
vim.fn.search('"POISON", "value": \\zs3')
press('lh', 'CursorMoved')
press('x', 'TextChanged')
press('i7', 'TextChanged')
assert(has(cards, 'Apply 7 Poison'), 'the link does not outlast an empty value')
press('dd', 'TextChanged')
assert(has(cards, 'Apply 7 Poison'), 'deleting the effect has damaged the description')

io.write('Neovim: 1 passed, 0 failed\n')
