#include "Survey.h"

#include "OriginalFiles.h"
#include "Paths.h"
#include "hone/rewriters/Rewriters.h"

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
Findings surveyUnit(const ClangCommand &Command, const Options &Given) {
  Findings Found;
  auto Files = makeIntrusiveRefCnt<OriginalFiles>();
  bool NeedsHost = Command.Lang != Language::CUDA;
  auto Use = [&](Unit &U) {
    for (clang::FileID ID : U.userFiles())
      Found.Files.push_back(describe(U, ID));
    for (const Rewriter &Each : allRewriters())
      if (Given.selects(Each.Name)) {
        NeedsHost = NeedsHost || Each.NeedsHost(U);
        Each.Propose(U, Found.Proposed);
      }
  };
  if (Command.Lang == Language::CUDA)
    Found.Errors = parseUnit(Command, Side::Device, Files, Use);
  if (NeedsHost && Found.Errors.empty())
    Found.Errors = parseUnit(Command, Side::Host, Files, Use);
  Found.Damaged = Files->Damaged;
  return Found;
}

std::vector<ClangCommand> distinctCommands(const Project &Subject,
                                           Problems &Errors) {
  std::map<std::string, std::vector<ClangCommand>> ByFile;
  for (const CompileCommand &Each : Subject.Commands) {
    Expected<ClangCommand> Command = translate(Each);
    if (!Command)
      Errors.insert({{resolvedPath(Each.File)}, toString(Command.takeError())});
    else if (Command->Lang != Language::Other &&
             !is_contained(ByFile[Each.File], *Command))
      ByFile[Each.File].push_back(std::move(*Command));
  }
  std::vector<ClangCommand> Commands;
  for (const auto &[File, Variants] : ByFile)
    append_range(Commands, Variants);
  return Commands;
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

bool Survey::covers(const Place &Where) const {
  auto Known = Seen.find(Where.File);
  return Known != Seen.end() &&
         any_of(Known->second, [&](const SeenFile &File) {
           return none_of(File.Skipped,
                          [&](std::pair<unsigned, unsigned> Range) {
                            return Range.first < Where.Offset &&
                                   Where.Offset < Range.second;
                          });
         });
}

Survey surveyProject(const Project &Subject, const Options &Given,
                     Sources &Files, Problems &Errors) {
  for (const std::string &File : Subject.Unlisted)
    Errors.insert({{File},
                   hasHeaderExtension(File)
                       ? "the database has no command for it; name a source "
                         "that includes it"
                       : "the database has no command for it; give its flags "
                         "after '--'"});
  std::vector<ClangCommand> Commands = distinctCommands(Subject, Errors);
  erase_if(Commands, [&](const ClangCommand &Each) {
    return !Files.checkUsable(resolvedPath(Each.File), Errors);
  });

  std::vector<std::optional<Findings>> Results(Commands.size());
  runInWorkers(
      Commands.size(), Given.Limits,
      [&](size_t I) { return serialise(surveyUnit(Commands[I], Given)); },
      [&](size_t I, Expected<std::string> Bytes) {
        std::string Main = resolvedPath(Commands[I].File);
        Expected<Findings> Found =
            Bytes ? deserialise(*Bytes) : Bytes.takeError();
        if (!Found)
          Errors.insert(
              {{Main}, "its analysis " + toString(Found.takeError())});
        else if (accept(*Found, Main, Files, Errors))
          Results[I] = std::move(*Found);
      });

  Survey Result{.IsComplete = Errors.empty() && Subject.Named.empty()};
  for (std::optional<Findings> &Found : Results) {
    if (!Found)
      continue;
    Result.Units.push_back(std::move(Found->Proposed));
    for (SeenFile &Each : Found->Files)
      Result.Seen[Each.Path].push_back(std::move(Each));
  }
  return Result;
}

} // namespace hone
