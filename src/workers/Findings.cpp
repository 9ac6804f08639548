#include "workers/Findings.h"

#include "project/Modules.h"
#include "project/OriginalFiles.h"
#include "project/Paths.h"
#include "report/Diagnostics.h"
#include "workers/Archive.h"
#include "workers/Cache.h"
#include "workers/Progress.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace hone {
namespace {

SeenFile describe(const Unit &U, clang::FileID ID) {
  const clang::SourceManager &Texts = U.sources();
  SeenFile File{U.placeOf(Texts.getLocForStartOfFile(ID)).File,
                xxh3_64bits(Texts.getBufferData(ID))};
  for (clang::SourceRange Skipped : U.skippedRanges())
    if (Texts.getFileID(Skipped.getBegin()) == ID)
      File.Skipped.emplace_back(Texts.getFileOffset(Skipped.getBegin()),
                                Texts.getFileOffset(Skipped.getEnd()));
  SmallString<256> Spelled(Texts.getFileEntryRefForID(ID)->getName());
  sys::path::make_absolute(U.command().Directory, Spelled);
  File.ThroughLink = resolvedPath(sys::path::parent_path(Spelled)) !=
                     sys::path::parent_path(File.Path);
  return File;
}

struct Parsed {
  Observations Seen;
  std::string Found; ///< Serialised.
};

/// Runs in a worker.
Parsed parse(ClangCommand Command, const Examiner &Task, StringRef Key) {
  Findings Found;
  bool NeedsHost = Command.Lang != Language::CUDA;
  auto Files = makeIntrusiveRefCnt<OriginalFiles>(!NeedsHost);
  auto Use = [&](Unit &U) {
    for (clang::FileID ID : U.userFiles())
      Found.Files.push_back(describe(U, ID));
    NeedsHost |= Task.Examine(U, Found);
  };
  if (Command.Lang == Language::CUDA) {
    bool IsUsed = false;
    auto UseOnce = [&](Unit &U) { IsUsed = true, Use(U); };
    Found.Errors = parseUnit(Command, Side::Device, Files, UseOnce);
    if (!IsUsed) {
      ClangCommand Older = withDroppedApis(Command);
      std::vector<Message> Errors =
          parseUnit(Older, Side::Device, Files, UseOnce);
      if (Errors.size() <= Found.Errors.size())
        std::tie(Command, Found.Errors) = std::pair(Older, Errors);
    }
    Command.MayOmitFunctions = Task.MayOmitFunctions;
    if (!IsUsed && Command.MayOmitFunctions)
      Found.Errors = parseUnit(Command, Side::Device, Files, Use);
  }
  Command.MayOmitFunctions = Task.MayOmitFunctions;
  if (NeedsHost && Found.Errors.empty())
    Found.Errors = parseUnit(Command, Side::Host, Files, Use);
  Found.Damaged = Files->Damaged;
  Found.Stamp = xxh3_64bits(Key.str() + serialise(Files->Seen));
  return {std::move(Files->Seen), serialise(Found)};
}

std::string keyOf(const ClangCommand &Command, const Examiner &Task) {
  std::string Key = Task.Purpose + serialise(Command);
  for (StringRef Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Key += serialise(sys::Process::GetEnv(Name));
  return Key;
}

bool isAsParsed(const SeenFile &Seen, const std::string &Original) {
  return xxh3_64bits(Original) == Seen.Hash ||
         xxh3_64bits(withJoinedChevrons(Original)) == Seen.Hash;
}

/// Whether \p Found is free of errors and about the files as the parent has
/// them.
bool accept(const Findings &Found, const std::string &Main, Sources &Files,
            Problems &Errors) {
  Problems Own;
  for (const std::string &Path : Found.Damaged)
    Files.checkUsable(Path, Own);
  // With broken markers, Clang's errors would be about text that nobody wrote.
  if (Own.empty())
    for (const auto &[Where, Text] : Found.Errors) {
      Own.insert({Where.File.empty() ? Position{Main} : Files.positionOf(Where),
                  Text});
      if (!Where.File.empty() && Where.File != Main)
        Own.insert(
            {{Main}, "skipped, because a file that it includes has errors"});
    }
  for (const SeenFile &Each : Found.Files)
    if (Files.checkUsable(Each.Path, Own) &&
        !isAsParsed(Each, Files[Each.Path].Marked.Original))
      Own.insert({{Each.Path}, "it changed while hone was reading it"});
  Errors.insert(Own.begin(), Own.end());
  return Own.empty();
}

} // namespace

std::vector<ClangCommand> commandsFor(ArrayRef<CompileCommand> Listed,
                                      const Project &Subject, Sources &Files,
                                      Problems &Errors) {
  Modules Importable(Subject, Files);
  std::map<std::string, std::vector<ClangCommand>> ByFile;
  for (const CompileCommand &Each : Listed) {
    Expected<ClangCommand> Command = translate(Each);
    if (Error Failed =
            Command ? Importable.resolve(*Command) : Command.takeError())
      Errors.insert({{resolvedPath(Each.File)}, toString(std::move(Failed))});
    else if (Command->Lang != Language::Other &&
             !is_contained(ByFile[Each.File], *Command))
      ByFile[Each.File].push_back(std::move(*Command));
  }
  std::vector<ClangCommand> Commands;
  for (const auto &[File, Variants] : ByFile)
    if (!Variants.empty() && Files.checkUsable(resolvedPath(File), Errors))
      append_range(Commands, Variants);
  return Commands;
}

std::vector<ClangCommand> commandsFor(const Project &Subject, Sources &Files,
                                      Problems &Errors) {
  for (const std::string &File : Subject.Unlisted)
    Errors.insert({{File},
                   "the database has no command for it; give its flags "
                   "after '--'"});
  for (const Aim &Each : Subject.Aims)
    if (StringRef Name = foreignLanguageOf(Each.Path); !Name.empty())
      Errors.insert(
          {{Each.Path},
           ("its language is '" + Name + "', which hone does not read").str()});
  std::vector<ClangCommand> Commands =
      commandsFor(Subject.Commands, Subject, Files, Errors);
  std::set<std::string> Idle;
  for (const CompileCommand &Each : Subject.Commands)
    if (Errors.empty() && hasSourceExtension(Each.File))
      Idle.insert(Each.File);
  for (const ClangCommand &Each : Commands)
    Idle.erase(Each.File);
  for (const std::string &File : Idle)
    printDiagnostic(errs(), Severity::Warning,
                    shownPath(File) + ": passed over, since no command of the "
                                      "database seems to compile it");
  return Commands;
}

std::vector<ClangCommand> shareOf(std::vector<ClangCommand> Commands,
                                  const Options &Given) {
  auto [Index, Count] = Given.Shard.value_or(Options::Share());
  std::vector<ClangCommand> Own;
  for (size_t I = Index; I < Commands.size(); I += Count)
    Own.push_back(std::move(Commands[I]));
  return Own;
}

std::vector<Findings> examineUnits(ArrayRef<ClangCommand> Commands,
                                   const Options &Given, const Examiner &Task,
                                   Sources &Files, Problems &Errors) {
  std::map<size_t, Findings> Results;
  auto Take = [&](size_t I, Expected<std::string> Bytes) {
    std::string Main = resolvedPath(Commands[I].File);
    Expected<Findings> Found = deserialise<Findings>(std::move(Bytes));
    if (!Found)
      Errors.insert({{Main}, "its analysis " + toString(Found.takeError())});
    else if (accept(*Found, Main, Files, Errors))
      (Results[I] = std::move(*Found)).Main = Main;
  };

  Cache Earlier(Given);
  std::vector<std::pair<size_t, std::string>> Missing;
  for (auto [I, Command] : enumerate(Commands)) {
    std::string Key = keyOf(Command, Task);
    if (std::optional<std::string> Bytes = Earlier.load(Key))
      Take(I, std::move(*Bytes));
    else
      Missing.emplace_back(I, std::move(Key));
  }
  if (!Given.Merged.empty() && !Missing.empty())
    printDiagnostic(
        errs(), Severity::Note,
        "no shard has a current result for " + utostr(Missing.size()) + " of " +
            utostr(Commands.size()) + " units, so this run analyses them");

  Progress Shown(Missing.size());
  runInWorkers(
      Missing.size(), Given.Limits,
      [&](size_t At) {
        return serialise(
            parse(Commands[Missing[At].first], Task, Missing[At].second));
      },
      [&](size_t At, Expected<std::string> Bytes) {
        auto &[I, Key] = Missing[At];
        Shown.advance();
        Expected<Parsed> Fresh = deserialise<Parsed>(std::move(Bytes));
        if (!Fresh)
          return Take(I, Fresh.takeError());
        if (Error Failed = Earlier.store(Key, Fresh->Seen, Fresh->Found))
          Errors.insert({{}, toString(std::move(Failed))});
        Take(I, std::move(Fresh->Found));
      });
  if (!Missing.empty())
    Earlier.prune();
  std::vector<Findings> Ordered;
  for (Findings &Each : make_second_range(Results))
    Ordered.push_back(std::move(Each));
  return Ordered;
}

bool isWholeProgram(const Problems &Errors) {
  if (!Errors.empty())
    printDiagnostic(
        errs(), Severity::Warning,
        "ignoring '--whole-program', because a part of the program has errors");
  return Errors.empty();
}

} // namespace hone
