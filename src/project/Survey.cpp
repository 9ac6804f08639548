#include "project/Survey.h"

#include "hone/rewriters/Rewriters.h"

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

/// The models of the whole database, unless a part of it has errors. Adds to
/// \p Purpose what they were made from.
static std::optional<std::vector<UnitModel>>
modelAll(const Project &Subject, const Options &Given, Sources &Files,
         Problems &Errors, std::string &Purpose) {
  std::vector<ClangCommand> Commands = commandsFor(Subject, Files, Errors);
  append_range(Commands, commandsFor(Subject.OtherCommands, Files, Errors));
  auto Model = [](Unit &U, Findings &Found) {
    if (U.generateIR(/*Symbolic=*/true))
      Found.Models.push_back(portableModelOf(U));
    return true;
  };
  std::vector<UnitModel> Models;
  std::string Stamps;
  for (Findings &Each :
       examineUnits(Commands, Given, {"model", Model}, Files, Errors)) {
    move(Each.Models, std::back_inserter(Models));
    Stamps += utostr(Each.Stamp) + " ";
  }
  if (!isWholeProgram(Errors))
    return std::nullopt;
  Purpose += " among " + digestOf(Stamps);
  openMentioned(Models);
  return Models;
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

Survey surveyProject(const Project &Subject, const Options &Given,
                     Sources &Files, Problems &Errors) {
  std::string Purpose =
      "propose " + (Given.Registers ? utostr(*Given.Registers) : "");
  bool IsTransient = Given.Action == Command::Launch;
  Purpose += Given.All ? " all" : "";
  Purpose += IsTransient ? " for one build" : "";
  for (const Rewriter &Each : allRewriters())
    Purpose += Given.selects(Each.Name) ? " " + Each.Name.str() : "";
  std::optional<std::vector<UnitModel>> Models =
      Given.WholeProgram ? modelAll(Subject, Given, Files, Errors, Purpose)
                         : std::nullopt;
  std::unique_ptr<Program> Whole =
      Models ? std::make_unique<Program>(*Models, /*IsWhole=*/true) : nullptr;
  auto Registers = [&](const Candidate &New) {
    return registersFor(New, Given, Files);
  };
  // A block remembers that it was asked for.
  auto IsForced = [&](const Candidate &New) {
    return Given.All ||
           any_of(Files[New.Where.File].Marked.Marks, [&](const Mark &Each) {
             return Each.Kind == Mark::Block && Each.Header.Name == New.Name &&
                    Each.has(AllOption);
           });
  };
  auto Propose = [&](Unit &U, Findings &Found) {
    Callers Known(U, Whole.get(), IsTransient);
    bool NeedsHost = false;
    for (const Rewriter &Each : allRewriters())
      if (Given.selects(Each.Name)) {
        NeedsHost = NeedsHost || Each.NeedsHost(U);
        Each.Propose(U, Known, {Registers, IsForced, IsTransient},
                     Found.Proposed);
      }
    return NeedsHost;
  };
  std::vector<Findings> Results =
      examineUnits(shareOf(commandsFor(Subject, Files, Errors), Given), Given,
                   {Purpose, Propose}, Files, Errors);

  Survey Result{.IsComplete = Errors.empty() && Subject.Aims.empty() &&
                              Subject.OtherCommands.empty()};
  for (Findings &Found : Results) {
    Result.Units.push_back(std::move(Found.Proposed));
    for (SeenFile &Each : Found.Files)
      Result.Seen[Each.Path].push_back(std::move(Each));
  }
  return Result;
}

} // namespace hone
