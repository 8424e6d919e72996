-- From the project's root, with cards-lsp on PATH:
--   nvim --headless -n -i NONE -u NONE -l editors/neovim/test.lua

vim.opt.runtimepath:append(vim.fs.abspath('editors/neovim'))
vim.cmd('filetype on')
vim.lsp.enable('cards_lsp')

local root = vim.fn.tempname()
local example = vim.fn.readfile('examples/cards.json')

local function open(name, lines)
  local path = vim.fs.joinpath(root, name)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(lines, path)
  vim.cmd.edit(vim.fn.fnameescape(path))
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
assert(item.label == 'BLOCK' and not has(cards, 'BLOK'), 'the completion did not mend the effect type')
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

io.write('Neovim: 1 passed, 0 failed\n')
