#include "project/Pipeline.h"

#include "edit/Outline.h"
#include "edit/Reconcile.h"
#include "project/Paths.h"
#include "report/Diagnostics.h"

using namespace llvm;

namespace hone {

bool Pipeline::isPointed() const {
  return !Given.Functions.empty() || any_of(Subject.Aims, [](const Aim &Each) {
    return Each.Line.has_value();
  });
}

void Pipeline::survey() {
  Found = surveyProject(Subject, Given, Files, Errors);
  // One kernel's rewrite is the same from wherever it is aimed at.
  if (isPointed() && !Given.Shard && !Subject.OtherCommands.empty() &&
      Found.reachesOtherUnits()) {
    Subject.widen();
    Found = surveyProject(Subject, Given, Files, Errors);
  }
  if (Subject.Samples && !Given.Shard)
    weigh(*Subject.Samples);
}

void Pipeline::weigh(const Profile &Measured) {
  Weights.emplace(Measured, Found.Skeletons, Files);
  for (const std::string &Each : Weights->Warnings)
    printDiagnostic(errs(), Severity::Warning, Each);
  if (Weights->knowsProject() && !Weights->hasLines() &&
      Weights->Warnings.empty())
    printDiagnostic(
        errs(), Severity::Note,
        "the profile has no source lines, so hone guesses at loops and "
        "inlined code; for better shares, build with -g");
  if (!Weights->knowsProject() && Subject.Aims.empty() && Errors.empty())
    Errors.insert({{},
                   "the profile names no function of this project; is it of "
                   "another program, or of one without symbols?"});
  // Who points at a candidate wants it however cold it is.
  if (isPointed())
    Given.MinShare = 0;
}

void Pipeline::select(std::vector<Outcome> &Outcomes) {
  erase_if(Outcomes, [&](const Outcome &Each) {
    bool IsNew = Each.State == Status::Declined ||
                 (Each.State == Status::Rewritten && !Each.IsMigration);
    return !Subject.Filter.admits(Each.Where.File) ||
           (IsNew && Given.Action != Command::Revert &&
            !Subject.Filter.vendorOf(Each.Where.File).empty()) ||
           !Subject.asksAbout(Each.Spans, Files);
  });
  // After an error, the candidate may well be there.
  bool IsSure = Errors.empty();
  StringRef Noun =
      Given.Action == Command::Revert ? "generated code" : "candidate";
  for (const Aim &Wanted : Subject.Aims)
    if (IsSure && Wanted.Line && none_of(Outcomes, [&](const Outcome &Each) {
          return Wanted.hits(Each.Spans, Files);
        }))
      Errors.insert(
          {{Wanted.Path},
           ("no " + Noun + " is at line " + Twine(*Wanted.Line)).str()});

  SmallVector<StringRef> Names;
  for (const Outcome &Each : Outcomes)
    Names.emplace_back(Each.Name);
  for (StringRef Name : Given.Functions)
    if (IsSure && !is_contained(Names, Name))
      Errors.insert({{},
                     ("no " + Noun + " has the name '" + Name + "'" +
                      suggestion(Name, Names))
                         .str()});
  erase_if(Outcomes, [&](const Outcome &Each) {
    return !Given.Functions.empty() &&
           !is_contained(Given.Functions, Each.Name);
  });
}

std::vector<Outcome> Pipeline::decide() {
  for (const Aim &Each : Subject.Aims)
    if (Errors.empty() && !Each.IsFolder &&
        !Subject.Sources.contains(Each.Path) && !Found.Seen.contains(Each.Path))
      Errors.insert({{Each.Path}, "no source of the database includes it"});
  std::vector<Outcome> Outcomes =
      reconcile(Subject, Found, Given, Files, Weights);
  select(Outcomes);
  return Outcomes;
}

std::set<std::string> Pipeline::revertedFiles() {
  std::set<std::string> Paths;
  if (Subject.Aims.empty())
    Paths = Subject.markedFiles();
  for (const Aim &Each : Subject.Aims)
    if (!Each.IsFolder)
      Paths.insert(Each.Path);
    else
      copy_if(Subject.markedFiles(), std::inserter(Paths, Paths.end()),
              [&](StringRef Path) { return isInside(Path, Each.Path); });
  std::erase_if(Paths, [&](const std::string &Path) {
    return !Subject.Filter.admits(Path) || !Files.checkUsable(Path, Errors);
  });
  return Paths;
}

std::vector<Outcome> Pipeline::reversals() {
  std::vector<Outcome> Outcomes;
  Outlines Extents(Files);
  for (const Generated &Each : generatedIn(revertedFiles(), Subject, Files)) {
    if (!Given.selects(Each.Header.Rewrite))
      continue;
    Outcome &Result = Outcomes.emplace_back(
        Each.Header.Rewrite, Each.Header.Name, Each.first().position());
    Result.Spans = Extents.spansOf(Each);
    if (Each.edited() && !Given.Force)
      Result.Cause = {Reason::EditedBlock, Each.edited()->position()};
    else
      Each.dropFrom(Result.Changes);
  }
  select(Outcomes);
  return Outcomes;
}

Patch::Patch(Pipeline &Run, ArrayRef<Outcome> Chosen, Scope Reach)
    : Helpers(Run.Subject, Run.Given, Run.Files, Changes),
      Marked(prepare(Run, Chosen, Reach)),
      Result(Changes, Helpers, Run.Files, Run.Errors) {}

std::set<std::string> Patch::prepare(Pipeline &Run, ArrayRef<Outcome> Chosen,
                                     Scope Reach) {
  for (const Outcome &Each : Chosen)
    Changes.merge(Each.Changes);
  std::set<std::string> Paths = Changes.changedFiles(Run.Files);
  if (Reach == Removal) {
    Paths.merge(Run.revertedFiles());
    for (const std::string &Path : Paths)
      Helpers.removeIfUnused(Path);
    return Paths;
  }

  const Project &Subject = Run.Subject;
  for (const std::string &Path : make_first_range(Run.Found.Seen))
    if (Reach == Upkeep && isInside(Path, Subject.Root) &&
        !Run.Files[Path].Marked.Marks.empty() && Subject.Filter.admits(Path) &&
        Subject.asksAbout(Span{Path}, Run.Files))
      Paths.insert(Path);
  for (const std::string &Path : Paths)
    if (Run.Found.Seen.contains(Path))
      Helpers.update(Path, any_of(Run.Found.Seen.at(Path),
                                  std::mem_fn(&SeenFile::ThroughLink)));
  Paths.insert(Helpers.headersInUse().begin(), Helpers.headersInUse().end());
  return Paths;
}

} // namespace hone
