#include "report/Report.h"

#include "hone/rewriters/Marks.h"
#include "project/Paths.h"
#include "report/Diagnostics.h"
#include "report/Hotspots.h"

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

JSON jsonOf(const Hotspot &Hot, StringRef Root, Sources &Files) {
  JSON Entry{{"share", Hot.Part}, {"name", Hot.Name}, {"loop", Hot.IsLoop}};
  if (!Hot.Where.File.empty())
    addPosition(Entry, Hot.Where, Root, Files);
  Entry["findings"] = JSON::array();
  for (const auto &[Text, Code, Where] : Hot.Findings) {
    Entry["findings"].push_back({{"code", Code}, {"message", Text}});
    if (!Where.File.empty())
      addPosition(Entry["findings"].back(), Where, Root, Files);
  }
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

} // namespace

std::string shownLineOf(const Position &Where, Sources &Files) {
  if (!Where.Offset)
    return Where.File.empty() ? "" : shownPath(Where.File);
  return shownPath(Where.File) + ":" +
         utostr(lineColumnOf(*Files[Where.File].Text, *Where.Offset).Line);
}

void printOmissions(raw_ostream &OS, const Project &Subject,
                    ArrayRef<std::string> Headers) {
  std::set<std::string> Folders;
  std::map<StringRef, size_t> Languages;
  for (StringRef Path : concat<const std::string>(Subject.Sources, Headers)) {
    if (!Subject.Aims.empty() && none_of(Subject.Aims, [&](const Aim &Each) {
          return Each.IsFolder && isInside(Path, Each.Path);
        }))
      continue;
    if (StringRef Vendor = Subject.Filter.vendorOf(Path); !Vendor.empty())
      Folders.insert(shownPath(Vendor));
    else if (!foreignLanguageOf(Path).empty() && Subject.Filter.admits(Path))
      ++Languages[foreignLanguageOf(Path)];
  }
  if (!Folders.empty())
    printDiagnostic(OS, Severity::Note,
                    "vendored code is left alone unless you name it: " +
                        join(Folders, ", "));
  for (auto [Name, Count] : Languages)
    printDiagnostic(OS, Severity::Note,
                    "passed over " + counted(Count, (Name + " file").str()) +
                        "; hone reads C, C++ and CUDA");
}

std::string shellQuoted(StringRef Word) {
  bool IsPlain = all_of(Word, [](char C) {
    return isAlnum(C) || StringRef("_-+=/.,:").contains(C);
  });
  return IsPlain && !Word.empty()
             ? Word.str()
             : "'" + join(split(Word, '\''), "'\\''") + "'";
}

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun +
          (Count == 1            ? ""
           : Noun.ends_with("s") ? "es"
                                 : "s"))
      .str();
}

std::string jsonReport(ArrayRef<Outcome> Outcomes, ArrayRef<Hotspot> Hotspots,
                       const Problems &Errors, Mood Tone, StringRef Root,
                       Sources &Files) {
  JSON Report{
      {"schema", 1}, {"candidates", JSON::array()}, {"errors", JSON::array()}};
  for (const Outcome &Each : Outcomes) {
    JSON Entry{{"rewrite", Each.Rewrite}, {"name", Each.Name}};
    addPosition(Entry, Each.Where, Root, Files);
    Entry["line"] = Entry.value("line", 1);
    Entry["status"] = nameOf(statusOf(Each, Tone));
    if (Each.Time)
      Entry.update({{"share", Each.Time->Part},
                    {"share_is_upper_bound", Each.Time->IsUpperBound}});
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
  for (const Hotspot &Each : Hotspots)
    Report["hotspots"].push_back(jsonOf(Each, Root, Files));
  for (const Problem &Each : Errors) {
    JSON &Entry = Report["errors"].emplace_back();
    addPosition(Entry, Each.Where, Root, Files);
    Entry["message"] = Each.Text;
  }
  return Report.dump(2, ' ', false, JSON::error_handler_t::replace) + "\n";
}

void printNotices(raw_ostream &OS, ArrayRef<Notice> Notices, Sources &Files) {
  for (const Notice &Each : Notices) {
    print(OS, Each.Level, Each.Where, Each.Text, Each.Code, Files);
    for (const std::string &Note : Each.Notes)
      printDiagnostic(OS, Severity::Note, Note);
  }
}

void printAnnotations(raw_ostream &OS, ArrayRef<Notice> Notices, StringRef Root,
                      Sources &Files) {
  // With its line breaks escaped, a user's text cannot start another command.
  auto Escaped = [](StringRef Text, StringRef Special) {
    std::string Result;
    for (char C : printable(Text, /*Kept=*/"\r\n\t"))
      Result += Special.contains(C) ? "%" + toHex(StringRef(&C, 1))
                                    : std::string(1, C);
    return Result;
  };
  for (const auto &[Level, Where, Text, Code, Notes, About] : Notices) {
    OS << (Level == Severity::Error     ? "::error "
           : Level == Severity::Warning ? "::warning "
                                        : "::notice ");
    if (!Where.File.empty())
      OS << "file=" << Escaped(reportedPath(Where.File, Root), "%\r\n:,")
         << ",";
    if (Where.Offset) {
      auto [Line, Column] =
          lineColumnOf(*Files[Where.File].Text, *Where.Offset);
      OS << "line=" << Line << ",col=" << Column << ",";
    }
    OS << "title=hone" << (Code.empty() ? "" : " ") << Code
       << "::" << Escaped(Text, "%\r\n") << "\n";
  }
}

void printProblems(raw_ostream &OS, const Problems &Errors, Sources &Files) {
  printNotices(OS, noticesOf(Errors), Files);
}

void printSummary(raw_ostream &OS, ArrayRef<Outcome> Outcomes, size_t Errors,
                  Mood Tone, bool HintAtDeclines) {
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
  // One flag's advice may say all that another's does.
  std::erase_if(Flags, [All = Flags](StringRef Own) {
    return any_of(All, [&](StringRef Other) {
      return Other != Own && Other.contains(Own);
    });
  });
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
      Parts.back() += " (" + join(ByReason, ", ") +
                      (HintAtDeclines ? "; see --show-declined)" : ")");
  }
  if (Errors)
    Parts.push_back(counted(Errors, "error"));
  OS << "hone: " << (Parts.empty() ? "no candidates" : join(Parts, ", "))
     << "\n";
}

} // namespace hone
