#include "cli/Commands.h"

#include "edit/Fixes.h"
#include "edit/Outline.h"
#include "edit/UnifiedDiff.h"
#include "project/Paths.h"
#include "project/Pipeline.h"
#include "report/Diagnostics.h"
#include "report/Hotspots.h"
#include "report/Leads.h"
#include "report/Report.h"
#include "report/Sarif.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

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

/// Nothing would say so if such code went stale.
void warnOfUnchecked(Pipeline &Run) {
  const Options &Given = Run.Given;
  if (Given.Config.empty() || !Run.Subject.Aims.empty() ||
      (Given.Excluded.empty() && Given.Included.empty() && Given.Only.empty()))
    return;
  for (const std::string &Path : Run.Subject.markedFiles())
    if (any_of(Run.Files[Path].Marked.Marks, [&](const Mark &Each) {
          return !Each.isSite() && Each.Header.Rewrite != HelpersBlock &&
                 !(Run.Subject.Filter.admits(Path) &&
                   Given.selects(Each.Header.Rewrite));
        }))
      printDiagnostic(errs(), Severity::Warning,
                      shownPath(Path) +
                          ": it has generated code that these settings leave "
                          "unchecked; 'hone revert' removes it");
}

/// A suppression with a slip in it would let the rewrite happen unasked.
void warnOfIdleSuppressions(Pipeline &Run, ArrayRef<Outcome> Outcomes) {
  const Options &Given = Run.Given;
  std::vector<Notice> Idle;
  Outlines Extents(Run.Files);
  for (const std::string &Path : make_first_range(Run.Found.Seen))
    if (Run.Subject.mayEdit(Path))
      for (const Position &Where : Extents.unknownRequestsIn(Path))
        Idle.push_back({Severity::Warning, Where,
                        "this comment has no effect; hone knows only "
                        "'hone: skip'"});

  // A configuration may name functions that a partial run does not see.
  bool SeesAll = (Run.Found.IsComplete || Given.Config.empty()) &&
                 Run.Errors.empty() && Given.Only.empty() && !Run.isPointed();
  auto Names = map_to_vector(
      Outcomes, [](const Outcome &Each) { return StringRef(Each.Name); });
  for (const FunctionName &Skipped : Given.Skipped)
    if (SeesAll && none_of(Outcomes, [&](const Outcome &Each) {
          return Skipped.matches(Each.Where.File, Each.Name);
        }))
      Idle.push_back({Severity::Warning,
                      {Skipped.File},
                      "'skip' lists '" + Skipped.Name +
                          "', but no candidate has that name" +
                          (is_contained(Names, Skipped.Name)
                               ? " in this file"
                               : suggestion(Skipped.Name, Names))});
  printNotices(errs(), Idle, Run.Files);
}

void deliver(Pipeline &Run, Patch &Made) {
  const Options &Given = Run.Given;
  if (Given.InPlace)
    return Made.Result.writeInPlace();
  if (!Given.OutDir.empty())
    return Made.Result.writeCopies(Run.Subject.Root, Given.OutDir, Made.Marked);
  if (Given.Fixes.empty()) {
    std::string Diff = Made.Result.diff(Run.Subject.Root);
    outs() << (outs().colors_enabled() ? colourDiff(Diff) : Diff);
    return;
  }
  Expected<std::string> Yaml = replacementsYaml(Made.Result.allChanges());
  if (Error Cause = Yaml ? writeOutput(Given.Fixes, *Yaml) : Yaml.takeError())
    Run.Errors.insert({{}, toString(std::move(Cause))});
}

void report(Pipeline &Run, std::vector<Outcome> Outcomes) {
  auto &[Subject, Given, Files, Errors, Found, Weights] = Run;
  Mood Tone =
      Given.InPlace || !Given.OutDir.empty() ? Mood::Done : Mood::Pending;
  orderByTime(Outcomes);
  std::vector<Hotspot> Hotspots = hotspotsOf(Run, Outcomes, Tone);
  if (!Given.Report.empty())
    if (Error Cause =
            writeOutput(Given.Report, jsonReport(Outcomes, Hotspots, Errors,
                                                 Tone, Subject.Root, Files)))
      Errors.insert({{}, toString(std::move(Cause))});
  outs().flush();
  std::vector<Notice> Notices = noticesOf(Outcomes, Tone, Given);
  if (Given.Output == Format::JSON) {
    outs() << jsonReport(Outcomes, Hotspots, Errors, Tone, Subject.Root, Files);
  } else if (Given.Output == Format::SARIF) {
    outs() << sarifReport(Notices, Run);
  } else if (Given.Output == Format::GitHub) {
    append_range(Notices, noticesOf(Errors));
    // GitHub's paths start at the top of the checkout.
    printAnnotations(outs(), Notices,
                     checkoutAround(Subject.Root).value_or(Subject.Root),
                     Files);
  } else {
    printNotices(Given.Action == Command::Check ? outs() : errs(), Notices,
                 Files);
  }
  outs().flush();
  warnOfUnchecked(Run);
  warnOfIdleSuppressions(Run, Outcomes);
  printProblems(errs(), Errors, Files);
  printHotspots(errs(), Hotspots, Files);
  if (!Weights && Given.Output == Format::Text && !Given.StaleOnly)
    printLeads(errs(), Outcomes, Found.Skeletons, Files);
  printOmissions(errs(), Subject,
                 to_vector_of<std::string>(make_first_range(Found.Seen)));
  printSummary(errs(), Outcomes, Errors.size(), Tone,
               !Given.ShowDeclined && Given.Output == Format::Text);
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
  // The merge asks for the folder of an empty shard too.
  if (std::error_code Code = sys::fs::create_directories(Given.CacheDir))
    return fail(createFileError(Given.CacheDir, Code));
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
  for (const ClangCommand &Each : commandsFor(*Subject, Files, Errors))
    outs() << "cd " << shellQuoted(Each.Directory) << " && clang "
           << join(map_to_vector(Each.Arguments, shellQuoted), " ")
           << " -fsyntax-only " << shellQuoted(Each.File) << "\n";
  outs().flush();
  printProblems(errs(), Errors, Files);
  return Errors.empty() ? ExitDone : ExitError;
}

ExitStatus runRewrite(const Options &Given) {
  Expected<Project> Subject = loadProject(Given);
  if (!Subject)
    return fail(Subject.takeError());
  Pipeline Run(std::move(*Subject), Given);
  Run.Given.CreatesNoFiles = !Given.Fixes.empty();
  Run.Given.ShowDeclined |= Run.isPointed();
  Run.survey();
  if (Given.Shard)
    return finishShard(Given, Run.Errors, Run.Files);
  std::vector<Outcome> Outcomes = Run.decide();
  Patch Made(Run, Outcomes, Run.isPointed() ? Patch::Alone : Patch::Upkeep);
  append_range(Outcomes, Made.Helpers.Stale);

  bool IsCheck = Given.Action == Command::Check;
  if (!IsCheck) {
    deliver(Run, Made);
    refuseEdited(Outcomes, Run.Errors);
  }
  erase_if(Outcomes, [&](const Outcome &Each) {
    return Made.Result.Failed.contains(Each.Where.File) && Each.isPending();
  });
  report(Run, Outcomes);

  if (!Run.Errors.empty())
    return ExitError;
  auto Fails = [&](const Outcome &Each) {
    return Given.StaleOnly ? Each.mayBeStale() : Each.isPending();
  };
  return IsCheck && any_of(Outcomes, Fails) ? ExitFindings : ExitDone;
}

ExitStatus runRevert(const Options &Given) {
  Expected<Project> Subject = loadProject(Given);
  if (!Subject)
    return fail(Subject.takeError());
  Pipeline Run(std::move(*Subject), Given);
  std::vector<Outcome> Outcomes = Run.reversals();
  Patch Made(Run, Outcomes, Patch::Removal);
  Made.Result.writeInPlace();
  refuseEdited(Outcomes, Run.Errors);
  refuseEdited(Made.Helpers.Stale, Run.Errors);
  printProblems(errs(), Run.Errors, Run.Files);
  errs() << "hone: " << counted(Made.Result.Written, "file") << " reverted\n";
  return Run.Errors.empty() ? ExitDone : ExitError;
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
