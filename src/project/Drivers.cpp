#include "project/Drivers.h"

#include "hone/compile_commands/Translate.h"
#include "project/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <map>

using namespace llvm;

namespace hone {
namespace {

constexpr unsigned Seconds = 30;

/// Without `..`, which could lead out of an allowed folder.
std::string pathOf(StringRef Program, StringRef Directory) {
  SmallString<128> Path(Program);
  if (!Program.contains('/'))
    if (ErrorOr<std::string> Found = sys::findProgramByName(Program))
      Path = *Found;
  sys::path::make_absolute(Directory, Path);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

/// It gets no argument from the database.
Expected<std::vector<std::string>> foldersOf(StringRef Program,
                                             StringRef Language) {
  SmallString<128> Log;
  if (std::error_code Code = sys::fs::createTemporaryFile("hone", "log", Log))
    return errorCodeToError(Code);
  FileRemover Remover(Log);
  int Status =
      sys::ExecuteAndWait(Program, {Program, "-E", "-v", "-x", Language, "-"},
                          std::nullopt, {"", "", Log.str()}, Seconds);
  auto Text = MemoryBuffer::getFile(Log);
  StringRef Said = Text ? (*Text)->getBuffer() : "";
  // The headings may be translated, but the folders are the indented lines.
  std::vector<std::string> Folders;
  for (StringRef Line :
       drop_begin(split(Said.split("#include <...>").second, '\n'))) {
    if (!Line.starts_with(" "))
      break;
    // Clang needs its own intrinsics.
    if (std::string Folder = resolvedPath(Line.trim());
        !sys::fs::exists(Folder + "/stdarg.h"))
      Folders.push_back(Folder);
  }
  if (Status != 0 || Folders.empty())
    return createStringError("'" + Program +
                             " -E -v' does not list its header folders");
  return Folders;
}

} // namespace

Error queryDrivers(MutableArrayRef<CompileCommand> Commands,
                   ArrayRef<std::string> Globs) {
  std::vector<Regex> Allowed;
  for (StringRef Each : Globs)
    Allowed.push_back(patternOf(Each));
  std::map<std::pair<std::string, StringRef>, std::vector<std::string>> Known;
  for (CompileCommand &Each : Commands) {
    std::string Program =
        Globs.empty() ? "" : pathOf(compilerOf(Each), Each.Directory);
    if (none_of(Allowed,
                [&](const Regex &Glob) { return Glob.match(Program); }))
      continue;
    std::optional<ClangCommand> Translated =
        expectedToOptional(translate(Each));
    if (!Translated ||
        !is_contained({Language::C, Language::CXX}, Translated->Lang))
      continue;
    StringRef Name = Translated->Lang == Language::C ? "c" : "c++";
    auto [Entry, IsNew] = Known.try_emplace({Program, Name});
    if (IsNew)
      if (Error Failed = foldersOf(Program, Name).moveInto(Entry->second))
        return Failed;
    for (const std::string &Folder : Entry->second)
      append_values(Each.Arguments, "-isystem", Folder);
  }
  return Error::success();
}

} // namespace hone
