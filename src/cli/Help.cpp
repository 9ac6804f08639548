#include "cli/Help.h"

#include "cli/OptionTable.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace hone {

std::string helpFor(Command Action) {
  std::string Text;
  raw_string_ostream OS(Text);
  if (Action == Command::None) {
    OS << "hone " << Purpose << ".\n\n"
       << "Usage: hone COMMAND " << InputOperands << "\n\nCommands:\n";
    for (const CommandInfo &Each : allCommands())
      OS << formatv("  {0,-10}{1}\n", Each.Name, Each.Summary);
  } else {
    const CommandInfo &Info = infoOf(Action);
    OS << Info.Summary << ".\n\nUsage: hone " << Info.Name << " "
       << Info.Operands << "\n\n"
       << Info.Details;
  }
  if (Action == Command::None || infoOf(Action).Operands == InputOperands)
    OS << "\nWith no FILE, hone takes the whole compilation database. With no "
          "-p, it looks\n"
          "for compile_commands.json in this folder, its parents and their "
          "build/.\n";
  OS << "\nOptions:\n";
  for (const OptionInfo &Each : allOptions())
    if (Each.isFor(Action))
      OS << formatv("  {0,-27}{1}\n",
                    Each.Short +
                        (Each.Short.empty()  ? "    "
                         : Each.Long.empty() ? ""
                                             : ", ") +
                        Each.Long + " " + Each.Value,
                    Each.Help);
  if (Action == Command::None)
    OS << "\nExamples:\n"
          "  hone rewrite -p build                      See what would change\n"
          "  hone rewrite -i gemm.cu -- nvcc -Iinclude  Rewrite one file, with "
          "no database\n"
          "  hone check --help                          List a command's "
          "options\n\n"
          "Exit status: 0 done, 1 'check' or 'verify' found something, 2 an "
          "error.\n";
  return Text;
}

} // namespace hone
