// Finds the sources of the C++ modules that a unit imports.

#ifndef HONE_SRC_PROJECT_MODULES_H
#define HONE_SRC_PROJECT_MODULES_H

#include "hone/compile_commands/Translate.h"
#include "project/Project.h"

namespace hone {

class Modules {
public:
  Modules(const Project &Subject, Sources &Files)
      : Subject(Subject), Files(Files) {}

  /// Fills in the Imports of \p Command.
  llvm::Error resolve(ClangCommand &Command);

private:
  struct Interface {
    ClangCommand Command;
    std::vector<std::string> Imports;
  };

  const std::multimap<std::string, Interface> &interfaces();
  llvm::Error add(const std::string &Name, ClangCommand &Importer,
                  std::set<std::string> &Visited);

  const Project &Subject;
  Sources &Files;
  std::optional<std::multimap<std::string, Interface>> Interfaces;
};

} // namespace hone

#endif
