#include "analyze/Analyze.h"

#include "cli/Commands.h"

#include "analyze/Formats.h"
#include "hone/analyses/Program.h"
#include "hone/analyses/recursion/Describe.h"
#include "report/Hotspots.h"
#include "report/Report.h"
#include "workers/Verdicts.h"

using namespace llvm;

namespace hone {
namespace {

void addFunctions(Unit &U, Findings &Found) {
  for (const clang::FunctionDecl *Each : U.functions())
    if (U.irOf(*Each))
      Found.Functions.push_back({Each->getNameAsString(),
                                 U.placeOf(Each->getLocation()),
                                 aliasTreeOf(U, *Each)});
}

/// Units that share a header each report what it defines.
template <typename T> void orderByPlace(std::vector<T> &All) {
  auto PlaceOf = [](const T &Each) { return std::tie(Each.Where, Each.Name); };
  std::ranges::stable_sort(All, {}, PlaceOf);
  All.erase(std::ranges::unique(All, {}, PlaceOf).begin(), All.end());
}

/// A line chooses the loop that starts on it.
template <typename T>
void select(std::vector<T> &All, const Project &Subject, Sources &Files) {
  erase_if(All, [&](const T &Each) {
    auto [File, Offset] = Files.positionOf(Each.Where);
    Span Head{File, Offset.value_or(0), Offset.value_or(0)};
    return !Subject.Filter.admits(File) ||
           !Subject.Filter.vendorOf(File).empty() ||
           !Subject.asksAbout(Head, Files);
  });
}

} // namespace

Analysis analyse(const Project &Subject, const Options &Given, Sources &Files,
                 Problems &Errors) {
  bool IsReported = true;
  auto Examine = [&](std::vector<ClangCommand> Commands) {
    // Verdicts are about the loops as written, which `omp simd` would replace.
    for (ClangCommand &Each : Commands)
      Each.Arguments.emplace_back("-fno-openmp-simd");
    std::string Purpose = !IsReported ? "loops"
                          : Given.Output == Format::Text
                              ? "loops, recursions"
                              : "loops, recursions, trees";
    return examineUnits(shareOf(std::move(Commands), Given), Given,
                        {Purpose,
                         [&](Unit &U, Findings &Found) {
                           if (IsReported && U.side() == Side::Host)
                             Found.Recursions = recursion::traitsOf(U);
                           if (!U.generateIR(/*Symbolic=*/false))
                             return false;
                           if (IsReported && Given.Output != Format::Text)
                             addFunctions(U, Found);
                           markThreadPrivate(U);
                           Found.Models.push_back(modelOf(U));
                           return true;
                         }},
                        Files, Errors);
  };

  Analysis Result;
  std::vector<UnitModel> Models;
  std::vector<std::string> Judged;
  for (Findings &Each : Examine(commandsFor(Subject, Files, Errors))) {
    Judged.resize(Judged.size() + Each.Models.size(), Each.Main);
    move(Each.Models, std::back_inserter(Models));
    move(Each.Functions, std::back_inserter(Result.Functions));
    move(Each.Recursions, std::back_inserter(Result.Recursions));
  }
  IsReported = false;
  if (Given.WholeProgram)
    for (Findings &Each :
         Examine(commandsFor(Subject.OtherCommands, Subject, Files, Errors)))
      move(Each.Models, std::back_inserter(Models));

  if (Given.Shard)
    return {};
  Program Linked(Models, Given.WholeProgram && isWholeProgram(Errors));
  Result.Loops = combine(judgeLoops(Linked, Judged, Given.Limits, Errors));
  select(Result.Loops, Subject, Files);
  select(Result.Functions, Subject, Files);
  select(Result.Recursions, Subject, Files);
  orderByPlace(Result.Functions);
  orderByPlace(Result.Recursions);
  return Result;
}

ExitStatus runAnalyze(const Options &Given) {
  Expected<Project> Subject = loadProject(Given);
  if (!Subject)
    return fail(Subject.takeError());
  Pipeline Run(std::move(*Subject), Given);
  Sources &Files = Run.Files;
  Problems Errors;
  Analysis Found = analyse(Run.Subject, Given, Files, Errors);
  if (Run.Subject.Samples || Given.Output == Format::HTML)
    Run.survey();
  Errors.merge(Run.Errors);
  if (Given.Shard)
    return finishShard(Given, Errors, Files);
  AnalysisReport Report{Found, Errors, Run.Subject.Root, Files,
                        Run.Weights ? &*Run.Weights : nullptr};
  // No loop has more time than the one around it, so that stays in front.
  std::ranges::stable_sort(Found.Loops, std::greater(),
                           [&](const LoopTraits &Each) {
                             return Report.timeOf(Each).value_or(Share()).Part;
                           });
  if (Given.Output == Format::HTML) {
    std::vector<Outcome> Outcomes = Run.decide();
    orderByTime(Outcomes);
    Report.Rewrites =
        jsonReport(Outcomes, hotspotsOf(Run, Outcomes, Mood::Pending), {},
                   Mood::Pending, Run.Subject.Root, Files);
  }
  auto *Print = Given.Output == Format::JSON   ? printJSON
                : Given.Output == Format::Dot  ? printDot
                : Given.Output == Format::HTML ? printHTML
                                               : printText;
  Print(outs(), Report);
  outs().flush();
  printProblems(errs(), Errors, Files);
  printOmissions(errs(), Run.Subject);
  errs() << "hone: "
         << count_if(Found.Loops, std::mem_fn(&LoopTraits::isParallel))
         << " of " << counted(Found.Loops.size(), "loop") << " parallel"
         << (Errors.empty() ? "" : ", " + counted(Errors.size(), "error"))
         << "\n";
  return Errors.empty() ? ExitDone : ExitError;
}

} // namespace hone
