#include "Findings.h"

#include "Archive.h"
#include "Diagnostics.h"
#include "OriginalFiles.h"
#include "Paths.h"

#include "llvm/Support/Path.h"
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

/// Runs in a worker.
Findings parse(const ClangCommand &Command, Examiner Examine) {
  Findings Found;
  auto Files = makeIntrusiveRefCnt<OriginalFiles>();
  bool NeedsHost = Command.Lang != Language::CUDA;
  auto Use = [&](Unit &U) {
    for (clang::FileID ID : U.userFiles())
      Found.Files.push_back(describe(U, ID));
    NeedsHost |= Examine(U, Found);
  };
  if (Command.Lang == Language::CUDA)
    Found.Errors = parseUnit(Command, Side::Device, Files, Use);
  if (NeedsHost && Found.Errors.empty())
    Found.Errors = parseUnit(Command, Side::Host, Files, Use);
  Found.Damaged = Files->Damaged;
  return Found;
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
        xxh3_64bits(Files[Each.Path].Marked.Original) != Each.Hash)
      Own.insert({{Each.Path}, "it changed while hone was reading it"});
  Errors.insert(Own.begin(), Own.end());
  return Own.empty();
}

} // namespace

std::vector<ClangCommand> commandsFor(ArrayRef<CompileCommand> Listed,
                                      Sources &Files, Problems &Errors) {
  std::map<std::string, std::vector<ClangCommand>> ByFile;
  for (const CompileCommand &Each : Listed) {
    Expected<ClangCommand> Command = translate(Each);
    if (!Command)
      Errors.insert({{resolvedPath(Each.File)}, toString(Command.takeError())});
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
                   hasHeaderExtension(File)
                       ? "the database has no command for it; name a source "
                         "that includes it"
                       : "the database has no command for it; give its flags "
                         "after '--'"});
  return commandsFor(Subject.Commands, Files, Errors);
}

std::vector<Findings> examineUnits(ArrayRef<ClangCommand> Commands,
                                   const WorkerLimits &Limits, Examiner Examine,
                                   Sources &Files, Problems &Errors) {
  std::map<size_t, Findings> Results;
  runInWorkers(
      Commands.size(), Limits,
      [&](size_t I) { return serialise(parse(Commands[I], Examine)); },
      [&](size_t I, Expected<std::string> Bytes) {
        std::string Main = resolvedPath(Commands[I].File);
        Expected<Findings> Found = deserialise<Findings>(std::move(Bytes));
        if (!Found)
          Errors.insert(
              {{Main}, "its analysis " + toString(Found.takeError())});
        else if (accept(*Found, Main, Files, Errors))
          (Results[I] = std::move(*Found)).Main = Main;
      });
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
