#include "Commands.h"

#include "Delivery.h"
#include "Diagnostics.h"
#include "Generated.h"
#include "Paths.h"
#include "Reconcile.h"
#include "Report.h"
#include "UnifiedDiff.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {
namespace {

/// Makes an error of each block that stays because someone edited it.
void refuseEdited(ArrayRef<Outcome> Outcomes, Problems &Errors) {
  for (const Outcome &Each : Outcomes)
    if (Each.Cause && Each.Cause->Why == Reason::EditedBlock)
      Errors.insert(
          {Each.Cause->Where,
           "the generated code of '" + Each.Name +
               "' was edited by hand; move the change to the original, "
               "then pass --force to discard it here"});
}

/// Updates the helpers wherever that may be needed. Returns the files that have
/// generated code, shared headers included.
std::set<std::string> updateHelpers(const Project &Subject, const Survey &Found,
                                    Sources &Files, const Revision &Changes,
                                    HelperBlocks &Helpers) {
  std::set<std::string> Paths = Changes.changedFiles();
  for (const auto &[Path, Inclusions] : Found.Seen)
    if (isInside(Path, Subject.Root) && !Files[Path].Marked.Marks.empty())
      Paths.insert(Path);
  for (const std::string &Path : Paths)
    if (Found.Seen.contains(Path))
      Helpers.update(
          Path, any_of(Found.Seen.at(Path),
                       [](const SeenFile &Each) { return Each.ThroughLink; }));
  Paths.insert(Helpers.headersInUse().begin(), Helpers.headersInUse().end());
  return Paths;
}

void printWrapped(StringRef Text) {
  constexpr size_t Columns = 78;
  size_t Column = 0;
  for (StringRef Word : split(Text, ' ')) {
    bool Breaks = Column + Word.size() > Columns;
    outs() << (Breaks ? "\n" : Column ? " " : "") << Word;
    Column = (Breaks ? 0 : Column) + Word.size() + 1;
  }
  outs() << "\n";
}

} // namespace

ExitStatus fail(Error Cause) {
  printDiagnostic(errs(), Severity::Error, toString(std::move(Cause)));
  return ExitError;
}

ExitStatus finishShard(const Options &Given, const Problems &Errors,
                       Sources &Files) {
  printProblems(errs(), Errors, Files);
  errs() << "hone: shard " << Given.Shard->Index + 1 << " of "
         << Given.Shard->Count << " is in '" << Given.CacheDir << "'\n";
  return Errors.empty() ? ExitDone : ExitError;
}

ExitStatus runFlags(const Options &Given) {
  Expected<Project> Subject = loadProject(Given);
  if (!Subject)
    return fail(Subject.takeError());
  Sources Files;
  Problems Errors;
  auto Quoted = [](StringRef Word) {
    bool IsPlain = all_of(Word, [](char C) {
      return isAlnum(C) || StringRef("_-+=/.,:").contains(C);
    });
    return IsPlain && !Word.empty()
               ? Word.str()
               : "'" + join(split(Word, '\''), "'\\''") + "'";
  };
  for (const ClangCommand &Each : commandsFor(*Subject, Files, Errors))
    outs() << "cd " << Quoted(Each.Directory) << " && clang "
           << join(map_to_vector(Each.Arguments, Quoted), " ")
           << " -fsyntax-only " << Quoted(Each.File) << "\n";
  outs().flush();
  printProblems(errs(), Errors, Files);
  return Errors.empty() ? ExitDone : ExitError;
}

ExitStatus runRewrite(const Options &Given) {
  Expected<Project> Subject = loadProject(Given);
  if (!Subject)
    return fail(Subject.takeError());
  Sources Files;
  Problems Errors;
  Survey Found = surveyProject(*Subject, Given, Files, Errors);
  if (Given.Shard)
    return finishShard(Given, Errors, Files);
  Revision Changes(Files);
  std::vector<Outcome> Outcomes =
      reconcile(*Subject, Found, Given, Files, Changes);
  HelperBlocks Helpers(*Subject, Given, Files, Changes);
  std::set<std::string> Marked =
      updateHelpers(*Subject, Found, Files, Changes, Helpers);
  Delivery Result(Changes, Helpers, Files, Errors);
  append_range(Outcomes, Helpers.Stale);

  bool IsCheck = Given.Action == Command::Check;
  Mood Tone =
      Given.InPlace || !Given.OutDir.empty() ? Mood::Done : Mood::Pending;
  if (Given.InPlace)
    Result.writeInPlace();
  else if (!Given.OutDir.empty())
    Result.writeCopies(Subject->Root, Given.OutDir, Marked);
  else if (std::string Diff = Result.diff(Subject->Root); !IsCheck)
    outs() << (outs().colors_enabled() ? colourDiff(Diff) : Diff);
  if (!IsCheck)
    refuseEdited(Outcomes, Errors);
  erase_if(Outcomes, [&](const Outcome &Each) {
    return Result.Failed.contains(Each.Where.File) &&
           is_contained({Status::Rewritten, Status::Stale}, Each.State);
  });

  std::string Report = jsonReport(Outcomes, Errors, Tone, Subject->Root, Files);
  if (!Given.Report.empty())
    if (Error Cause = writeOutput(Given.Report, Report))
      Errors.insert({{}, toString(std::move(Cause))});
  outs().flush();
  if (Given.Output == Format::JSON)
    outs() << Report;
  else
    printOutcomes(IsCheck ? outs() : errs(), Outcomes, Tone, Files);
  outs().flush();
  printProblems(errs(), Errors, Files);
  printSummary(errs(), Outcomes, Errors.size(), Tone);

  if (!Errors.empty())
    return ExitError;
  return IsCheck && any_of(Outcomes,
                           [](const Outcome &Each) {
                             return Each.State == Status::Rewritten ||
                                    Each.State == Status::Stale;
                           })
             ? ExitFindings
             : ExitDone;
}

ExitStatus runRevert(const Options &Given) {
  Expected<Project> Subject = loadProject(Given);
  if (!Subject)
    return fail(Subject.takeError());
  Sources Files;
  Problems Errors;
  std::set<std::string> Paths =
      Subject->Named.empty() ? Subject->markedFiles() : Subject->Named;
  std::erase_if(Paths, [&](const std::string &Path) {
    return !Files.checkUsable(Path, Errors);
  });

  Revision Changes(Files);
  std::vector<Outcome> Edited;
  for (const Generated &Each : generatedIn(Paths, *Subject, Files)) {
    if (!Given.selects(Each.Header.Rewrite))
      continue;
    if (Each.edited() && !Given.Force)
      Edited.push_back(
          {.Name = Each.Header.Name,
           .Cause = Remark{Reason::EditedBlock, Each.edited()->position()}});
    else
      Each.dropFrom(Changes);
  }
  HelperBlocks Helpers(*Subject, Given, Files, Changes);
  for (const std::string &Path : Paths)
    Helpers.removeIfUnused(Path);
  Delivery Result(Changes, Helpers, Files, Errors);
  Result.writeInPlace();
  refuseEdited(Edited, Errors);
  refuseEdited(Helpers.Stale, Errors);
  printProblems(errs(), Errors, Files);
  errs() << "hone: " << counted(Result.Written, "file") << " reverted\n";
  return Errors.empty() ? ExitDone : ExitError;
}

ExitStatus runExplain(const Options &Given) {
  auto Codes = map_to_vector(allReasons(),
                             [](const ReasonInfo &Each) { return Each.Code; });
  if (Given.Operands.empty())
    outs() << join(Codes, "\n") << "\n";
  ListSeparator Between("\n");
  for (StringRef Code : Given.Operands) {
    const ReasonInfo *Info = find_if(allReasons(), [&](const ReasonInfo &Each) {
      return Each.Code == Code;
    });
    if (Info == allReasons().end()) {
      std::string Hint = suggestion(Code, Codes);
      return fail(createStringError(
          "unknown code '" + Code + "'" +
          (Hint.empty() ? "; 'hone explain' lists them" : Hint)));
    }
    outs() << Between << Info->Code << "\n\n";
    printWrapped(Info->Meaning);
    if (!Info->Advice.empty())
      printWrapped(("\nWhat to do: " + Info->Advice + ".").str());
  }
  return ExitDone;
}

} // namespace hone
