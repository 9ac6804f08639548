#include "project/Modules.h"

#include "project/Paths.h"

#include "clang/Lex/DependencyDirectivesScanner.h"

using namespace llvm;

namespace hone {
namespace {

struct Declarations {
  std::string Provided; ///< An interface or a partition.
  std::vector<std::string> Imports;
};

Declarations declarationsOf(const std::string &Text) {
  using namespace clang::dependency_directives_scan;
  SmallVector<Token> Tokens;
  SmallVector<Directive> Directives;
  Declarations Found;
  if (!StringRef(Text).contains("import") &&
      !StringRef(Text).contains("module"))
    return Found;
  clang::scanSourceForDependencyDirectives(Text, Tokens, Directives);
  std::string Primary;
  for (const Directive &Each : Directives) {
    bool IsExported = is_contained(
        {cxx_export_module_decl, cxx_export_import_decl}, Each.Kind);
    bool IsImport =
        is_contained({cxx_import_decl, cxx_export_import_decl}, Each.Kind);
    if (!IsExported && !IsImport && Each.Kind != cxx_module_decl)
      continue;
    std::string Name;
    for (const Token &Part : Each.Tokens.drop_front(IsExported + 1)) {
      if (!Part.isOneOf(clang::tok::raw_identifier, clang::tok::period,
                        clang::tok::colon))
        break;
      Name += Text.substr(Part.Offset, Part.Length);
    }
    if (Name.empty() || Name == ":private")
      continue;
    if (IsImport)
      Found.Imports.push_back(Name.starts_with(':') ? Primary + Name : Name);
    else if (IsExported || StringRef(Name).contains(':'))
      Found.Provided = Name;
    else
      Found.Imports.push_back(Name);
    if (!IsImport)
      Primary = StringRef(Name).split(':').first;
  }
  return Found;
}

} // namespace

const std::multimap<std::string, Modules::Interface> &Modules::interfaces() {
  if (Interfaces)
    return *Interfaces;
  Interfaces.emplace();
  for (const CompileCommand &Each :
       concat<const CompileCommand>(Subject.Commands, Subject.OtherCommands)) {
    std::optional<ClangCommand> Own = expectedToOptional(translate(Each));
    if (!Own || Own->Lang != Language::CXX)
      continue;
    auto [Provided, Imports] =
        declarationsOf(Files[resolvedPath(Each.File)].Marked.Original);
    Interfaces->insert({Provided, {std::move(*Own), Imports}});
  }
  return *Interfaces;
}

Error Modules::add(const std::string &Name, ClangCommand &Importer,
                   std::set<std::string> &Visited) {
  // Clang reports a missing module, unless an #if hides the import.
  if (!Visited.insert(Name).second || !interfaces().contains(Name))
    return Error::success();
  auto All = make_second_range(make_range(interfaces().equal_range(Name)));
  const Interface *Chosen = &*All.begin();
  for (const Interface &Each : All) {
    if (Each.Command.File != Chosen->Command.File)
      return createStringError("both '" + shownPath(Chosen->Command.File) +
                               "' and '" + shownPath(Each.Command.File) +
                               "' provide the module '" + Name +
                               "'; hone cannot tell which is meant");
    Chosen = Each.Command.Arguments == Importer.Arguments ? &Each : Chosen;
  }
  const auto &[Command, Imports] = *Chosen;
  for (const std::string &Each : Imports)
    if (Error Failed = add(Each, Importer, Visited))
      return Failed;
  Importer.Imports.emplace_back(Command).Module = Name;
  return Error::success();
}

Error Modules::resolve(ClangCommand &Command) {
  if (Command.Lang != Language::CXX)
    return Error::success();
  auto [Provided, Imports] =
      declarationsOf(Files[resolvedPath(Command.File)].Marked.Original);
  std::set<std::string> Visited{Provided};
  for (const std::string &Each : Imports)
    if (Error Failed = add(Each, Command, Visited))
      return Failed;
  return Error::success();
}

} // namespace hone
