#include "loops/NestWriter.h"

#include "text/Naming.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

using namespace schedule;
using Parameter = Description::Parameter;

NestWriter::NestWriter(const NestEditor &Edits, const Reordering &Own,
                       ArrayRef<Edit> Others)
    : Edits(Edits), U(Edits.U), Root(Own.Root), Source(Own.Source),
      Nest(Source.Nest), Order(Own.Order), Others(Others) {
  for (const Edit &Each : Others)
    InScope.insert(Each.Text);
}

std::string NestWriter::newName(const Twine &Stem) {
  return freshName(U, Stem, InScope);
}

std::string NestWriter::comment() const {
  static constexpr const char *Phrases[] = {
      "{0} distributed",
      "the loops over {0} fused",
      "{0} and {1} in tiles of registers",
      "{0} in vectors, around the loops in it",
      "{0} moved innermost",
      "iterations of {0} side by side",
      "iterations of {0} side by side, each behind the last",
      "{0} and {1} in tiles, which run as a wavefront",
      "{0} in tiles for the cache",
      "several steps of {0} in one pass over {1}",
      "{0} in strips, with what cannot be vectorised apart",
      "the odd iterations of {0} split off"};
  static_assert(std::size(Phrases) == Change::Edges + 1);
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Parts;
  for (const Change &Each : Order.Changes)
    Parts.insert(llvm::formatv(/*Validate=*/false, Phrases[Each.Kind],
                               nameOf(Each.Loops.front()),
                               nameOf(Each.Loops.back())));
  for (const schedule::Buffer &Each : Order.Buffers)
    if (Each.IsOnHeap)
      Parts.insert(Source.Arrays[Each.Array].Name + " packed");
  for (int Each : Order.Shared)
    Parts.insert(nameOf(Each) + " shared among threads");
  return "/* Reordered: " + llvm::join(Parts, "; ") + ". */";
}

std::string NestWriter::sizes() {
  static constexpr std::pair<StringRef, StringRef> Macros[] = {
      {"rows", "HONE_TILE_ROWS"},        {"columns", "HONE_TILE_BYTES"},
      {"jam", "HONE_TILE_JAM"},          {"sums", "HONE_TILE_SUMS"},
      {"lanes", "HONE_TILE_LANE_BYTES"}, {"strip", "HONE_TILE_STRIP"},
      {"share", "HONE_TILE_SHARE"},      {"chunk", "HONE_TILE_CHUNK"},
      {"side", "HONE_TILE_LINE"},        {"steps", "HONE_TILE_STEPS"},
      {"front", "HONE_TILE_FRONT"}};
  std::string Bytes = "8";
  if (auto [Number, Position] = Order.Element;
      Number != None && Position < int(Nest.Statements[Number].Uses.size())) {
    const Use &Own = Nest.Statements[Number].Uses[Position];
    const VarDecl *Variable = Source.Arrays[Own.Array].Variable;
    if (Variable || Own.Text != None)
      Bytes =
          "sizeof(" +
          (Variable ? Edits.typeOf(*Variable, *Root.Whole)
                    : Edits.typeOf(*Source.Statements[Number].Uses[Position])) +
          ")";
  }
  std::vector<std::string> All;
  for (auto [Kind, Id] : Order.Sizes) {
    Print.Sizes.insert(Id);
    std::string Macro = Macros[int(Kind)].second.str();
    if (Print.Used.contains(Id))
      All.push_back(Print.Names[Id] + " = " +
                    (Kind == Size::Columns || Kind == Size::Lanes
                         ? "HONE_ELEMENTS(" + Macro + ", " + Bytes + ")"
                         : Macro));
    else if (!Print.Names.contains(Id))
      Print.Names[Id] = newName("tile_" + Macros[int(Kind)].first);
  }
  return All.empty() ? "" : "enum { " + llvm::join(All, ", ") + " };";
}

std::string NestWriter::readingOf(const Parameter &Own) {
  using model::Term;
  if (!Own.Spelling.empty())
    return Own.Spelling;
  std::string First = Print.valueOf(Own.Operands.front()),
              Second = Print.valueOf(Own.Operands.back());
  if (Own.Operation == Term::Min || Own.Operation == Term::Max)
    return (Own.Operation == Term::Min ? "hone_least(" : "hone_most(") + First +
           ", " + Second + ")";
  if (Own.Operation == Term::Sum)
    return First;
  return (Own.Operands.front().asAtom() ? First : "(" + First + ")") +
         (Own.Operation == Term::Quotient ? " / " : " % ") + Second;
}

/// A size is read only after the tests that show that the original reads it.
std::vector<std::string>
NestWriter::entryTests(std::vector<std::string> &Declarations) {
  std::vector<std::vector<std::string>> Entered;
  Constraints Seen;
  for (Constraints Own : Order.Entered) {
    // A later test on the same sizes may be stronger.
    for (Polynomial &Each : Own)
      for (const Constraints &Later : Order.Entered)
        for (const Polynomial &Other : Later)
          Each = Each.leadOver(Other) > 0 ? Other : Each;
    llvm::erase_if(Own, [&](const Polynomial &Each) {
      return llvm::is_contained(Seen, Each);
    });
    llvm::append_range(Seen, Own);
    Entered.push_back(Print.testsOf(Own));
  }
  Constraints Premises = Source.Premises, Pays;
  llvm::erase_if(Premises, [&](const Polynomial &Each) {
    return llvm::any_of(Seen, [&](const Polynomial &Old) {
      return Each.leadOver(Old).value_or(-1) >= 0;
    });
  });
  for (const Polynomial &Each : Order.Pays)
    if (!llvm::is_contained(Pays, Each) &&
        llvm::none_of(Order.Pays, [&](const Polynomial &Stronger) {
          return Each.leadOver(Stronger) > 0;
        }))
      Pays.push_back(Each);
  std::vector<std::string> Late = Print.testsOf(Premises);
  if (std::vector<std::string> Worth = Print.testsOf(Pays); !Worth.empty())
    Late.push_back("HONE_PAYS(" + llvm::join(Worth, " && ") + ")");
  for (auto [Number, Own] : llvm::enumerate(Order.Buffers)) {
    if (!Own.IsOnHeap)
      continue;
    Polynomial Rows = 1;
    for (const Polynomial &Each : ArrayRef(Own.Extents).drop_back())
      Rows = Rows * Each;
    Print.IsComplete &= Own.Extents.size() <= 3;
    Declarations.push_back(declare(Number));
    Late.push_back("HONE_BORROW(" + BufferNames[Number] + ", " +
                   Print.valueOf(Rows) + ")");
  }

  std::map<int, std::vector<std::string>> Reads;
  std::vector<std::string> Variables;
  for (const Parameter &Each : llvm::reverse(Source.Parameters)) {
    if (!Each.IsNeeded && !Print.Used.contains(Each.Id))
      continue;
    std::string Name = Print.Names[Each.Id];
    Reads[Each.After].push_back(Each.IsPlain ? "HONE_IS_SIZE(" + Name + ")"
                                             : "HONE_READ(" + Name + ", " +
                                                   readingOf(Each) + ")");
    if (!Each.IsPlain)
      Variables.insert(Variables.begin(), Name + " = 0");
    llvm::append_range(Result.Readable, Each.Needs);
  }
  if (!Variables.empty())
    Declarations.push_back("int " + llvm::join(Variables, ", ") + ";");
  std::vector<std::string> Tests = Source.Tests;
  for (const Description::ArraySource &Each : Source.Arrays)
    if (Each.Variable && Each.Variable->getType()->isArrayType() &&
        Edits.Code.Uses.isDeclaredIn(*Each.Variable, *Root.Whole))
      if (std::string Cells = Edits.dimensionOf(*Each.Variable);
          !llvm::isDigit(Cells[1]))
        Tests.push_back("sizeof(char" + Cells +
                        ") <= " + llvm::itostr(MaxCells));
  for (const Description::LoopSource &Each : Source.Loops)
    if (std::string Test =
            "HONE_SAME_TYPE(" + Each.Variable->getNameAsString() + ", " +
            Each.Variable->getType().getCanonicalType().getAsString(
                U.ast().getPrintingPolicy()) +
            ")";
        !Edits.Code.Uses.isDeclaredIn(*Each.Variable, *Root.Whole) &&
        !llvm::is_contained(Tests, Test))
      Tests.push_back(Test);
  llvm::append_range(Tests, llvm::reverse(Reads[None]));
  for (auto [Loop, Own] : llvm::enumerate(Entered)) {
    llvm::append_range(Tests, Own);
    llvm::append_range(Tests, llvm::reverse(Reads[Loop]));
  }
  llvm::append_range(Tests, Late);
  return Tests;
}

/// Clang would test at once whether any row meets the pivot's, and one does.
NestWriter::Lines NestWriter::withOpaque(const std::string &Row, Lines Body) {
  std::string Copy = newName(Row + "_own");
  Body.Each.insert(Body.Each.begin(),
                   "__typeof__(" + Row + ") " + Row + " = " + Copy + ";");
  return {{"__typeof__(" + Row + ") " + Copy + " = " + Row + ";",
           "HONE_OPAQUE(" + Copy + ");", braced("", Body)}};
}

std::optional<NewNest> NestWriter::run() {
  constexpr size_t Width = 72;
  const reuse::FileText &Text = Edits.Text;
  reuse::Extent All = Edits.extentOf(Root, Root);
  std::string Indent = Edits.indentAt(All.Begin);
  Level = Edits.levelIn(Root);

  for (const Parameter &Each : Source.Parameters) {
    std::string Stem = stemOf(Each.Spelling);
    Print.Names[Each.Id] =
        Each.IsPlain ? Each.Spelling
        : Stem.empty() || Stem.size() > 24 || Stem.starts_with("_")
            ? newName("size")
            : newName(StringRef(Stem).lower() + "int");
  }
  sizes();
  for (auto [Number, Each] : llvm::enumerate(Order.Buffers))
    if (Each.IsOnHeap)
      BufferNames[Number] =
          newName(stemOf(Source.Arrays[Each.Array].Name) + "panel");
  Lines Fast = write(Order.Loops);
  if (const reuse::Node *Outer = Root.Enclosing;
      Outer && Outer->Counts &&
      llvm::is_contained(Order.Changes, Change{Change::Edges, {0}}) &&
      Nest.Loops[0].LowEdge + Nest.Loops[0].HighEdge == 0 &&
      variablesIn(*Root.Whole).contains(Outer->Counts->Variable))
    Fast = withOpaque(Outer->Counts->Variable->getNameAsString(), Fast);
  for (const std::string &Each : FromTiles)
    Fast.Each.push_back("HONE_IS_SET(" + Each + ");");

  Lines Block{{comment(), "HONE_TILED"}};
  std::vector<std::string> Declarations;
  std::string Condition;
  size_t Column = 0;
  for (const std::string &Each : entryTests(Declarations)) {
    bool Breaks = Column + Each.size() > Width;
    Condition += (Condition.empty() ? ""
                  : Breaks          ? " &&\n    "
                                    : " && ") +
                 Each;
    Column = (Breaks ? 0 : Column) + Each.size() + 4;
  }
  if (std::string Sizes = sizes(); !Sizes.empty())
    Block.Each.push_back(Sizes);
  llvm::append_range(Block.Each, Declarations);
  std::vector<Edit> InOriginal = Others.vec();
  for (reuse::Extent Line : Text.openMPIn(All))
    InOriginal.push_back({Line.Begin, Line.End - Line.Begin});
  Block.Each.push_back(
      braced("if (" + (Condition.empty() ? "1" : Condition) + ")", Fast) +
      braced(" else", {{Edits.linesOf(All, InOriginal)}}));
  for (auto [Number, Each] : llvm::enumerate(Order.Buffers))
    if (Each.IsOnHeap)
      Block.Each.push_back("hone_give_back(" + BufferNames[Number] + ");");

  Result.Change = {All.Begin, All.End - All.Begin,
                   indented(braced("", Block), Indent)};
  return Print.IsComplete ? std::optional(std::move(Result)) : std::nullopt;
}

std::optional<NewNest> writeNest(const NestEditor &Edits, const Reordering &Own,
                                 ArrayRef<Edit> Others) {
  return NestWriter(Edits, Own, Others).run();
}

} // namespace hone
