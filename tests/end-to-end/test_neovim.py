"""`hone lsp` in a headless Neovim, set up as the manual says."""

import os
import re

from project import HONE, REPOSITORY, needs_cuda, paths_taken, sample
from test_cuda_units import HEADER, KERNEL, MAIN, PROTOTYPE

WIDE = sample("sum.c").replace("void accumulate", "/* \U0001f680é */ void accumulate")


def edit(project, name, steps):
    (setup,) = re.findall(r"```lua\n(.*?)```", (REPOSITORY / "docs/editors.md").read_text(), re.S)
    project.write("../init.lua", setup)
    project.write("../steps.lua", sample("editor.lua") + f"""
local ok, why = pcall(function() {steps} end)
io.stderr:write(why or "")
vim.cmd(ok and "qall!" or "cquit")
""")
    home = str(project.outside)
    project.run("nvim", "--headless", "-n", "-i", "NONE", "-u", "../init.lua", name,
                "-c", "luafile ../steps.lua", PATH=f"{HONE.parent}:{os.environ['PATH']}",
                XDG_DATA_HOME=home, XDG_STATE_HOME=home, XDG_CONFIG_HOME=home)


def test_apply_regenerate_and_revert_on_unsaved_text(project):
    project.add("sum.c", WIDE)
    edit(project, "sum.c", r"""
local found = expect("can be rewritten")
assert(vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col) == "accumulate")
act("accumulate(int", "Rewrite 'accumulate' (restrict)")
expect()
vim.cmd([[%s/2 \* v/3 * v/]])
expect("is stale")
act("accumulate(int", "Regenerate 'accumulate'")
expect()
vim.cmd("write regenerated.c")
act("accumulate(int", "Revert 'accumulate'")
expect("can be rewritten")
vim.cmd("write reverted.c")
""")
    assert project.read("sum.c") == WIDE
    assert project.read("reverted.c") == WIDE.replace("2 * v", "3 * v")
    run = project.trace("regenerated.c")
    assert run.stdout.startswith("34 ") and paths_taken(run)["accumulate"][0] == "fast"


def test_hover_and_code_that_does_not_parse(project):
    project.add("sum.c", WIDE + """void update(void);
void sweep(int *in, int *out) { while (*out += *in) update(); }
void fill(int n, int *out) {
  for (int k = 0; k < n; k++) out[k] = k;
}
""")
    edit(project, "sum.c", r"""
expect("can be rewritten")
vim.fn.append(0, "int broken(")
expect("hone skips this file")
vim.cmd("1delete")
expect("can be rewritten")
assert(hover("for (int k"):match("omp parallel for"), hover("for (int k"))
assert(hover("sweep"):match("declined.*'update'.*opaque%-call"), hover("sweep"))
""")


@needs_cuda
def test_an_action_edits_all_the_files_of_a_kernel(project):
    project.write("add.cuh", PROTOTYPE)
    project.add("add.cu", HEADER + KERNEL)
    project.add("main.cu", HEADER + MAIN)
    before = project.snapshot()
    edit(project, "add.cu", """expect("can be rewritten")
act("void add", "Rewrite 'add' (restrict)") vim.cmd("wall")""")
    assert project.check() == {"add": "current"}
    assert paths_taken(project.trace("main.cu", "add.cu")) == {"add": ["fast", "original"]}
    edit(project, "add.cu", """
vim.wait(120000, function() return next(vim.lsp.buf_get_clients(0)) end, 10)
act("void add(", "Revert 'add'") vim.cmd("wall")""")
    assert before.items() <= project.snapshot().items()
