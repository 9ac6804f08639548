#include "project/Survey.h"

#include "hone/rewriters/Rewriters.h"
#include "hone/rewriters/Vetoes.h"
#include "workers/Verdicts.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {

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

bool Survey::reachesOtherUnits() const {
  return any_of(Units, [](const Proposals &Unit) {
    return any_of(Unit.Exports,
                  [](const Candidate &Each) {
                    return Each.Planned.has_value();
                  }) ||
           any_of(Unit.Imports,
                  [](const Import &Each) { return !Each.Sites.empty(); });
  });
}

/// The models of the whole database. Adds to \p Purpose what they were made
/// from.
static std::vector<UnitModel> modelAll(const Project &Subject,
                                       const Options &Given, Sources &Files,
                                       Problems &Errors, std::string &Purpose,
                                       bool IsForThreads) {
  std::vector<ClangCommand> Commands = commandsFor(Subject, Files, Errors);
  append_range(Commands,
               commandsFor(Subject.OtherCommands, Subject, Files, Errors));
  auto Model = [&](Unit &U, Findings &Found) {
    if (U.generateIR(/*Symbolic=*/true))
      Found.Models.push_back(IsForThreads ? modelForThreads(U)
                                          : portableModelOf(U));
    return true;
  };
  std::vector<UnitModel> Models;
  std::string Stamps;
  for (Findings &Each :
       examineUnits(Commands, Given,
                    {IsForThreads ? "model for threads" : "model", Model},
                    Files, Errors)) {
    move(Each.Models, std::back_inserter(Models));
    Stamps += utostr(Each.Stamp) + " ";
  }
  Purpose += " among " + digestOf(Stamps);
  openMentioned(Models);
  return Models;
}

/// What a unit with errors defines counts as unknown.
static std::vector<LoopTraits> verdictsForThreads(const Project &Subject,
                                                  const Options &Given,
                                                  Sources &Files, bool IsWhole,
                                                  std::string &Purpose) {
  Problems Ignored;
  std::vector<UnitModel> Models =
      modelAll(Subject, Given, Files, Ignored, Purpose, /*IsForThreads=*/true);
  // A call that is added later must be right too.
  for (UnitModel &Model :
       IsWhole ? MutableArrayRef<UnitModel>() : MutableArrayRef(Models))
    for (const model::Function &Each : Model.Functions)
      Model.Published.push_back(Each.Symbol);
  Program Linked(Models, IsWhole);
  return combine(judgeLoops(Linked, std::vector<std::string>(Models.size()),
                            Given.Limits, Ignored));
}

/// A block remembers the options that shaped it. One for threads speaks only
/// for the loop that it opens, since a user may have chosen that alone.
static bool remembers(const Candidate &New, StringRef Option, Sources &Files) {
  const MarkedText &File = Files[New.Where.File].Marked;
  return any_of(File.Marks, [&](const Mark &Each) {
    if (Each.Kind != Mark::Block || Each.Header.Name != New.Name ||
        !Each.has(Option))
      return false;
    return Option == AllOption ||
           (Each.Header.Rewrite == New.Rewrite &&
            (New.Rewrite != ThreadsRewrite ||
             (Each.Body.find("HONE_PROVED_OR") != std::string::npos &&
              Each.offset() <= New.Where.Offset &&
              tokenise(StringRef(File.Original)
                           .slice(Each.offset(), New.Where.Offset),
                       Comments::Drop)
                  .empty())));
  });
}

template <typename Paths>
static bool haveThreads(const Paths &All, Sources &Files) {
  return any_of(All, [&](const std::string &Path) {
    return any_of(Files[Path].Marked.Marks,
                  [](const Mark &Each) { return Each.has(ParallelOption); });
  });
}

/// The budget that the command line gives, or else the one that \p New's
/// nearest block was made with.
static unsigned registersFor(const Candidate &New, const Options &Given,
                             Sources &Files) {
  if (Given.Registers)
    return *Given.Registers;
  unsigned Registers = DefaultRegisters, Nearest = UINT_MAX;
  for (const Mark &Each : Files[New.Where.File].Marked.Marks) {
    unsigned Distance = AbsoluteDifference(Each.offset(), New.Where.Offset);
    if (Each.Kind != Mark::Block || Each.Header.Rewrite != New.Rewrite ||
        Each.Header.Name != New.Name || Distance > Nearest)
      continue;
    Nearest = Distance;
    Registers = DefaultRegisters;
    for (StringRef Option : Each.Header.Options)
      if (Option.consume_front(RegistersOption))
        Option.getAsInteger(10, Registers);
  }
  return Registers;
}

static Survey survey(const Project &Subject, const Options &Given,
                     Sources &Files, Problems &Errors, bool WantsThreads) {
  std::string Purpose =
      "propose " + (Given.Registers ? utostr(*Given.Registers) : "");
  bool IsTransient = Given.Action == Command::Launch;
  Purpose += Given.All ? " all" : "";
  Purpose += IsTransient ? " for one build" : "";
  for (const Rewriter &Each : allRewriters())
    Purpose += Given.selects(Each.Name) ? " " + Each.Name.str() : "";
  std::vector<UnitModel> Models;
  if (Given.WholeProgram)
    Models = modelAll(Subject, Given, Files, Errors, Purpose,
                      /*IsForThreads=*/false);
  std::unique_ptr<Program> Whole =
      Given.WholeProgram && isWholeProgram(Errors)
          ? std::make_unique<Program>(Models, /*IsWhole=*/true)
          : nullptr;
  Purpose += Whole ? " whole" : "";
  Purpose += Given.Parallel ? " parallel" : "";
  Purpose += Given.SharedLoop ? " sharing " + utostr(*Given.SharedLoop) : "";
  Purpose += Given.Reassociate ? " reassociating" : "";
  std::vector<LoopTraits> Verdicts;
  if (WantsThreads && Given.selects(ThreadsRewrite))
    Verdicts = verdictsForThreads(Subject, Given, Files, bool(Whole), Purpose);
  auto Registers = [&](const Candidate &New) {
    return registersFor(New, Given, Files);
  };
  auto Has = [&](const Candidate &New, StringRef Option) {
    return (Option == AllOption        ? Given.All
            : Option == ParallelOption ? Given.Parallel
                                       : Given.Reassociate) ||
           remembers(New, Option, Files) ||
           (Option == ParallelOption && Given.SharedLoop &&
            Files.positionOf(New.Where) ==
                Position{Given.Operands.front(), Given.SharedLoop});
  };
  auto Propose = [&](Unit &U, Findings &Found) {
    Callers Known(U, Whole.get(), IsTransient);
    bool NeedsHost = false;
    for (const Rewriter &Each : allRewriters())
      if (Given.selects(Each.Name)) {
        NeedsHost = NeedsHost || Each.NeedsHost(U);
        Each.Propose(U, Known,
                     {Registers, Has, IsTransient, WantsThreads, Verdicts},
                     Found.Proposed);
      }
    applyVetoes(U, Found.Proposed);
    append_range(Found.Skeletons, skeletonsOf(U));
    return NeedsHost;
  };
  std::vector<Findings> Results = examineUnits(
      shareOf(commandsFor(Subject, Files, Errors), Given), Given,
      {Purpose, Propose, /*MayOmitFunctions=*/true}, Files, Errors);

  Survey Result{.IsComplete = Errors.empty() && Subject.Aims.empty() &&
                              Subject.OtherCommands.empty()};
  for (Findings &Found : Results) {
    Result.Units.push_back(std::move(Found.Proposed));
    move(Found.Skeletons, std::back_inserter(Result.Skeletons));
    for (SeenFile &Each : Found.Files)
      Result.Seen[Each.Path].push_back(std::move(Each));
  }
  auto Key = [](const Skeleton &Each) {
    return std::tie(Each.Where, Each.Name);
  };
  std::vector<Skeleton> &All = Result.Skeletons;
  std::ranges::stable_sort(All, {}, Key);
  All.erase(std::ranges::unique(All, {}, Key).begin(), All.end());
  return Result;
}

Survey surveyProject(const Project &Subject, const Options &Given,
                     Sources &Files, Problems &Errors) {
  bool WantsThreads =
      Given.Parallel || Given.SharedLoop || haveThreads(Subject.Sources, Files);
  Survey Result = survey(Subject, Given, Files, Errors, WantsThreads);
  // Only a parse finds the headers.
  if (!WantsThreads && haveThreads(make_first_range(Result.Seen), Files))
    return survey(Subject, Given, Files, Errors, /*WantsThreads=*/true);
  return Result;
}

} // namespace hone
