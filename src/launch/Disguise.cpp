#include "launch/Disguise.h"

#include "edit/TextIndex.h"
#include "edit/UnifiedDiff.h"
#include "hone/analyses/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace hone::launch {
namespace {

/// What a line of the copy is to be called.
struct Origin {
  enum OriginKind { Any, Exact, Like, Helpers } Kind = Any;
  unsigned Line = 0;
};

std::string trimmedLines(const TextIndex &Index, unsigned First,
                         unsigned Last) {
  std::string Text;
  for (unsigned Line : seq_inclusive(First, Last))
    Text += (Index.line(Line).trim() + "\n").str();
  return Text;
}

class Disguiser {
public:
  Disguiser(const SourceFile &Before, StringRef After, const Disguise &As)
      : Before(Before), After(After), As(As), Old(*Before.Text), New(After),
        Marked(readMarks(After)), Tokens(tokenise(After, Comments::Keep)),
        Origins(New.size()) {}

  Expected<std::string> run(ArrayRef<Outcome> Outcomes) {
    for (const Mark &Each : Marked.Marks)
      if (Each.Kind != Mark::Launch && Each.Kind != Mark::Pragma)
        placeGenerated(Each, Outcomes);
    for (const RawToken &Each : tokenise(Marked.Original, Comments::Drop))
      Origins[New.lineOf(Marked.fileOffsetOf(Each.Offset))] = {
          Origin::Exact, Old.lineOf(Before.Marked.fileOffsetOf(Each.Offset))};
    if (Error Failed = number())
      return Failed;
    if (Error Failed = redirectIncludes())
      return Failed;
    return applyEdits(After, std::move(Edits));
  }

private:
  /// Lines that a clone shares with its original, or has in their place, get
  /// those numbers. The others get the nearest.
  void placeGenerated(const Mark &Made, ArrayRef<Outcome> Outcomes) {
    unsigned First = New.lineOf(Made.FileOffset),
             Last = std::min<unsigned>(
                 New.size() - 1,
                 First + StringRef(Made.Redo.front().Text).trim().count('\n'));
    unsigned At = Before.Marked.fileOffsetOf(Made.offset());
    auto Distance = [&](const Outcome &Each) {
      const Span &Own = Each.Spans.front();
      return Each.Name != Made.Header.Name ||
                     Each.Rewrite != Made.Header.Rewrite
                 ? UINT_MAX
                 : AbsoluteDifference(std::clamp(At, Own.First, Own.Last), At);
    };
    const Outcome *Owner = min_element(
        Outcomes, [&](auto &A, auto &B) { return Distance(A) < Distance(B); });
    if (Made.Kind != Mark::Block || Owner == Outcomes.end() ||
        Distance(*Owner) == UINT_MAX) {
      for (unsigned Line : seq_inclusive(First, Last))
        Origins[Line] = Made.Header.Rewrite == HelpersBlock
                            ? Origin{Origin::Helpers, Line - First}
                            : Origin{Origin::Like, Old.lineOf(At)};
      return;
    }
    unsigned Source = Old.lineOf(Owner->Spans.front().First),
             End = Old.lineOf(Owner->Spans.front().Last);
    std::string Original = trimmedLines(Old, Source, End);
    unsigned Line = First, Done = 0;
    auto Pass = [&](StringRef OldLines, StringRef NewLines) {
      unsigned Replaced = OldLines.count('\n'), Added = NewLines.count('\n');
      for (unsigned I = 0; I < Added; ++I)
        Origins[Line++] = {
            Origin::Like,
            std::min(End, Source + std::min(I, std::max(Replaced, 1U) - 1))};
      Source += Replaced;
    };
    for (const Edit &Each :
         lineEdits(Original, trimmedLines(New, First, Last))) {
      StringRef Same = StringRef(Original).slice(Done, Each.Offset);
      Pass(Same, Same);
      Pass(StringRef(Original).substr(Each.Offset, Each.Length), Each.Text);
      Done = Each.Offset + Each.Length;
    }
    Pass(StringRef(Original).substr(Done), StringRef(Original).substr(Done));
    // Clang 14 names an offloaded region by its line, which must be its own.
    for (unsigned Each : seq_inclusive(First, Last))
      if (StringRef Text = New.line(Each);
          Text.contains("omp") && Text.contains("target"))
        Origins[Each] = {Origin::Like, unsigned(Old.size() + Each)};
  }

  Error number() {
    std::string Name;
    for (char C : As.Name)
      Name += (C == '"' || C == '\\' ? "\\" : "") + std::string(1, C);
    // The number that the compiler gives a line is its own plus this.
    std::optional<int> Shift;
    bool InHelpers = false;
    std::string Open;
    ArrayRef<RawToken> Rest = Tokens;
    for (unsigned Line = 0, Reached = 0; Line < New.size(); ++Line) {
      unsigned Start = New.offsetOf({Line, 0});
      for (bool AfterHash = false;
           !Rest.empty() && Rest.front().Offset < Start;) {
        const RawToken &Each = Rest.consume_front();
        Reached = Each.end();
        if (AfterHash && (Each.is("line") || Each.Kind == RawToken::Literal))
          return createStringError("it numbers its own lines");
        // A directive in inactive code does not count.
        if (AfterHash && (Each.Text.starts_with("el") || Each.is("endif")))
          Shift.reset();
        AfterHash = Each.InDirective && Each.is("#");
        if (!Each.InDirective && (Each.is("(") || Each.is("{")))
          Open += Each.Text;
        else if (!Each.InDirective && (Each.is(")") || Each.is("}")) &&
                 !Open.empty())
          Open.pop_back();
      }
      auto [Kind, Wanted] = Line == 0 ? Origin{Origin::Like} : Origins[Line];
      if (Kind == Origin::Any || (Shift == int(Wanted - Line) &&
                                  InHelpers == (Kind == Origin::Helpers)))
        continue;
      // Arguments of a macro take no directive.
      bool IsInside = Reached > Start ||
                      (Line > 0 && New.line(Line - 1).rtrim().ends_with("\\"));
      if (IsInside || (Open.ends_with('(') && Kind != Origin::Exact)) {
        if (Kind == Origin::Exact && Shift && Shift != int(Wanted - Line))
          return createStringError("line " + Twine(Wanted + 1) +
                                   " would lose its number");
        continue;
      }
      InHelpers = Kind == Origin::Helpers;
      Shift = int(Wanted - Line);
      Edits.push_back({Start, 0,
                       "#line " + utostr(Wanted + 1) + " \"" +
                           (InHelpers ? "<hone>" : Name) + "\"\n"});
    }
    return Error::success();
  }

  /// A search path would not do, since it applies to the headers' includes too.
  Error redirectIncludes() {
    std::vector<RawToken> Code = tokenise(After, Comments::Drop);
    for (size_t I = 1; I + 1 < Code.size(); ++I) {
      bool Tests = Code[I].Text.starts_with("__has_include") &&
                   Code[I + 1].is("(") && I + 2 < Code.size();
      if (!Tests &&
          !(Code[I].InDirective && Code[I - 1].is("#") &&
            is_contained({"include", "include_next", "import", "embed"},
                         Code[I].Text)))
        continue;
      const RawToken &Operand = Code[I + 1 + Tests];
      if (Operand.Kind == RawToken::Word)
        return createStringError("a macro names one of its includes");
      StringRef Header = Operand.Text.trim('"');
      if (Operand.Kind != RawToken::Literal || Header.starts_with("/"))
        continue;
      if (sys::fs::is_regular_file(As.Folder + Header))
        Edits.push_back({Operand.Offset + 1, 0, As.Folder});
      else if (sys::fs::exists(As.CopyFolder + "/" + Header))
        return createStringError("its copy would find another '" + Header +
                                 "'");
    }
    return Error::success();
  }

  const SourceFile &Before;
  StringRef After;
  const Disguise &As;
  TextIndex Old, New;
  MarkedText Marked;
  std::vector<RawToken> Tokens;
  std::vector<Origin> Origins;
  std::vector<Edit> Edits;
};

} // namespace

Expected<std::string> disguise(const SourceFile &Before, StringRef After,
                               ArrayRef<Outcome> Outcomes, const Disguise &As) {
  return Disguiser(Before, After, As).run(Outcomes);
}

} // namespace hone::launch
