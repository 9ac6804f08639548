// Lines are matched as in patience diff: first those that occur once on each
// side, then likewise between those. The lines that tell a function from its
// clone are such lines, so the two are not confused, as they may be in a
// shortest diff. Myers' algorithm matches what remains.

#include "edit/UnifiedDiff.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

using namespace llvm;

namespace hone {
namespace {

constexpr int ContextLines = 3;

/// These two keep the time linear in the number of lines. Beyond them a diff is
/// still right, but may be longer than it has to be.
constexpr int MaxPatienceDepth = 16;
constexpr int MaxSearchedEdits = 1024;

/// Each line keeps its '\n', so a last line without one differs from the rest.
std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
    Text = Text.drop_front(Lines.back().size());
  }
  return Lines;
}

/// A line number, from 0, on each side.
struct Point {
  int Old = 0, New = 0;
  Point operator+(int Lines) const { return {Old + Lines, New + Lines}; }
  bool operator==(const Point &) const = default;
};

/// The lines from Begin up to End, on each side.
struct Region {
  Point Begin, End;
  int oldSize() const { return End.Old - Begin.Old; }
  int newSize() const { return End.New - Begin.New; }
  bool isOneSided() const { return oldSize() == 0 || newSize() == 0; }
  Region operator+(int Lines) const { return {Begin + Lines, End + Lines}; }
};

/// The longest subsequence of \p Points, which rise in Old, that rises in New.
std::vector<Point> longestRisingChain(ArrayRef<Point> Points) {
  std::vector<int> Tails, Previous(Points.size());
  for (int I = 0, Size = Points.size(); I < Size; ++I) {
    auto Pile = partition_point(
        Tails, [&](int Tail) { return Points[Tail].New < Points[I].New; });
    Previous[I] = Pile == Tails.begin() ? -1 : Pile[-1];
    if (Pile == Tails.end())
      Tails.push_back(I);
    else
      *Pile = I;
  }
  std::vector<Point> Chain;
  for (int I = Tails.empty() ? -1 : Tails.back(); I >= 0; I = Previous[I])
    Chain.push_back(Points[I]);
  std::ranges::reverse(Chain);
  return Chain;
}

/// Finds the regions in which two texts differ.
class Matcher {
public:
  Matcher(ArrayRef<StringRef> OldLines, ArrayRef<StringRef> NewLines) {
    DenseMap<StringRef, unsigned> Numbers;
    for (StringRef Line : OldLines)
      Old.push_back(Numbers.try_emplace(Line, Numbers.size()).first->second);
    for (StringRef Line : NewLines)
      New.push_back(Numbers.try_emplace(Line, Numbers.size()).first->second);
  }

  std::vector<Region> changes() && {
    compare({{0, 0}, {int(Old.size()), int(New.size())}}, 0);
    return std::move(Changes);
  }

private:
  bool matches(Point P) const { return Old[P.Old] == New[P.New]; }

  void addChange(Region R) {
    if (R.Begin == R.End)
      return;
    if (!Changes.empty() && Changes.back().End == R.Begin)
      Changes.back().End = R.End;
    else
      Changes.push_back(R);
  }

  void compare(Region R, int Depth) {
    while (!R.isOneSided() && matches(R.Begin))
      R.Begin = R.Begin + 1;
    while (!R.isOneSided() && matches(R.End + -1))
      R.End = R.End + -1;

    std::vector<Point> Anchors;
    if (!R.isOneSided() && Depth < MaxPatienceDepth)
      Anchors = longestRisingChain(uniqueMatches(R));
    if (Anchors.empty()) {
      while (!R.isOneSided())
        R.Begin = followShortestPath(R);
      addChange(R);
      return;
    }
    for (Point Anchor : Anchors) {
      compare({R.Begin, Anchor}, Depth + 1);
      R.Begin = Anchor + 1;
    }
    compare(R, Depth + 1);
  }

  /// The lines that occur exactly once on each side of \p R.
  std::vector<Point> uniqueMatches(Region R) const {
    struct Uses {
      int InOld = 0, InNew = 0, LastInNew = 0;
    };
    DenseMap<unsigned, Uses> ByLine;
    for (int I = R.Begin.Old; I < R.End.Old; ++I)
      ++ByLine[Old[I]].InOld;
    for (int I = R.Begin.New; I < R.End.New; ++I)
      if (auto It = ByLine.find(New[I]); It != ByLine.end()) {
        ++It->second.InNew;
        It->second.LastInNew = I;
      }
    std::vector<Point> Matches;
    for (int I = R.Begin.Old; I < R.End.Old; ++I)
      if (Uses Line = ByLine.lookup(Old[I]); Line.InOld == 1 && Line.InNew == 1)
        Matches.push_back({I, Line.LastInNew});
    return Matches;
  }

  /// Myers' greedy search, cut off so that its table has a bounded size. Adds
  /// the changes on the path that gets furthest into \p R, and returns its end.
  Point followShortestPath(Region R) {
    // Reach[D][I] is the furthest point after D edits of which I are deletions.
    constexpr Point Nowhere{-1, -1};
    std::vector<std::vector<Point>> Reach;
    auto LastEdit = [&](int D, int I) {
      Region Edit{Nowhere, Nowhere};
      if (Point P = I < D ? Reach[D - 1][I] : Nowhere;
          P != Nowhere && P.New < R.End.New)
        Edit = {P, {P.Old, P.New + 1}};
      if (Point P = I > 0 ? Reach[D - 1][I - 1] : Nowhere;
          P != Nowhere && P.Old < R.End.Old && P.Old >= Edit.End.Old)
        Edit = {P, {P.Old + 1, P.New}};
      return Edit;
    };

    bool Arrived = false;
    for (int D = 0; D <= MaxSearchedEdits && !Arrived; ++D) {
      std::vector<Point> &Row = Reach.emplace_back(D + 1);
      for (int I = 0; I <= D; ++I) {
        Point P = D == 0 ? R.Begin : LastEdit(D, I).End;
        while (P != Nowhere && !Region{P, R.End}.isOneSided() && matches(P))
          P = P + 1;
        Row[I] = P;
        Arrived |= P == R.End;
      }
    }

    // Of points that are equally far, take the one that evens out the sides.
    auto Best = std::ranges::min_element(Reach.back(), {}, [&](Point P) {
      Region Rest{P, R.End};
      return std::pair(Rest.oldSize() + Rest.newSize(),
                       std::abs(Rest.oldSize() - Rest.newSize()));
    });
    std::vector<Region> Path;
    for (int D = Reach.size() - 1, I = Best - Reach.back().begin(); D > 0;
         --D) {
      Path.push_back(LastEdit(D, I));
      I -= Path.back().oldSize();
    }
    for (Region Edit : reverse(Path))
      addChange(Edit);
    return *Best;
  }

  std::vector<unsigned> Old, New; ///< Equal lines have equal numbers.
  std::vector<Region> Changes;
};

/// How badly a block reads if it starts or ends just above line \p At. Best is
/// beside a blank line, at the outermost level, and not above a closing brace.
int costOfCut(ArrayRef<StringRef> Lines, size_t At) {
  if (At == 0 || At == Lines.size())
    return 0;
  bool AboveBlank = Lines[At].trim().empty();
  bool BelowBlank = Lines[At - 1].trim().empty();
  StringRef Next = Lines[std::min(At + AboveBlank, Lines.size() - 1)];
  StringRef Code = Next.ltrim(" \t");
  int Depth = Next.size() - Code.size() + Code.starts_with("}");
  return 4 * Depth + (AboveBlank ? 1 : BelowBlank ? 0 : 2);
}

/// A block of added or removed lines can slide where the line that enters it
/// equals the one that leaves. Joins the blocks that can meet in this way, and
/// moves the others to where they read best.
std::vector<Region> tidy(std::vector<Region> Changes, ArrayRef<StringRef> Old,
                         ArrayRef<StringRef> New) {
  std::vector<Region> Tidy;
  // Changes is now a stack, to which a joined block returns.
  std::ranges::reverse(Changes);
  while (!Changes.empty()) {
    Region R = Changes.back();
    Changes.pop_back();
    if (!R.isOneSided()) {
      Tidy.push_back(R);
      continue;
    }
    bool Adds = R.oldSize() == 0;
    ArrayRef<StringRef> Lines = Adds ? New : Old;
    int Point::*Side = Adds ? &Point::New : &Point::Old;
    int Begin = R.Begin.*Side, End = R.End.*Side;
    int Above = Tidy.empty() ? 0 : Tidy.back().End.*Side;
    int Below = Changes.empty() ? Lines.size() : Changes.back().Begin.*Side;

    int Up = 0, Down = 0;
    while (Begin + Up > Above && Lines[Begin + Up - 1] == Lines[End + Up - 1])
      --Up;
    while (End + Down < Below && Lines[Begin + Down] == Lines[End + Down])
      ++Down;

    if (!Tidy.empty() && Begin + Up == Above) {
      Changes.push_back({Tidy.back().Begin, R.End + Up});
      Tidy.pop_back();
    } else if (!Changes.empty() && End + Down == Below) {
      Changes.back().Begin = R.Begin + Down;
    } else {
      auto Cost = [&](int By) {
        return costOfCut(Lines, Begin + By) + costOfCut(Lines, End + By);
      };
      int Best = Down;
      for (int By = Down - 1; By >= Up; --By)
        if (Cost(By) < Cost(Best))
          Best = By;
      Tidy.push_back(R + Best);
    }
  }
  return Tidy;
}

void printLines(raw_ostream &OS, char Sign, ArrayRef<StringRef> Lines,
                int Begin, int End) {
  for (StringRef Line : Lines.slice(Begin, End - Begin)) {
    OS << Sign << Line;
    if (!Line.ends_with("\n"))
      OS << "\n\\ No newline at end of file\n";
  }
}

/// An empty range is named by the line before it.
std::string formatRange(int Begin, int Size) {
  std::string Start = std::to_string(Size == 0 ? Begin : Begin + 1);
  return Size == 1 ? Start : Start + "," + std::to_string(Size);
}

void printHunk(raw_ostream &OS, ArrayRef<Region> Changes,
               ArrayRef<StringRef> Old, ArrayRef<StringRef> New) {
  Point First = Changes.front().Begin, Last = Changes.back().End;
  Region Hunk{First + -std::min(ContextLines, First.Old),
              Last + std::min<int>(ContextLines, Old.size() - Last.Old)};
  OS << "@@ -" << formatRange(Hunk.Begin.Old, Hunk.oldSize()) << " +"
     << formatRange(Hunk.Begin.New, Hunk.newSize()) << " @@\n";
  int Printed = Hunk.Begin.Old;
  for (const Region &Change : Changes) {
    printLines(OS, ' ', Old, Printed, Change.Begin.Old);
    printLines(OS, '-', Old, Change.Begin.Old, Change.End.Old);
    printLines(OS, '+', New, Change.Begin.New, Change.End.New);
    Printed = Change.End.Old;
  }
  printLines(OS, ' ', Old, Printed, Hunk.End.Old);
}

void printHunks(raw_ostream &OS, StringRef Before, StringRef After) {
  std::vector<StringRef> Old = splitLines(Before), New = splitLines(After);
  std::vector<Region> Changes = tidy(Matcher(Old, New).changes(), Old, New);
  for (ArrayRef<Region> Rest = Changes; !Rest.empty();) {
    size_t Count = 1;
    while (Count < Rest.size() &&
           Rest[Count].Begin.Old - Rest[Count - 1].End.Old <= 2 * ContextLines)
      ++Count;
    printHunk(OS, Rest.take_front(Count), Old, New);
    Rest = Rest.drop_front(Count);
  }
}

/// Quotes as git does, and for spaces too, which patch cannot always read bare.
std::string quotePath(const std::string &Path) {
  std::string Escaped;
  raw_string_ostream OS(Escaped);
  for (unsigned char C : Path) {
    if (C == '"' || C == '\\')
      OS << '\\' << C;
    else if (isPrint(C))
      OS << C;
    else
      OS << format("\\%03o", C);
  }
  if (Escaped == Path && !StringRef(Path).contains(' '))
    return Path;
  return '"' + Escaped + '"';
}

} // namespace

std::vector<Edit> lineEdits(StringRef Before, StringRef After) {
  std::vector<StringRef> Old = splitLines(Before), New = splitLines(After);
  auto Start = [](StringRef Text, ArrayRef<StringRef> Lines, size_t Line) {
    return unsigned(Line < Lines.size() ? Lines[Line].data() - Text.data()
                                        : Text.size());
  };
  std::vector<Edit> Edits;
  for (auto [Begin, End] : tidy(Matcher(Old, New).changes(), Old, New)) {
    unsigned Offset = Start(Before, Old, Begin.Old);
    Edits.push_back(
        {Offset, Start(Before, Old, End.Old) - Offset,
         After.slice(Start(After, New, Begin.New), Start(After, New, End.New))
             .str()});
  }
  return Edits;
}

std::string unifiedDiff(StringRef Name, std::optional<StringRef> Before,
                        std::optional<StringRef> After) {
  if (Before == After)
    return "";
  std::string OldName = quotePath("a/" + Name.str());
  std::string NewName = quotePath("b/" + Name.str());
  std::string Diff;
  raw_string_ostream OS(Diff);
  OS << "diff --git " << OldName << ' ' << NewName << '\n';
  if (!Before || !After)
    OS << (Before ? "deleted" : "new") << " file mode 100644\n";

  StringRef OldText = Before.value_or(""), NewText = After.value_or("");
  if (OldText.empty() && NewText.empty()) {
    // With no hunk to go by, patch looks for git's hash of the empty file.
    OS << (Before ? "index e69de29..0000000\n" : "index 0000000..e69de29\n");
    return Diff;
  }
  OS << "--- " << (Before ? OldName : "/dev/null") << '\n';
  OS << "+++ " << (After ? NewName : "/dev/null") << '\n';
  printHunks(OS, OldText, NewText);
  return Diff;
}

std::string colourDiff(StringRef Diff) {
  constexpr StringRef Bold = "\033[1m", Red = "\033[31m", Green = "\033[32m",
                      Cyan = "\033[36m", Reset = "\033[m";
  std::string Coloured;
  raw_string_ostream OS(Coloured);
  // "--- x" is a header before the first hunk, and a removed line after it.
  bool InHeader = true;
  for (StringRef Line : splitLines(Diff)) {
    InHeader = Line.starts_with("diff ") || (InHeader && Line.front() != '@');
    StringRef Colour = InHeader              ? Bold
                       : Line.front() == '@' ? Cyan
                       : Line.front() == '-' ? Red
                       : Line.front() == '+' ? Green
                                             : "";
    StringRef Text = Line.rtrim("\r\n");
    if (Colour.empty())
      OS << Line;
    else
      OS << Colour << Text << Reset << Line.drop_front(Text.size());
  }
  return Coloured;
}

} // namespace hone
