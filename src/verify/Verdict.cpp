#include "verify/Verdict.h"

#include "project/Paths.h"
#include "report/Diagnostics.h"
#include "report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <nlohmann/json.hpp>

using namespace llvm;
using JSON = nlohmann::ordered_json;

namespace hone::verify {

constexpr StringLiteral StandingNames[] = {"verified", "partly-ran",
                                           "never-ran", "differs"};

static JSON jsonOf(const Speedup &Measured) {
  constexpr StringLiteral Conclusions[] = {"faster", "slower", "no-change",
                                           "too-short"};
  return {{"conclusion", Conclusions[Measured.conclusion()]},
          {"median", Measured.median()},
          {"min", Measured.Ratios.front()},
          {"max", Measured.Ratios.back()},
          {"runs", Measured.Ratios.size()},
          {"original_seconds", Measured.OriginalSeconds}};
}

static std::string wordsFor(const Verdict &Each) {
  std::string Counts = formatv("the fast path ran in {0} of {1}", Each.Fast,
                               counted(Each.Fast + Each.Original, "call"));
  switch (Each.standing()) {
  case Verdict::Differs:
    return (Each.NeedsOthers
                ? "changes the result, together with other rewrites: "
                : "changes the result: ") +
           Each.Difference;
  case Verdict::NeverRan:
    return "is not verified: " +
           (Each.Original ? Counts : "the run never reached it");
  case Verdict::PartlyRan:
    return formatv(
        "is not verified: only {0} of its {1} guards ever passed; {2}",
        Each.Passed.size(), Each.Guards, Counts);
  case Verdict::Verified:
    break;
  }
  std::string Verdict = "is verified: ";
  if (Each.mostlyFails())
    Verdict = formatv("is verified, but {0:P1} of its calls take the original, "
                      "being small or failing the guard: ",
                      double(Each.Original) / (Each.Fast + Each.Original));
  return Verdict + Counts + (Each.Alone ? "; alone: " + Each.Alone->str() : "");
}

static unsigned lineOf(const Position &Where, Sources &Files) {
  return lineColumnOf(*Files[Where.File].Text, Where.Offset.value_or(0)).Line;
}

Verdict::Standing Verdict::standing() const {
  if (!Difference.empty())
    return Differs;
  if (Fast == 0)
    return NeverRan;
  // One kernel's clone may stand behind two guards.
  return Rewrites == 1 || Passed.size() == Guards ? Verified : PartlyRan;
}

bool Verdicts::differ() const {
  return !Intermittent.empty() || any_of(All, [](const Verdict &Each) {
    return Each.standing() == Verdict::Differs;
  });
}

void Verdicts::print(raw_ostream &OS, Sources &Files) const {
  constexpr Severity Levels[] = {Severity::Remark, Severity::Warning,
                                 Severity::Warning, Severity::Error};
  for (const Verdict &Each : All) {
    printDiagnostic(
        OS, Each.mostlyFails() ? Severity::Warning : Levels[Each.standing()],
        "'" + Each.Name + "' " +
            (Each.Time ? "(" + Each.Time->str() + " of the time) " : "") +
            wordsFor(Each),
        join(Each.Kinds, ", "), shownLineOf(Each.Where, Files));
    if (Each.IsFromContraction)
      printDiagnostic(
          OS, Severity::Note,
          "the compiler's fused multiply-adds are the cause: with "
          "-ffp-contract=off (nvcc: -fmad=false) both builds agree");
    else if (Each.standing() == Verdict::Differs)
      printDiagnostic(
          OS, Severity::Note,
          "look for a printed __LINE__, undefined behaviour, a data race or "
          "-ffast-math; without those, this is a defect in hone");
  }
  if (!Intermittent.empty())
    printDiagnostic(OS, Severity::Error,
                    "some runs with the rewrites differ: " + Intermittent);
  if (!Together) {
    if (!All.empty() && !differ())
      OS << "No fast path ran, so there is nothing to time.\n";
    return;
  }
  OS << (differ() ? "With the other rewrites" : "With the rewrites")
     << (Together->conclusion() == Speedup::NoChange ? " there is "
                                                     : " the program is ")
     << Together->str()
     << formatv("; the original takes {0:f3} s.\n", Together->OriginalSeconds);
  if (Added)
    OS << "Against the sources as they are: " << Added->str() << ".\n";
}

std::string Verdicts::summary() const {
  std::vector<std::string> Parts;
  for (auto [State, Name] : enumerate(StandingNames))
    if (size_t Count = count_if(
            All, [&](const Verdict &Each) { return Each.standing() == State; }))
      Parts.push_back(utostr(Count) + " " + join(split(Name, '-'), " "));
  return All.empty() ? "no rewrite to verify" : join(Parts, ", ");
}

std::string Verdicts::json(StringRef Root, const Problems &Errors,
                           Sources &Files) const {
  JSON Report{
      {"schema", 1}, {"rewrites", JSON::array()}, {"errors", JSON::array()}};
  for (const Verdict &Each : All) {
    JSON Entry{{"name", Each.Name},
               {"file", reportedPath(Each.Where.File, Root)},
               {"line", lineOf(Each.Where, Files)},
               {"kinds", Each.Kinds},
               {"status", StandingNames[Each.standing()]}};
    if (Each.standing() == Verdict::Differs)
      Entry.update({{"difference", Each.Difference},
                    {"alone", !Each.NeedsOthers},
                    {"contraction", Each.IsFromContraction}});
    else
      Entry.update({{"fast", Each.Fast}, {"original", Each.Original}});
    if (Each.Time)
      Entry["share"] = Each.Time->Part;
    if (Each.Alone)
      Entry["speedup"] = jsonOf(*Each.Alone);
    if (Each.IsDropped)
      Entry["skipped"] = true;
    Report["rewrites"].push_back(std::move(Entry));
  }
  if (Together)
    Report["speedup"] = jsonOf(*Together);
  if (Added)
    Report["added_speedup"] = jsonOf(*Added);
  if (!Intermittent.empty())
    Report["intermittent"] = Intermittent;
  for (const Problem &Each : Errors)
    Report["errors"].push_back({{"file", reportedPath(Each.Where.File, Root)},
                                {"message", Each.Text}});
  return Report.dump(2, ' ', false, JSON::error_handler_t::replace) + "\n";
}

} // namespace hone::verify
