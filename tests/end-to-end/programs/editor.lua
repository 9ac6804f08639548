-- What the tests do in Neovim. The set-up itself is the manual's.

local function await(what, test)
  assert(vim.wait(120000, test, 10), "no " .. what .. ": " .. vim.inspect(vim.diagnostic.get(0)))
end

-- Waits for one diagnostic that matches, or with no pattern for none.
function expect(pattern)
  local found
  await(pattern or "silence", function()
    found = vim.diagnostic.get(0)
    return #found == (pattern and 1 or 0) and (not pattern or found[1].message:match(pattern))
  end)
  return found[1]
end

local function ask(method, pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") > 0, pattern)
  local parameters = vim.lsp.util.make_position_params()
  parameters.range = { start = parameters.position, ["end"] = parameters.position }
  parameters.context = { diagnostics = {} }
  return select(2, next(vim.lsp.buf_request_sync(0, method, parameters, 120000))).result
end

function hover(pattern)
  return ask("textDocument/hover", pattern).contents.value
end

function act(pattern, title)
  local tick = vim.b.changedtick
  local actions = ask("textDocument/codeAction", pattern)
  for _, each in ipairs(actions) do
    if each.title == title then
      vim.lsp.buf.execute_command(each.command)
      return await("edit", function() return vim.b.changedtick ~= tick end)
    end
  end
  error(vim.inspect(actions))
end
