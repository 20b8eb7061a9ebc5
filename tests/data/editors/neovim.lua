-- Opens isort.lisp, prints what it shows, and applies the first fix as a user would.

local function await(look)
  local found
  assert(vim.wait(60000, function()
    found = look()
    return found
  end, 10), "nothing came")
  return found
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

vim.cmd.edit("isort.lisp")
local first = await(function() return errors()[1] end)
io.write("on: ", vim.api.nvim_buf_get_text(0, first.lnum, first.col, first.end_lnum, first.end_col, {})[1], "\n")
io.write("error: ", vim.split(first.message, "\n")[1], "\n")

local start = vim.fn.searchpos("(\\zsinsert (car")
vim.lsp.buf.definition()
await(function() return vim.fn.line(".") ~= start[1] end)
io.write("definition: line ", vim.fn.line("."), "\n")

vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
vim.ui.select = function(choices, _, choose)
  io.write("fix: ", choices[1].action.title, "\n")
  choose(choices[1])
end
vim.lsp.buf.code_action()
await(function() return vim.bo.modified and #errors() == 0 end)
io.write("then: ", await(function()
  local hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
  return hint and hint.inlay_hint.label:match("no counterexample")
end), "\n")
vim.cmd.write()
