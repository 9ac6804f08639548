// `hone launch`: compiles rewritten copies in place of the sources.

#include "cli/Commands.h"
#include "cli/ConfigFile.h"
#include "launch/Compilation.h"
#include "launch/Disguise.h"
#include "project/Paths.h"
#include "project/Pipeline.h"
#include "report/Report.h"
#include "workers/Archive.h"
#include "workers/Job.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <filesystem>
#include <list>
#include <unistd.h>

using namespace llvm;

namespace hone::launch {
namespace {

struct Rewritten {
  std::string Text, Failure; ///< Both are empty if there is nothing to do.
};

/// Runs in a job.
Rewritten rewrite(ArrayRef<std::string> Arguments, const Disguise &As) {
  Expected<Options> Given = configure(Arguments, As.Name);
  if (!Given)
    return {.Failure = toString(Given.takeError())};
  Given->Action = Command::Launch;
  Given->InlineHelpers = true;
  Given->ShowDeclined = true;
  std::string Home = resolvedPath("."), Path = resolvedPath(As.Name);
  Expected<Project> Subject =
      projectOf({{Home, joinedPath(Home, As.Name), *Given->Flags}}, {{Path}},
                Home, *Given);
  if (!Subject)
    return {.Failure = toString(Subject.takeError())};
  Pipeline Run(std::move(*Subject), std::move(*Given));
  Run.survey();
  std::vector<Outcome> Outcomes = Run.decide();
  // A compiler can be handed another source, but not another header.
  erase_if(Outcomes, [&](const Outcome &Each) {
    bool IsOutOfReach = Each.Where.File != Path ||
                        any_of(Each.Changes.changedFiles(Run.Files),
                               [&](StringRef File) { return File != Path; });
    if (IsOutOfReach && Each.State == Status::Stale)
      printDiagnostic(
          errs(), Severity::Warning,
          shownPath(Each.Where.File) + ": the generated code of '" + Each.Name +
              "' may be stale, and is compiled as it is; run 'hone check'");
    return IsOutOfReach;
  });
  std::vector<FileChange> Changes =
      Patch(Run, Outcomes, Patch::Alone).Result.allChanges();
  if (!Run.Errors.empty()) {
    const auto &[Where, Text] = *Run.Errors.begin();
    return {.Failure =
                (Where.Offset ? shownLineOf(Where, Run.Files) + ": " : "") +
                Text};
  }
  if (Run.Given.Verbose)
    printNotices(errs(), noticesOf(Outcomes, Mood::Done, Run.Given), Run.Files);
  auto Own = find_if(Changes,
                     [&](const FileChange &Each) { return Each.Path == Path; });
  if (Own == Changes.end())
    return {};
  Expected<std::string> Text =
      disguise(Run.Files[Path], *Own->After, Outcomes, As);
  return Text ? Rewritten{*Text}
              : Rewritten{.Failure = toString(Text.takeError())};
}

/// A folder for the copy of one source, alone in there, until this goes.
class Copy {
public:
  Copy(size_t Index, const Options &Given, bool IsClang) : Index(Index) {
    const std::string &Name = (*Given.Flags)[Index];
    SmallString<128> Folder(Given.CacheDir), Here;
    if (sys::fs::current_path(Here))
      return;
    // ccache needs the same path for the same command.
    bool IsStable = !Given.NoCache &&
                    (!Folder.empty() || sys::path::cache_directory(Folder));
    sys::path::append(
        Folder, Given.CacheDir.empty() ? "hone" : "",
        "launch-" + digestOf(serialise(*Given.Flags) + Name + Here.c_str()));
    if ((!IsStable || sys::fs::create_directories(Folder)) &&
        sys::fs::createUniqueDirectory("hone", Folder))
      return;
    SourceFolder = StringRef(Name).drop_back(sys::path::filename(Name).size());
    // No other path is spelled with this, so it can be taken out again.
    Anchor = Name.starts_with('/') ? "" : (Here + "/./").str();
    As = {Name,
          Anchor + (SourceFolder.empty() && IsClang ? "./" : SourceFolder),
          resolvedPath(Folder)};
  }
  Copy(const Copy &) = delete;
  Copy &operator=(const Copy &) = delete;
  ~Copy() {
    if (!As.CopyFolder.empty())
      std::ignore = sys::fs::remove_directories(As.CopyFolder);
  }

  std::string path() const {
    return joinedPath(As.CopyFolder, sys::path::filename(As.Name));
  }

  /// Returns whether there is anything to compile.
  Expected<bool> make(ArrayRef<std::string> Arguments,
                      const Compilation &Command) const {
    if (As.CopyFolder.empty())
      return createStringError("there is no folder for a copy");
    Expected<Rewritten> Made = deserialise<Rewritten>(
        Job([&] { return serialise(rewrite(Arguments, As)); }).result());
    if (!Made || !Made->Failure.empty())
      return Made ? createStringError(Made->Failure) : Made.takeError();
    if (Made->Text.empty())
      return false;
    if (!Command.Obstacle.empty())
      return createStringError("a copy does not work with " + Command.Obstacle);
    if (any_of(prefixes(), [](const auto &Each) {
          return StringRef(Each.first + Each.second).contains('=');
        }))
      return createStringError("a compiler cannot map a path that has '='");
    if (Error Failed = writeOutput(path(), Made->Text))
      return Failed;
    // For __TIMESTAMP__, and since ccache distrusts a file that is too new.
    std::error_code Ignored;
    std::filesystem::last_write_time(
        path(), std::filesystem::last_write_time(As.Name, Ignored), Ignored);
    return true;
  }

  /// Beginnings of paths that the compiler sees, and what it would have seen.
  std::vector<std::pair<std::string, std::string>> prefixes() const {
    std::vector<std::pair<std::string, std::string>> All{
        {As.CopyFolder + "/", SourceFolder},
        // As ccache spells it, with a base_dir.
        {relativePath(As.CopyFolder, resolvedPath(".")) + "/", SourceFolder}};
    if (!Anchor.empty())
      All.emplace_back(Anchor, "");
    return All;
  }

  std::string restored(StringRef Rules) const {
    std::string Result = withFolderReplaced(
        Rules, sys::path::filename(As.CopyFolder).str() + "/", SourceFolder);
    return Anchor.empty() ? Result : withPathReplaced(Result, Anchor, "");
  }

  size_t Index;
  Disguise As;

private:
  std::string SourceFolder, Anchor;
};

/// With a \p Log, diagnostics go there.
int compile(ArrayRef<std::string> Words, std::optional<StringRef> Log = {}) {
  ErrorOr<std::string> Program = sys::findProgramByName(Words.front());
  std::string Why = "not found";
  int Status = !Program
                   ? -1
                   : sys::ExecuteAndWait(
                         *Program, to_vector_of<StringRef>(Words), std::nullopt,
                         {std::nullopt, std::nullopt, Log}, 0, 0, &Why);
  if (Status < 0 && !Log)
    printDiagnostic(errs(), Severity::Error, "'" + Words.front() + "': " + Why);
  return Status < 0 ? ExitError : Status;
}

/// A compiler applies one map to a path, so those of the command are folded in.
std::vector<std::string> prefixMaps(StringRef Seen, StringRef Meant,
                                    ArrayRef<std::string> Words) {
  std::vector<std::string> Maps{
      ("-ffile-prefix-map=" + Seen + "=" + Meant).str()};
  for (StringRef Word : Words) {
    auto [Flag, Value] = Word.split('=');
    auto [Old, New] = Value.split('=');
    if (Flag.starts_with("-f") && Flag.ends_with("-prefix-map") &&
        Meant.starts_with(Old))
      Maps.push_back(
          (Flag + "=" + Seen + "=" + New + Meant.drop_front(Old.size())).str());
  }
  return Maps;
}

/// Returns whether that worked. If not, it has printed nothing.
bool compileCopies(std::vector<std::string> Words, const Compilation &Command,
                   const std::list<Copy> &Copies) {
  std::vector<std::string> Added;
  for (const Copy &Each : Copies) {
    Words[Each.Index] = Each.path();
    for (const auto &[Seen, Meant] : Each.prefixes())
      for (const std::string &Map : prefixMaps(Seen, Meant, Words))
        Added.push_back(Command.IsNvcc ? "-Xcompiler=\"" + Map + "\"" : Map);
  }
  if (errs().colors_enabled() && !Command.IsNvcc &&
      none_of(Words, [](StringRef Word) { return Word.contains("color"); }))
    Added.emplace_back("-fdiagnostics-color");
  // From Clang 15 a prefix map also takes the dots out of __FILE__.
  const std::string KeepDots = "-fno-file-reproducible";
  if (Command.IsClang && none_of(Words, [](StringRef Word) {
        return Word.starts_with("-ffile-") ||
               Word.starts_with("-fmacro-prefix-map");
      }))
    Added.push_back(KeepDots);
  Words.insert(find(Words, "--"), Added.begin(), Added.end());

  std::string Log = Copies.front().As.CopyFolder + "/diagnostics";
  int Status = compile(Words, Log);
  if (Status != 0 &&
      StringRef(Sources()[Log].Text.value_or("")).contains(KeepDots)) {
    erase(Words, KeepDots);
    std::ignore = sys::fs::remove(Log);
    Status = compile(Words, Log);
  }
  if (Status != 0)
    return false;
  Sources Files;
  std::string Said = Files[Log].Text.value_or("");
  for (const Copy &Each : Copies)
    for (const auto &[Seen, Meant] : Each.prefixes())
      Said = join(split(Said, Seen), Meant);
  for (const std::string &Path : Command.DependencyFiles) {
    if (!sys::fs::is_regular_file(Path))
      continue;
    std::string Rules = Files[Path].Text.value_or("");
    for (const Copy &Each : Copies)
      Rules = Each.restored(Rules);
    if (Rules != Files[Path].Text && errorToBool(writeOutput(Path, Rules)))
      return false;
  }
  errs() << Said;
  return true;
}

} // namespace
} // namespace hone::launch

int hone::runLaunch(ArrayRef<std::string> Arguments, const Options &Given) {
  using namespace launch;
  Compilation Command(*Given.Flags);
  std::list<Copy> Copies;
  std::vector<std::string> Warnings;
  auto GiveUp = [&](const Copy &Each, const Twine &Why) {
    Warnings.push_back(
        ("'" + Each.As.Name + "' is compiled as it is: " + Why).str());
  };
  for (size_t Index : Command.Sources) {
    Expected<bool> IsMade = Copies.emplace_back(Index, Given, Command.IsClang)
                                .make(Arguments, Command);
    if (!IsMade)
      GiveUp(Copies.back(), toString(IsMade.takeError()));
    if (!IsMade || !*IsMade)
      Copies.pop_back();
  }
  if (Copies.empty() || !compileCopies(*Given.Flags, Command, Copies)) {
    for (const Copy &Each : Copies)
      GiveUp(Each, "its rewritten copy does not compile");
    Copies.clear();
    // If the source is at fault, the compiler has said all.
    if (int Status = compile(*Given.Flags))
      return Status;
  }
  for (const std::string &Each : Warnings)
    printDiagnostic(errs(), Severity::Warning, Each);
  return ExitDone;
}
