#include "project/Project.h"

#include "hone/compile_commands/Translate.h"
#include "hone/rewriters/Helpers.h"
#include "hone/rewriters/Marks.h"
#include "project/Drivers.h"
#include "project/Paths.h"
#include "project/Unsaved.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hone {
namespace {

std::string folderHolding(StringRef Folder,
                          const std::set<std::string> &Files) {
  for (const std::string &File : Files)
    while (!isInside(File, Folder) && sys::fs::exists(File))
      Folder = sys::path::parent_path(Folder);
  return Folder.str();
}

/// The sources that \p Unit includes, as one of a unity build does.
std::set<std::string> sourcesIn(const std::string &Unit) {
  std::set<std::string> Found;
  auto Text = MemoryBuffer::getFile(Unit);
  if (!Text)
    return Found;
  for (StringRef Line : split((*Text)->getBuffer(), '\n'))
    if (Line = Line.ltrim(" \t#"); Line.consume_front("include"))
      if (StringRef Name = Line.trim().trim("\"<>"); hasSourceExtension(Name))
        Found.insert(
            resolvedPath(joinedPath(sys::path::parent_path(Unit), Name)));
  return Found;
}

/// \p Home is the database's folder, which may lie beside the checkout.
std::string rootFor(StringRef Home, std::set<std::string> Sources) {
  if (!checkoutAround(Home))
    for (const std::string &File : std::set(Sources))
      if (isInside(File, Home))
        Sources.merge(sourcesIn(File));
  std::string Common = folderHolding(Home, Sources);
  std::vector<std::optional<std::string>> Checkouts{checkoutAround(Home)};
  if (!Checkouts.front() || none_of(Sources, [&](const std::string &File) {
        return isInside(File, *Checkouts.front());
      })) {
    // Sources that the build generated or fetched say nothing about the root.
    Checkouts.clear();
    for (const std::string &File : Sources)
      if (!isInside(File, Home))
        Checkouts.push_back(checkoutAround(sys::path::parent_path(File)));
  }
  if (Sources.empty())
    return checkoutAround(Home).value_or(Common);
  return !Checkouts.empty() && all_equal(Checkouts)
             ? Checkouts.front().value_or(Common)
             : Common;
}

} // namespace

bool Project::canHoldMarks(const std::string &Path) const {
  return isInside(Path, Root) &&
         (hasSourceExtension(Path) || hasHeaderExtension(Path) ||
          Sources.contains(Path));
}

std::set<std::string> Project::markedFiles() const {
  auto IsForeign = [&](const std::string &Folder) {
    return (sys::path::filename(Folder).starts_with(".") ||
            sys::fs::exists(Folder + "/.git") ||
            sys::fs::exists(joinedPath(Folder, HelpersFileName))) &&
           none_of(Sources,
                   [&](StringRef File) { return isInside(File, Folder); });
  };
  std::set<std::string> Found;
  for (std::vector<std::string> Folders{Root}; !Folders.empty();) {
    std::error_code Error;
    sys::fs::directory_iterator Entry(Folders.back(), Error,
                                      /*follow_symlinks=*/false),
        End;
    for (Folders.pop_back(); Entry != End && !Error; Entry.increment(Error)) {
      const std::string &Path = Entry->path();
      sys::fs::file_type Type = Entry->type();
      if (Type == sys::fs::file_type::directory_file && !IsForeign(Path))
        Folders.push_back(Path);
      if (Type != sys::fs::file_type::regular_file || !canHoldMarks(Path))
        continue;
      if (auto Text = MemoryBuffer::getFile(Path);
          unsavedTextOf(Path) ? mayHaveMarks(*unsavedTextOf(Path))
                              : Text && mayHaveMarks((*Text)->getBuffer()))
        Found.insert(Path);
    }
  }
  return Found;
}

Expected<Project> loadProject(const Options &Given) {
  std::vector<Aim> Aims;
  for (StringRef Operand : Given.Operands)
    if (Error Failed = Aim::of(Operand).moveInto(Aims.emplace_back()))
      return Failed;

  std::string Home = resolvedPath(".");
  std::optional<std::string> Database = Given.Database;
  if (Given.Database.empty())
    Database = Given.Flags ? std::nullopt : findDatabase(Home);
  // The helpers mark a project of its own, which the outer one would skip.
  if (Given.Action == Command::Revert && Given.Database.empty() && Database &&
      !isInside(resolvedPath(*Database), Home) &&
      sys::fs::exists(joinedPath(Home, HelpersFileName)))
    Database.reset();
  if (!Database && !Given.Flags && !Aims.empty())
    Database = findDatabase(Aims.front().Path);

  std::vector<CompileCommand> Commands;
  if (Database) {
    if (Error Failed = readDatabase(*Database).moveInto(Commands))
      return Failed;
    Home = resolvedPath(sys::fs::is_directory(*Database)
                            ? *Database
                            : joinedPath(*Database, ".."));
    Home = Home == "/" ? Home : StringRef(Home).rtrim('/').str();
  } else if (Given.Flags) {
    for (auto [Each, Operand] : zip_equal(Aims, Given.Operands))
      Commands.push_back(commandFromFlags(Home, Each.Line ? Each.Path : Operand,
                                          *Given.Flags));
  } else if (Given.Action != Command::Revert) {
    return createStringError(
        "no compile_commands.json is here, in a parent or in build/; name its "
        "folder with -p, or give a file and its flags, as in 'a.cu -- nvcc "
        "-Iinclude'");
  }

  return projectOf(std::move(Commands), std::move(Aims), Home, Given);
}

Expected<Project> projectOf(std::vector<CompileCommand> Commands,
                            std::vector<Aim> Aims, StringRef Home,
                            const Options &Given) {
  for (CompileCommand &Each : Commands) {
    Each.Arguments.erase(
        std::remove_if(Each.Arguments.begin() + 1, Each.Arguments.end(),
                       [&](const std::string &Word) {
                         return is_contained(Given.RemovedArguments, Word);
                       }),
        Each.Arguments.end());
    // What follows `--` is files.
    Each.Arguments.insert(find(Each.Arguments, "--"),
                          Given.ExtraArguments.begin(),
                          Given.ExtraArguments.end());
  }
  if (Error Failed = queryDrivers(Commands, Given.Drivers))
    return Failed;
  for (const std::string &Folder : Given.Merged)
    if (!sys::fs::is_directory(Folder))
      return createStringError("'" + Folder + "' is not a folder of results");

  Project Result{.Aims = std::move(Aims)};
  std::set<std::string> Named;
  for (const Aim &Each : Result.Aims)
    Named.insert(Each.Path);
  std::vector<std::string> Files;
  for (const CompileCommand &Each : Commands)
    Result.Sources.insert(Files.emplace_back(resolvedPath(Each.File)));
  Result.Root =
      Given.Config.empty()
          ? rootFor(Home, Result.Sources.empty() ? Named : Result.Sources)
          : sys::path::parent_path(Given.Config).str();
  // A build names its files to the launcher, and the user does not.
  bool IsLaunch = Given.Action == Command::Launch;
  Result.Filter = {Given, Result.Root,
                   IsLaunch ? std::set<std::string>() : Named};
  if (Named.empty() || any_of(Result.Aims, std::mem_fn(&Aim::IsFolder)))
    Result.Filter.watch(Result.markedFiles());
  if (!Given.Profile.empty())
    if (Error Failed = readProfile(Given.Profile).moveInto(Result.Samples))
      return Failed;

  for (const Aim &Each : Result.Aims)
    if (!Each.IsFolder && !hasHeaderExtension(Each.Path) &&
        !Result.Sources.contains(Each.Path)) {
      bool IsIncluded = false;
      for (const std::string &Unit : Result.Sources)
        if (sourcesIn(Unit).contains(Each.Path)) {
          Named.insert(Unit);
          IsIncluded = true;
        }
      if (!IsIncluded && foreignLanguageOf(Each.Path).empty())
        Result.Unlisted.push_back(Each.Path);
    }

  for (auto [Each, File] : zip_equal(Commands, Files)) {
    bool IsNamed =
        any_of(Named, [&](StringRef Path) { return isInside(File, Path); });
    (IsNamed && Result.Filter.admits(File) ? Result.Commands
                                           : Result.OtherCommands)
        .push_back(std::move(Each));
  }
  // Any unit may include a header.
  if (Named.empty() || any_of(Result.Aims, [&](const Aim &Each) {
        return (Each.IsFolder || hasHeaderExtension(Each.Path)) &&
               none_of(Result.Sources, [&](StringRef File) {
                 return isInside(File, Each.Path);
               });
      }))
    Result.widen();
  return Result;
}

bool Project::isAimed() const {
  return KeepsToAims || any_of(Aims, [&](const Aim &Each) {
           return Each.Line || !Sources.contains(Each.Path);
         });
}

bool Project::asksAbout(ArrayRef<Span> Spans, hone::Sources &Files) const {
  return !isAimed() ||
         any_of(Aims, [&](const Aim &Each) { return Each.hits(Spans, Files); });
}

void Project::widen() {
  for (CompileCommand &Each : std::exchange(OtherCommands, {}))
    (Filter.admits(resolvedPath(Each.File)) ? Commands : OtherCommands)
        .push_back(std::move(Each));
}

} // namespace hone
