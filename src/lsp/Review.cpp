#include "lsp/Review.h"

#include "analyze/Analyze.h"
#include "analyze/Formats.h"
#include "cli/ConfigFile.h"
#include "hone/rewriters/Rewriters.h"
#include "project/Paths.h"
#include "project/Pipeline.h"
#include "report/Notices.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace hone::lsp {
namespace {

Expected<std::unique_ptr<Pipeline>> open(const Reviewer &About,
                                         Command Action = Command::Lsp) {
  Expected<Options> Given = configure(About.Arguments, About.File);
  if (!Given)
    return Given.takeError();
  Given->Action = Action;
  Given->Operands = {About.File};
  if (Given->Database.empty())
    Given->Database = findDatabase(About.File).value_or("");
  Expected<Project> Subject = loadProject(*Given);
  if (!Subject)
    return Subject.takeError();
  Subject->KeepsToAims = true;
  return std::make_unique<Pipeline>(std::move(*Subject), std::move(*Given));
}

/// Keeps one unit that seems to include the header \p File, if there is one.
void narrow(Pipeline &Run, StringRef File) {
  std::vector<CompileCommand> &Commands = Run.Subject.Commands;
  auto First = find_if(Commands, [&](const CompileCommand &Each) {
    return StringRef(Run.Files[resolvedPath(Each.File)].Marked.Original)
        .contains(sys::path::filename(File));
  });
  if (Run.Subject.Sources.contains(File.str()) || First == Commands.end())
    return;
  std::swap(*First, Commands.front());
  append_range(Run.Subject.OtherCommands, drop_begin(Commands));
  Commands.resize(1);
}

std::vector<Span> spansIn(const Outcome &Result, StringRef File) {
  std::vector<Span> Spans = Result.Spans;
  if (Result.Cause && Result.Cause->Where.Offset)
    Spans.push_back({Result.Cause->Where.File, *Result.Cause->Where.Offset,
                     *Result.Cause->Where.Offset});
  erase_if(Spans, [&](const Span &Each) { return Each.File != File; });
  return Spans;
}

bool canBeSettled(const Outcome &Result) {
  return Result.isPending() &&
         !(Result.Cause && Result.Cause->Why == Reason::EditedBlock);
}

void addOutcome(const Outcome &Each, StringRef File, Review &Result) {
  std::vector<Span> Spans = spansIn(Each, File);
  if (Spans.empty())
    return;
  std::string Name = "'" + Each.Name + "'";
  if (canBeSettled(Each))
    Result.Actions.push_back(
        {Action::Apply,
         Each.State == Status::Rewritten
             ? "Rewrite " + Name + " (" + Each.Rewrite + ")"
         : Each.Planned ? "Regenerate " + Name
                        : "Remove the stale code of " + Name,
         Each.Rewrite, Each.Where, Spans});
  auto AddTip = [&](const Position &Where, const std::string &Text) {
    if (Where.File == File && Where.Offset)
      Result.Tips.push_back({*Where.Offset, Text});
  };
  if (Each.State == Status::Current)
    AddTip(Each.Where, Name + " is rewritten" + benefitOf(*Each.Planned) +
                           " [" + Each.Rewrite + "]");
  if (Each.State != Status::Declined)
    return;
  const ReasonInfo &Info = infoOf(Each.Cause->Why);
  std::string Text = (causeOf(Each, "is declined for " + Each.Rewrite) + " [" +
                      Info.Code + "]\n" + Info.Meaning)
                         .str();
  AddTip(Each.Where, Text);
  AddTip(Each.Cause->Where, Text);
}

void addReversals(const Reviewer &About, Review &Result) {
  if (!mayHaveMarks(Sources()[About.File].Text.value_or("")))
    return;
  if (auto Run = expectedToOptional(open(About, Command::Revert)))
    for (const Outcome &Each : (*Run)->reversals())
      if (!Each.Cause)
        Result.Actions.push_back({Action::Revert, "Revert '" + Each.Name + "'",
                                  Each.Rewrite, Each.Where,
                                  spansIn(Each, About.File)});
}

/// Whether threads suit a loop is found out only when they are asked for, since
/// that takes the whole database.
void offerThreads(ArrayRef<Outcome> Outcomes, Pipeline &Run, StringRef File,
                  Review &Result) {
  for (const RawToken &Each :
       tokenise(Run.Files[File.str()].Marked.Original, Comments::Drop)) {
    if (!Each.is("for") || Each.InDirective)
      continue;
    Position Where = Run.Files.positionOf({File.str(), unsigned(Each.Offset)});
    if (none_of(Outcomes, [&](const Outcome &Own) {
          return Own.Rewrite == ThreadsRewrite && Own.Where == Where;
        }))
      Result.Actions.push_back(
          {Action::Share,
           "Share this loop among threads",
           ThreadsRewrite.str(),
           Where,
           {{Where.File, *Where.Offset, *Where.Offset + 3}}});
  }
}

/// With the helpers' own, which only a patch finds.
std::vector<Outcome> withHelpers(std::vector<Outcome> Outcomes, Pipeline &Run) {
  if (none_of(Outcomes, std::mem_fn(&Outcome::isPending)))
    append_range(Outcomes, Patch(Run, {}, Patch::Upkeep).Helpers.Stale);
  return Outcomes;
}

/// The loop's earlier rewrites make way.
Edits share(Pipeline &Run, std::vector<Outcome> Outcomes,
            const Position &Loop) {
  Edits Result{.Failure = "threads would not suit this loop"};
  auto IsAsked = [](const Outcome &Each) {
    return Each.Rewrite == ThreadsRewrite && Each.State != Status::Current;
  };
  auto Own = find_if(Outcomes, IsAsked);
  if (Own != Outcomes.end() && Own->Cause)
    Result.Failure = causeOf(*Own, "gets no threads");
  if (Own == Outcomes.end() || Own->Cause || Own->Where != Loop)
    return Result;
  erase_if(Outcomes, [&, Name = Own->Name](const Outcome &Each) {
    return !IsAsked(Each) && (Each.State != Status::Stale || Each.Name != Name);
  });
  return {Patch(Run, Outcomes, Patch::Alone).Result.allChanges()};
}

} // namespace

Review Reviewer::review(bool IsWide) const {
  Review Result;
  addReversals(*this, Result);
  auto Opened = open(*this);
  if (!Opened) {
    Result.Failure = toString(Opened.takeError());
    return Result;
  }
  Pipeline &Run = **Opened;
  if (IsWide) {
    Run.Subject.widen();
  } else {
    narrow(Run, File);
    // Text that is being typed will not come again.
    Run.Given.NoCache = true;
    Run.Given.CacheDir.clear();
  }
  bool IsWhole =
      std::exchange(Run.Given.WholeProgram, IsWide && Run.Given.WholeProgram);
  Run.survey();
  std::vector<Outcome> Outcomes = withHelpers(Run.decide(), Run);
  bool IsHeader = !Run.Subject.Sources.contains(File);
  Result.IsPartial =
      !IsWide &&
      (IsWhole ||
       (!Run.Subject.OtherCommands.empty() &&
        (Run.Found.reachesOtherUnits() ||
         (IsHeader && (!Outcomes.empty() || !Run.Found.Seen.contains(File))))));

  for (const Outcome &Each : Outcomes)
    addOutcome(Each, File, Result);
  offerThreads(Outcomes, Run, File, Result);
  for (const Notice &Each : noticesOf(Outcomes, Mood::Pending, Run.Given)) {
    // A suggestion is milder than code that may be wrong.
    bool IsOffer = Each.About && Each.About->State == Status::Rewritten;
    const Position &Where =
        Each.Where.File != File && Each.About ? Each.About->Where : Each.Where;
    if (Where.File == File)
      Result.Findings.push_back({Where.Offset.value_or(0),
                                 IsOffer ? Severity::Remark : Each.Level,
                                 Each.Text, Each.Code.str()});
    else if (Each.About && Each.About->Rewrite == HelpersBlock)
      Result.Findings.push_back({0, Each.Level, Each.Text, Each.Code.str()});
  }
  if (any_of(Outcomes, [&](const Outcome &Each) {
        return canBeSettled(Each) &&
               (Each.Rewrite == HelpersBlock || !spansIn(Each, File).empty());
      }))
    Result.Actions.push_back(
        {Action::ApplyAll, "Apply all of hone's rewrites in this file"});
  // The compiler's own server lists the errors.
  if (auto First =
          find_if(Run.Errors,
                  [&](const Problem &Each) { return Each.Where.File == File; });
      First != Run.Errors.end() && !(IsHeader && Result.IsPartial))
    Result.Findings.push_back({First->Where.Offset.value_or(0), Severity::Note,
                               "hone skips this file: " + First->Text});
  for (const std::string &Path : make_first_range(Run.Found.Seen))
    Result.Inputs.insert(Path);
  for (const Problem &Each : Run.Errors)
    Result.Inputs.insert(Each.Where.File);
  return Result;
}

std::vector<Tip> Reviewer::loops() const {
  auto Opened = expectedToOptional(open(*this));
  if (!Opened)
    return {};
  auto &[Subject, Given, Files, Errors, Found, Weights] = **Opened;
  narrow(**Opened, File);
  std::vector<Tip> Tips;
  for (const LoopTraits &Each : analyse(Subject, Given, Files, Errors).Loops)
    if (Each.Where.File == File)
      Tips.push_back({*Files.positionOf(Each.Where).Offset,
                      describeLoop(Each, Files, Subject.Root)});
  return Tips;
}

Edits Reviewer::perform(const Action &Chosen, bool MayCreateFiles) const {
  bool Reverts = Chosen.Kind == Action::Revert;
  auto Opened = open(*this, Reverts ? Command::Revert : Command::Lsp);
  if (!Opened)
    return {.Failure = toString(Opened.takeError())};
  Pipeline &Run = **Opened;
  Run.Given.CreatesNoFiles = !MayCreateFiles;
  if (Chosen.Kind == Action::Share)
    Run.Given.SharedLoop = Chosen.Where.Offset;
  if (!Reverts)
    Run.survey();
  if (Run.Found.reachesOtherUnits() ||
      (!Chosen.Where.File.empty() && Chosen.Where.File != File && !Reverts)) {
    Run.Subject.widen();
    Run.survey();
  }
  std::vector<Outcome> Outcomes = Reverts ? Run.reversals() : Run.decide();
  if (Chosen.Kind == Action::Share)
    return share(Run, std::move(Outcomes), Chosen.Where);
  erase_if(Outcomes, [&](const Outcome &Each) {
    return Chosen.Kind == Action::ApplyAll
               ? spansIn(Each, File).empty()
               : Each.Where != Chosen.Where || Each.Rewrite != Chosen.Rewrite;
  });
  bool Renews =
      Chosen.Kind == Action::ApplyAll || Chosen.Rewrite == HelpersBlock;
  Patch Made(Run, Outcomes,
             Reverts  ? Patch::Removal
             : Renews ? Patch::Upkeep
                      : Patch::Alone);
  Edits Result{Made.Result.allChanges()};
  if (Result.Changes.empty() || !Made.Result.Failed.empty())
    Result.Failure = Run.Errors.empty() ? "there is nothing to change any more"
                                        : Run.Errors.begin()->Text;
  return Result;
}

} // namespace hone::lsp
