// Every command and option. Parsing, the configuration file, help, the manual
// page and shell completion all read these tables.

#ifndef HONE_SRC_CLI_OPTIONTABLE_H
#define HONE_SRC_CLI_OPTIONTABLE_H

#include "cli/Options.h"

namespace hone {

constexpr llvm::StringLiteral InputOperands =
    "[FILE...] [-p BUILD_DIR] [-- COMPILER_FLAGS]";

struct CommandInfo {
  Command Action;
  llvm::StringRef Name, Operands, Summary, Details;
};

struct OptionInfo {
  llvm::StringRef Short, Long, Value;
  unsigned Commands;
  /// Stores the value, or says what is wrong with it.
  std::string (*Set)(Options &, llvm::StringRef);
  llvm::StringRef Help;
  /// Whether the configuration file takes it, and then how many values.
  enum KeyKind { NoKey, One, Many } Key = NoKey;

  bool isFor(Command Action) const { return Commands >> unsigned(Action) & 1; }
};

llvm::ArrayRef<CommandInfo> allCommands();
const CommandInfo &infoOf(Command Action);
llvm::ArrayRef<OptionInfo> allOptions();

/// All the values that an option can have, or none if they are not few.
std::vector<llvm::StringRef> choicesFor(const OptionInfo &Option,
                                        Command Action);

} // namespace hone

#endif
