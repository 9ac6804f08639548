#include "hone/compile_commands/Database.h"

#include "Compiler.h"
#include "Support.h"
#include "Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <nlohmann/json.hpp>
#include <set>

using namespace llvm;
using Json = nlohmann::json;

namespace hone {
namespace {

constexpr StringLiteral DatabaseName = "compile_commands.json";

Expected<Json> parseJson(const std::string &Text) {
  try {
    return Json::parse(Text);
  } catch (const Json::exception &Failure) {
    // The message gives line and column after a tag in square brackets.
    return createStringError(StringRef(Failure.what()).split("] ").second);
  }
}

Expected<std::string> readString(const Json &Entry, const char *Key) {
  auto Field = Entry.find(Key);
  if (Field == Entry.end())
    return createStringError("\"" + Twine(Key) + "\" is missing");
  if (!Field->is_string())
    return createStringError("\"" + Twine(Key) + "\" is not a string");
  return Field->get<std::string>();
}

Expected<Words> readArguments(const Json &Entry) {
  if (auto List = Entry.find("arguments"); List != Entry.end()) {
    if (!List->is_array() ||
        !all_of(*List, [](const Json &Word) { return Word.is_string(); }))
      return createStringError("\"arguments\" is not an array of strings");
    return List->get<Words>();
  }
  if (!Entry.contains("command"))
    return createStringError("\"command\" or \"arguments\" is missing");
  Expected<std::string> Line = readString(Entry, "command");
  if (!Line)
    return Line.takeError();
  return splitShellWords(*Line);
}

bool runsKnownCompiler(ArrayRef<std::string> Step) {
  Step = skipLaunchers(Step);
  return !Step.empty() && identifyCompiler(Step.front()).IsKnown;
}

/// Ninja lists whole lines of shell, like `cd sub && cc -c a.c && touch done`.
void keepCompilation(CompileCommand &Command) {
  Words &Line = Command.Arguments;
  if (Line.size() == 3 && Line[1] == "-c" &&
      sys::path::filename(Line[0]).ends_with("sh"))
    Line = expectedToOptional(splitShellWords(Line[2])).value_or(Line);
  if (!is_contained(Line, "&&"))
    return;
  std::vector<Words> Steps(1);
  for (std::string &Word : Line)
    if (Word == "&&")
      Steps.emplace_back();
    else
      Steps.back().push_back(std::move(Word));
  std::string Directory = Command.Directory;
  int BestFit = -1;
  for (Words &Step : Steps) {
    if (Step.size() == 2 && Step.front() == "cd")
      Directory = resolvePath(Directory, Step.back());
    bool NamesFile = any_of(Step, [&](StringRef Word) {
      return resolvePath(Directory, Word) == Command.File;
    });
    if (int Fit = 4 * NamesFile + 2 * runsKnownCompiler(Step) +
                  is_contained(Step, "-c");
        Fit > BestFit)
      std::tie(BestFit, Command.Directory, Line) =
          std::tuple(Fit, Directory, Step);
  }
}

/// Ninja also lists the steps that copy, pack or embed a compiled source.
void dropOtherUses(std::vector<CompileCommand> &Commands) {
  std::set<std::string> Compiled;
  for (const CompileCommand &Each : Commands)
    if (runsKnownCompiler(Each.Arguments))
      Compiled.insert(Each.File);
  erase_if(Commands, [&](const CompileCommand &Each) {
    return Compiled.contains(Each.File) && !runsKnownCompiler(Each.Arguments) &&
           !is_contained(Each.Arguments, "-o");
  });
}

/// Bazel compiles in a sandbox that it then removes, and has compilers call
/// that `/proc/self/cwd`. Its execution root has the same files.
std::string lastingFolderFor(StringRef Directory, StringRef Folder) {
  if (Directory == "/proc/self/cwd")
    return Folder.str();
  std::string Path = resolvePath(Folder, Directory);
  auto [Sandbox, Workspace] = StringRef(Path).rsplit("/execroot/");
  if (Workspace.empty() || sys::fs::exists(Path))
    return Path;
  std::string Root =
      (Sandbox.rsplit("/sandbox/").first + "/execroot/" + Workspace).str();
  return sys::fs::exists(Root) ? Root : Folder.str();
}

Expected<CompileCommand> readEntry(const Json &Entry, StringRef Folder) {
  if (!Entry.is_object())
    return createStringError("expected an object");
  Expected<std::string> Directory = readString(Entry, "directory");
  if (!Directory)
    return Directory.takeError();
  Expected<std::string> File = readString(Entry, "file");
  if (!File)
    return File.takeError();
  Expected<Words> Arguments = readArguments(Entry);
  if (!Arguments)
    return Arguments.takeError();

  CompileCommand Command{lastingFolderFor(*Directory, Folder), *File,
                         std::move(*Arguments)};
  auto Relocate = [&](std::string &Word) {
    if (size_t At = Word.find(*Directory + "/");
        At != std::string::npos && sys::path::is_absolute(*Directory))
      Word.replace(At, Directory->size(), Command.Directory);
  };
  if (Command.Directory != resolvePath(Folder, *Directory)) {
    Relocate(Command.File);
    for_each(Command.Arguments, Relocate);
  }
  Command.File = resolvePath(Command.Directory, Command.File);
  keepCompilation(Command);
  // Ninja also lists phony targets, and steps that have no input.
  if (File->empty() && Entry.contains("output"))
    Command.Arguments.clear();
  else if (File->empty())
    return createStringError("\"file\" is empty");
  else if (Command.Arguments.empty() && !Entry.contains("output"))
    return createStringError("the command is empty");
  return Command;
}

} // namespace

std::optional<std::string> findDatabase(StringRef Directory) {
  std::string Start = resolvePath(Directory, ".");
  for (StringRef Folder = Start; !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    for (const std::string &Place :
         {Folder.str(), resolvePath(Folder, "build")})
      if (std::string Path = resolvePath(Place, DatabaseName);
          sys::fs::is_regular_file(Path))
        return Path;
  return std::nullopt;
}

Expected<std::vector<CompileCommand>> readDatabase(StringRef Path) {
  std::string File = sys::fs::is_directory(Path)
                         ? resolvePath(Path, DatabaseName)
                         : resolvePath(".", Path);
  Expected<std::string> Text = readText(File);
  if (!Text)
    return Text.takeError();
  Expected<Json> Entries = parseJson(*Text);
  if (!Entries)
    return errorAt(File, Entries.takeError());
  if (!Entries->is_array())
    return createStringError(File + ": expected an array of entries");

  std::vector<CompileCommand> Commands;
  size_t Number = 0;
  for (const Json &Entry : *Entries) {
    ++Number;
    Expected<CompileCommand> Command =
        readEntry(Entry, sys::path::parent_path(File));
    if (!Command)
      return errorAt(File + ": entry " + Twine(Number), Command.takeError());
    if (!Command->Arguments.empty())
      Commands.push_back(std::move(*Command));
  }
  dropOtherUses(Commands);
  return Commands;
}

} // namespace hone
