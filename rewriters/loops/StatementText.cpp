#include "loops/NestWriter.h"

#include "region/Surroundings.h"
#include "text/Naming.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace hone {

using namespace schedule;
using reuse::Node;
using reuse::Reference;

Polynomial NestWriter::valueAt(const Code &Leaf, const Polynomial &P) const {
  return P.substitute([&](AtomId Id) {
    return Leaf.Counters.contains(Id) ? Leaf.Counters.at(Id) : atom(Id);
  });
}

const Reference &NestWriter::elementOf(const schedule::Buffer &Own) const {
  ArrayRef<Use> Uses = Nest.Statements[Own.Statement].Uses;
  return *Source.Statements[Own.Statement]
              .Uses[llvm::find_if(Uses,
                                  [&](const Use &Each) {
                                    return Each.Text == Own.Text;
                                  }) -
                    Uses.begin()];
}

std::string NestWriter::declare(int Number) {
  const schedule::Buffer &Own = Order.Buffers[Number];
  const Description::ArraySource &Array = Source.Arrays[Own.Array];
  std::string Type, Dimensions, &Name = BufferNames[Number];
  if (Own.Text != None) {
    Type = Edits.typeOf(elementOf(Own));
    if (std::optional<Assumption> Test = typeTestOf(elementOf(Own).At, Type))
      Result.Assumed.push_back(*Test);
  } else {
    Type = Edits.typeOf(*Array.Variable, *Root.Whole);
  }
  if (Own.IsOnHeap) {
    std::string Row = newName(stemOf(Array.Name) + "row");
    return "typedef " + Type + " " + Row + "[" +
           Print.valueOf(Own.Extents.back()) + "];\n" + Row + " *" + Name +
           " = 0;";
  }

  bool IsInside = Own.Text == None &&
                  Edits.Code.Uses.isDeclaredIn(*Array.Variable, *Root.Whole);
  if (Own.Text == None && Nest.Arrays[Own.Array].HasCells)
    Dimensions = IsInside ? Edits.dimensionOf(*Array.Variable)
                          : "[HONE_CELLS(" + Array.Name + ")]";
  for (const Polynomial &Each : Own.Extents)
    Dimensions += "[" + Print.valueOf(Each) + "]";
  Name = IsInside && Own.Extents.empty() &&
                 !Edits.Code.Uses.hasNamesake(*Array.Variable)
             ? Array.Name
             : newName(stemOf(Array.Name) +
                       (Own.Extents.empty() ? "own" : "tile"));
  return Type + " " + Name + Dimensions + ";";
}

std::string NestWriter::subscriptsOf(const Code &Leaf, int Number) {
  const schedule::Buffer &Own = Order.Buffers[Number];
  std::vector<Polynomial> Subscripts = Leaf.Places.at(Number);
  // A panel has two dimensions, however many loops it spans.
  if (Own.IsOnHeap && Subscripts.size() == 3)
    Subscripts = {Subscripts[0] * Own.Extents[1] + Subscripts[1],
                  Subscripts[2]};
  std::string Text;
  for (const Polynomial &Each : Subscripts)
    Text += "[" + Print.valueOf(Each) + "]";
  return Text;
}

std::vector<Edit> NestWriter::editsOf(const Code &Leaf, int Number) {
  const Description::StatementSource &Own = Source.Statements[Number];
  std::vector<Edit> All;
  for (int Each : llvm::make_first_range(Leaf.Places)) {
    const schedule::Buffer &Held = Order.Buffers[Each];
    std::string Subscripts = subscriptsOf(Leaf, Each);
    for (auto [Made, Written] :
         llvm::zip(Nest.Statements[Number].Uses, Own.Uses))
      if (Held.Text != None && Made.Text == Held.Text) {
        reuse::Extent Part = *Edits.Spelled.extentOf(*Written);
        All.push_back({Part.Begin, Part.End - Part.Begin,
                       BufferNames[Each] + Subscripts});
      }
    for (const Node *In : Held.Text == None ? Own.Written : reuse::Span())
      Edits.rename(*Source.Arrays[Held.Array].Variable, *In->Whole,
                   BufferNames[Each], Subscripts, All);
  }
  return All;
}

int NestWriter::placeOf(const Code &Leaf, const Decl *Variable) const {
  for (int Each : llvm::make_first_range(Leaf.Places))
    if (Source.Arrays[Order.Buffers[Each].Array].Variable == Variable)
      return Each;
  return None;
}

std::string NestWriter::statement(const Code &Leaf, int Number,
                                  ArrayRef<Edit> Own) {
  const Description::StatementSource &From = Source.Statements[Number];
  std::string Text = Edits.linesOf(
      Edits.extentOf(*From.Written.front(), *From.Written.back()), Own);
  if (From.Continues)
    return "do " + Text + " while (0);";
  const auto *Declarations = dyn_cast<DeclStmt>(From.Written.front()->Whole);
  if (Declarations && From.IsMerged)
    return braced("", {{Text}});
  if (!Declarations ||
      llvm::all_of(Declarations->decls(), [&](const Decl *Each) {
        return placeOf(Leaf, Each) == None && cast<VarDecl>(Each)->hasInit();
      }))
    return Text;

  std::vector<std::string> Assignments;
  for (const Decl *Each : Declarations->decls()) {
    const auto &Variable = cast<VarDecl>(*Each);
    if (!Variable.hasInit())
      continue;
    int Place = placeOf(Leaf, Each);
    Assignments.push_back(
        (Place != None ? BufferNames[Place] + subscriptsOf(Leaf, Place)
                       : Edits.typeOf(Variable, *Root.Whole) + " " +
                             Variable.getNameAsString()) +
        " = " +
        Edits.linesOf(
            *Edits.Text.extentOf(Variable.getInit()->getSourceRange()), Own) +
        ";");
  }
  return llvm::join(Assignments, "\n");
}

/// A variable from outside is left alone, until its last value is due.
std::string NestWriter::definition(int Number, ArrayRef<Edit> Own) const {
  const Description::Definition &From = Source.Definitions[Number];
  return (isa<DeclStmt>(From.Written->Whole)
              ? ""
              : "__typeof__(" + From.Variables[0]->getNameAsString() + ") ") +
         Edits.linesOf(Edits.extentOf(*From.Written, *From.Written), Own);
}

NestWriter::Lines NestWriter::withNames(std::map<int, std::string> Body,
                                        const Code &Leaf,
                                        const std::set<int> &Visible,
                                        ArrayRef<int> Loops,
                                        ArrayRef<Edit> Own) {
  Lines Made;
  std::set<std::string> Words;
  for (const std::string &Each : llvm::make_second_range(Body))
    Words.merge(wordsOf(U, Each, /*Expanded=*/true));
  for (int Number : llvm::reverse(Visible))
    if (const Description::Definition &Each = Source.Definitions[Number];
        llvm::any_of(Each.Variables, [&](const VarDecl *Variable) {
          return Words.contains(Variable->getNameAsString());
        })) {
      Body[Each.At.Order] = definition(Number, Own);
      Words.merge(wordsOf(U, Body[Each.At.Order], /*Expanded=*/true));
      Made.NeedsBraces = true;
    }
  for (int Loop : Loops) {
    const Description::LoopSource &Each = Source.Loops[Loop];
    if (!Words.contains(nameOf(Loop)) ||
        !Leaf.Counters.contains(Nest.Loops[Loop].Counter))
      continue;
    std::string Value = Print.valueOf(valueAt(Leaf, Each.Value));
    if (Value == nameOf(Loop))
      continue;
    // No `const`: the statements may ask for its type.
    Made.Each.push_back(Each.Variable->getType().getCanonicalType().getAsString(
                            U.ast().getPrintingPolicy()) +
                        " " + nameOf(Loop) + " = " + Value + ";");
    Made.NeedsBraces = true;
  }
  llvm::append_range(Made.Each, llvm::make_second_range(Body));
  return Made;
}

NestWriter::Lines NestWriter::run(const Code &Leaf) {
  std::vector<Edit> Own;
  std::set<int> Visible;
  bool NeedsBraces = false;
  for (int Number : Leaf.Statements) {
    llvm::append_range(Own, editsOf(Leaf, Number));
    const Description::StatementSource &From = Source.Statements[Number];
    Visible.insert(From.Visible.begin(), From.Visible.end());
    const Stmt &First = *From.Written.front()->Whole;
    const auto *Declarations = dyn_cast<DeclStmt>(&First);
    NeedsBraces |= Declarations && Declarations->isSingleDecl()
                       ? placeOf(Leaf, Declarations->getSingleDecl()) == None
                       : !isa<Expr>(First) || First.getEndLoc().isMacroID();
  }
  llvm::append_range(Own, Others);
  std::map<int, std::string> Body;
  for (int Number : Leaf.Statements)
    Body[Nest.Statements[Number].Order] = statement(Leaf, Number, Own);
  Lines Made = withNames(std::move(Body), Leaf, Visible,
                         Nest.Statements[Leaf.Statements[0]].Loops, Own);
  Made.NeedsBraces |= NeedsBraces;
  return Made;
}

NestWriter::Lines NestWriter::copy(const Code &Leaf) {
  int Number = Leaf.Buffers.front();
  const schedule::Buffer &Own = Order.Buffers[Number];
  const Reference &Element = elementOf(Own);
  std::string Cell = BufferNames[Number] + subscriptsOf(Leaf, Number),
              Memory = Edits.linesOf(*Edits.Spelled.extentOf(Element), Others);
  std::set<int> Needs;
  for (int Each : Source.Statements[Own.Statement].Needs)
    if (const Description::Definition &From = Source.Definitions[Each];
        llvm::any_of(From.Variables, [&](const VarDecl *Variable) {
          return variablesIn(*Element.Written).contains(Variable);
        })) {
      Needs.insert(Each);
      Needs.insert(From.Needs.begin(), From.Needs.end());
    }
  return withNames(
      {{INT_MAX, Leaf.Kind == Code::Fill ? Cell + " = " + Memory + ";"
                                         : Memory + " = " + Cell + ";"}},
      Leaf, Needs, Nest.Statements[Own.Statement].Loops, Others);
}

NestWriter::Lines NestWriter::keep(const Code &Leaf) {
  Lines Made;
  std::string Cell = newName("cell");
  for (int Each : Leaf.Buffers) {
    int Array = Order.Buffers[Each].Array;
    const std::string &Name = Source.Arrays[Array].Name;
    bool HasCells = Nest.Arrays[Array].HasCells;
    if (!HasCells && !Order.Buffers[Each].Extents.empty())
      FromTiles.insert(Name);
    Made.Each.push_back(llvm::formatv(
        /*Validate=*/false,
        HasCells ? "for (int {3} = 0; {3} < HONE_CELLS({0}); {3}++)\n"
                   "{4}{0}[{3}] = {1}[{3}]{2};"
                 : "{0} = {1}{2};",
        Name, BufferNames[Each], subscriptsOf(Leaf, Each), Cell, Level));
  }
  return Made;
}

NestWriter::Lines NestWriter::set(const Code &Leaf) {
  const Setter &Own = Nest.Setters[Leaf.Statements.front()];
  const Description::SetterSource &From =
      Source.Setters[Leaf.Statements.front()];
  if (From.Definition == None)
    return {{From.Variable->getNameAsString() + " = " +
             Print.valueOf(valueAt(Leaf, Own.Value)) + ";"}};
  const Description::Definition &Set = Source.Definitions[From.Definition];
  return withNames(
      {{INT_MAX,
        Edits.linesOf(Edits.extentOf(*Set.Written, *Set.Written), Others)}},
      Leaf, Set.Needs, Own.Loops, Others);
}

} // namespace hone
