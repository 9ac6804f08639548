#include "Report.h"

#include "Diagnostics.h"
#include "Paths.h"
#include "hone/rewriters/Marks.h"

#include "llvm/ADT/StringExtras.h"

#include <nlohmann/json.hpp>

using namespace llvm;
using JSON = nlohmann::ordered_json;

namespace hone {
namespace {

/// Stale code that a run replaced or removed is stale no longer.
Status statusOf(const Outcome &Result, Mood Tone) {
  if (Result.State != Status::Stale || Tone == Mood::Pending ||
      Result.Cause->Why == Reason::EditedBlock)
    return Result.State;
  if (Result.Planned)
    return Status::Rewritten;
  return Result.Cause->Why == Reason::SourceChanged ? Status::Stale
                                                    : Status::Declined;
}

StringRef nameOf(Status State) {
  constexpr StringLiteral Names[] = {"rewritten", "current", "stale",
                                     "declined"};
  return Names[unsigned(State)];
}

void addPosition(JSON &Entry, const Position &Where, StringRef Root,
                 Sources &Files) {
  Entry["file"] = reportedPath(Where.File, Root);
  if (!Where.Offset)
    return;
  auto [Line, Column] = lineColumnOf(*Files[Where.File].Text, *Where.Offset);
  Entry["line"] = Line;
  Entry["column"] = Column;
}

JSON jsonOf(const Remark &Said, StringRef Root, Sources &Files) {
  JSON Entry{{"code", infoOf(Said.Why).Code}, {"message", Said.Text}};
  if (!Said.Where.File.empty())
    addPosition(Entry, Said.Where, Root, Files);
  if (!infoOf(Said.Why).Advice.empty())
    Entry["advice"] = infoOf(Said.Why).Advice;
  return Entry;
}

void print(raw_ostream &OS, Severity Level, const Position &Where,
           const Twine &Text, StringRef Code, Sources &Files) {
  if (Where.Offset)
    return printDiagnostic(OS, Level, Text.str(), Code, shownPath(Where.File),
                           *Files[Where.File].Text, *Where.Offset);
  printDiagnostic(
      OS, Level,
      ((Where.File.empty() ? "" : shownPath(Where.File) + ": ") + Text).str());
}

std::string benefitOf(const Plan &Planned) {
  static const std::tuple<StringRef, StringRef, StringRef> Phrases[] = {
      {"loads_out_of_loops", "load", " out of loops"},
      {"stores_out_of_loops", "store", " out of loops"},
      {"accesses_removed", "access", " removed"},
      {"vectorisable_loops", "loop", " vectorisable"},
      {"read_only_pointers", "pointer", " read-only"},
      {"recursive_calls_removed", "recursive call", " removed"},
      {"nests_reordered", "nest", " reordered"},
      {"nests_tiled", "nest", " tiled"},
      {"tables", "table", " in place of repeated calls"}};
  auto Add = [&](std::vector<std::string> &To, StringRef Key, StringRef Noun,
                 StringRef Rest) {
    if (auto Known = Planned.Benefit.find(Key.str());
        Known != Planned.Benefit.end() && Known->second > 0)
      To.push_back(counted(Known->second, Noun) + Rest.str());
  };
  std::vector<std::string> Parts, Saved;
  for (auto [Key, Noun, Rest] : Phrases)
    Add(Parts, Key, Noun, Rest);
  Add(Saved, "loads_saved", "load", "");
  Add(Saved, "stores_saved", "store", "");
  if (!Saved.empty())
    Parts.push_back(join(Saved, " and ") + " saved per iteration");
  Add(Parts, "registers", "register", " used");
  return Parts.empty() ? "" : " (" + join(Parts, ", ") + ")";
}

void printCause(raw_ostream &OS, Severity Level, const Outcome &Result,
                StringRef Verdict, Sources &Files) {
  const Remark &Cause = *Result.Cause;
  const ReasonInfo &Info = infoOf(Cause.Why);
  std::string Text =
      ("'" + Result.Name + "' " + Verdict + ": " + Cause.Text).str();
  if (!Info.Advice.empty() &&
      !(Cause.Why == Reason::SourceChanged && Level == Severity::Remark))
    Text += ("; " + Info.Advice).str();
  print(OS, Level, Cause.Where.File.empty() ? Result.Where : Cause.Where, Text,
        Info.Code, Files);
}

void printNotes(raw_ostream &OS, const Plan &Planned) {
  if (Planned.Polly)
    printDiagnostic(
        OS, Severity::Note,
        Planned.Polly->Accepts
            ? ("Polly accepts its loops; compile with 'clang " + PollyFlags +
               "', and for threads add '" + PollyParallelFlags + "'")
                  .str()
            : "Polly leaves its loops alone: " + Planned.Polly->Why);
  for (const std::string &Each : Planned.Notes)
    printDiagnostic(OS, Severity::Note, Each);
}

void printOutcome(raw_ostream &OS, const Outcome &Result, Mood Tone,
                  Sources &Files) {
  bool IsDone = Tone == Mood::Done;
  for (const Remark &Each : Result.Warnings)
    print(OS, Severity::Warning, Each.Where,
          "'" + Result.Name + "' has a data race: " + Each.Text + "; " +
              infoOf(Each.Why).Advice,
          infoOf(Each.Why).Code, Files);
  switch (Result.State) {
  case Status::Current:
    return;
  case Status::Rewritten:
    print(OS, IsDone ? Severity::Remark : Severity::Warning, Result.Where,
          "'" + Result.Name + (IsDone ? "' is" : "' can be") + " rewritten" +
              benefitOf(*Result.Planned),
          Result.Rewrite, Files);
    return printNotes(OS, *Result.Planned);
  case Status::Stale:
    if (Result.Cause->Why == Reason::EditedBlock && IsDone)
      return; // Reported as an error.
    return printCause(OS, IsDone ? Severity::Remark : Severity::Warning, Result,
                      !IsDone          ? "is stale"
                      : Result.Planned ? "is regenerated"
                                       : "was stale",
                      Files);
  case Status::Declined:
    // Nothing can be done about these, or a warning has said it all.
    if (!is_contained({Reason::NoBenefit, Reason::NothingToSeparate,
                       Reason::NothingToKeep, Reason::DataRace,
                       Reason::DataSteers},
                      Result.Cause->Why))
      printCause(OS, Severity::Remark, Result, "is declined", Files);
  }
}

} // namespace

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun +
          (Count == 1            ? ""
           : Noun.ends_with("s") ? "es"
                                 : "s"))
      .str();
}

std::string jsonReport(ArrayRef<Outcome> Outcomes, const Problems &Errors,
                       Mood Tone, StringRef Root, Sources &Files) {
  JSON Report{
      {"schema", 1}, {"candidates", JSON::array()}, {"errors", JSON::array()}};
  for (const Outcome &Each : Outcomes) {
    JSON Entry{{"rewrite", Each.Rewrite}, {"name", Each.Name}};
    addPosition(Entry, Each.Where, Root, Files);
    Entry["line"] = Entry.value("line", 1);
    Entry["status"] = nameOf(statusOf(Each, Tone));
    if (Each.Planned) {
      Entry["exact"] = !Each.Planned->Inexact;
      Entry["benefit"] = Each.Planned->Benefit;
      if (const std::optional<PollyVerdict> &Polly = Each.Planned->Polly)
        Entry["polly"] = Polly->Accepts
                             ? JSON{{"accepts", true},
                                    {"flags", PollyFlags},
                                    {"parallel_flags", PollyParallelFlags}}
                             : JSON{{"accepts", false}, {"reason", Polly->Why}};
      if (!Each.Planned->Notes.empty())
        Entry["notes"] = Each.Planned->Notes;
    }
    if (Each.Cause && statusOf(Each, Tone) != Status::Rewritten)
      Entry["reason"] = jsonOf(*Each.Cause, Root, Files);
    for (const Remark &Warning : Each.Warnings)
      Entry["warnings"].push_back(jsonOf(Warning, Root, Files));
    Report["candidates"].push_back(std::move(Entry));
  }
  for (const Problem &Each : Errors) {
    JSON &Entry = Report["errors"].emplace_back();
    addPosition(Entry, Each.Where, Root, Files);
    Entry["message"] = Each.Text;
  }
  return Report.dump(2, ' ', false, JSON::error_handler_t::replace) + "\n";
}

void printOutcomes(raw_ostream &OS, ArrayRef<Outcome> Outcomes, Mood Tone,
                   Sources &Files) {
  std::set<std::tuple<StringRef, StringRef, StringRef>> Seen;
  for (const Outcome &Each : Outcomes)
    Seen.emplace(Each.Rewrite, Each.Where.File, Each.Name);
  // What became of a function's regions or its recursion says more than that
  // it has some.
  for (const Outcome &Each : Outcomes) {
    auto IsLeftTo = [&](StringRef Other) {
      return Each.State == Status::Declined && Each.Rewrite != Other &&
             Seen.contains({Other, Each.Where.File, Each.Name});
    };
    if (!IsLeftTo(RecursionRewrite) &&
        !(IsLeftTo("scalars") && Each.Cause->Why == Reason::ParallelRegion))
      printOutcome(OS, Each, Tone, Files);
  }
}

void printProblems(raw_ostream &OS, const Problems &Errors, Sources &Files) {
  for (const Problem &Each : Errors)
    print(OS, Severity::Error, Each.Where, Each.Text, "", Files);
}

void printSummary(raw_ostream &OS, ArrayRef<Outcome> Outcomes, size_t Errors,
                  Mood Tone) {
  std::map<Status, unsigned> Counts;
  std::map<StringRef, unsigned> Reasons;
  std::set<StringRef> Flags;
  unsigned Inexact = 0;
  for (const Outcome &Each : Outcomes) {
    ++Counts[statusOf(Each, Tone)];
    if (statusOf(Each, Tone) == Status::Declined)
      ++Reasons[infoOf(Each.Cause->Why).Code];
    if (Each.Planned && Each.Planned->Inexact &&
        Each.State != Status::Current) {
      ++Inexact;
      Flags.insert(Each.Planned->RestoringFlag);
    }
  }
  if (Inexact)
    printDiagnostic(OS, Severity::Note,
                    "the compiler may round differently in " +
                        counted(Inexact, "rewrite") +
                        "; for the same bits build with " +
                        join(Flags, " and ") + ", or pass --exact");

  std::vector<std::string> Parts, ByReason;
  for (auto [Code, Count] : Reasons)
    ByReason.push_back((Twine(Count) + " " + Code).str());
  for (auto [State, Count] : Counts) {
    bool IsPending = State == Status::Rewritten && Tone == Mood::Pending;
    Parts.push_back(
        (Twine(Count) + " " + (IsPending ? "to rewrite" : nameOf(State)))
            .str());
    if (State == Status::Declined)
      Parts.back() += " (" + join(ByReason, ", ") + ")";
  }
  if (Errors)
    Parts.push_back(counted(Errors, "error"));
  OS << "hone: " << (Parts.empty() ? "no candidates" : join(Parts, ", "))
     << "\n";
}

} // namespace hone
