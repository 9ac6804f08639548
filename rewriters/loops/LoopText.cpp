#include "loops/NestWriter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace hone {

using namespace schedule;

std::string NestWriter::braced(const std::string &Head,
                               const Lines &Body) const {
  return Head + (Head.empty() ? "{" : " {") +
         indented("\n" + llvm::join(Body.Each, "\n"), Level) + "\n}";
}

/// Whether each counter called \p Name that \p In uses is \p Iterator.
bool NestWriter::standsFor(const Code &In, AtomId Iterator,
                           StringRef Name) const {
  for (auto [Loop, Own] : llvm::zip(Nest.Loops, Source.Loops))
    if (In.Counters.contains(Loop.Counter) && Own.Variable->getName() == Name &&
        (valueAt(In, Own.Value) != atom(Iterator) ||
         !U.ast().hasSameUnqualifiedType(Own.Variable->getType(),
                                         U.ast().IntTy)))
      return false;
  return (In.Kind != Code::Set) &&
         llvm::all_of(
             llvm::concat<const Code>(In.Body, In.Else),
             [&](const Code &Each) { return standsFor(Each, Iterator, Name); });
}

std::string NestWriter::nameFor(const Code &Loop) {
  if (Loop.Source == None)
    return newName("step");
  std::string Name = nameOf(Loop.Source);
  if (Loop.Kind == Code::Bind)
    return newName(Name + (Loop.Lower.empty() ? "_last" : "_first"));
  if (Loop.Role == Code::Tile)
    return newName(Name + "_0");
  auto IsOther = [&](const Decl *Each) {
    return isa<NamedDecl>(Each) &&
           cast<NamedDecl>(Each)->getDeclName().getAsString() == Name &&
           llvm::none_of(Source.Loops, [&](const Description::LoopSource &Own) {
             return Own.Variable == Each;
           });
  };
  bool IsTaken =
      llvm::any_of(Source.Parameters,
                   [&](const auto &Each) { return Each.Spelling == Name; }) ||
      contains(*Root.Whole, [&](const Stmt &S) {
        return (isa<DeclRefExpr>(S) &&
                IsOther(cast<DeclRefExpr>(S).getDecl())) ||
               (isa<MemberExpr>(S) &&
                IsOther(cast<MemberExpr>(S).getMemberDecl())) ||
               (isa<DeclStmt>(S) &&
                llvm::any_of(cast<DeclStmt>(S).decls(), IsOther));
      });
  if (!IsTaken && standsFor(Loop, Loop.Iterator, Name) &&
      InScope.insert(Name).second)
    return Name;
  return newName(Name.size() == 1 ? Name + Name : Name + "_at");
}

/// Whether the loops right in \p Loop go to earlier rows in each of its turns.
static bool sweepsBackwards(const Code &Loop) {
  auto Search = [&](auto &Self, const Code &In, int Depth) -> bool {
    return (Depth == 1 &&
            llvm::any_of(llvm::make_second_range(In.Counters),
                         [&](const Polynomial &Each) {
                           return Each.coefficientOf({Loop.Iterator}) < 0;
                         })) ||
           llvm::any_of(llvm::concat<const Code>(In.Body, In.Else),
                        [&](const Code &Each) {
                          return Self(Self, Each,
                                      Depth + (Each.Kind == Code::Loop));
                        });
  };
  return Loop.Step == 1 && Search(Search, Loop, 0);
}

static int depthOf(llvm::ArrayRef<schedule::Code> All) {
  int Most = 0;
  for (const schedule::Code &Each : All)
    Most = std::max({Most,
                     depthOf(Each.Body) + (Each.Kind == schedule::Code::Loop),
                     depthOf(Each.Else)});
  return Most;
}

std::string NestWriter::loop(const Code &Own, const Team *Threads) {
  const std::string &Name = Print.Names[Own.Iterator] = nameFor(Own);
  bool Descends = Own.Step == -1;
  ArrayRef<Bound> Ends = Descends ? Own.Lower : Own.Upper;
  bool IsStrict = !Descends && Ends[0].Value.coefficientOf({}) != 0;
  std::string Head = "for (int " + Name + " = " +
                     Print.limitOf(Descends ? Own.Upper : Own.Lower,
                                   Descends ? -1 : 1),
              End = Print.limitOf(Ends, Descends ? 1 : -1, IsStrict);
  // GCC drops the hints of a loop whose test has a branch.
  if (!Threads && (Ends.size() > 1 || Ends[0].Divisor != 1)) {
    std::string Variable = newName(Name + "_end");
    Head += ", " + Variable + " = " + std::exchange(End, Variable);
  }
  Head += "; " + Name +
          (Descends   ? " >= "
           : IsStrict ? " < "
                      : " <= ") +
          End + "; " + Name +
          (Descends        ? "--"
           : Own.Step == 1 ? "++"
                           : " += " + Print.valueOf(Own.Step)) +
          ")";
  auto Lanes = Order.Sizes.find(Size::Lanes);
  if (Own.Role == Code::Vector)
    Head = (Lanes != Order.Sizes.end() &&
                    Ends[0].Value.coefficientOf({Lanes->second})
                ? "HONE_WIDE_VECTORS "
                : "HONE_VECTORS ") +
           Head;
  else if (!Threads &&
           (Own.Role == Code::Independent || Own.Role == Code::Unrolled))
    Head =
        (Own.Role == Code::Unrolled ? "HONE_UNROLLED " : "HONE_INDEPENDENT ") +
        Head;
  Lines Body = Own.IsFront ? tileOnFront(Own) : write(Own.Body);
  for (int Each : sumsOf(Own))
    Body.Each.push_back("HONE_SCALARS(" + BufferNames[Each] + ");");
  // Polly would take long to analyse tiles, and then tile them again.
  if (Own.Role == Code::Tile && depthOf(Own.Body) >= 2 &&
      (Own.IsFront || Own.Body.front().Role != Code::Tile))
    Body.Each.insert(Body.Each.begin(), "HONE_NO_POLLY;");
  if (Threads && Own.Shared && Own.Shared->Calls)
    Body.Each.insert(Body.Each.begin(),
                     Threads->turn((Descends ? "-" : "") + Name));
  if (!Threads && Own.Role == Code::Plain && sweepsBackwards(Own))
    Body.Each.insert(Body.Each.begin(), "HONE_OPAQUE(" + Name + ");");
  return Body.Each.size() == 1 && !Body.NeedsBraces
             ? Head + indented("\n" + Body.Each[0], Level)
             : braced(Head, Body);
}

NestWriter::Lines NestWriter::shared(const Code &Own, const Load &Work) {
  std::string Amount = llvm::itostr(std::llround(Work.Cost) + 1) + "ULL";
  for (const Polynomial &Each : Work.Trips) {
    std::string Trips = Print.valueOf(Each);
    Amount += " * " + (Each.asAtom() ? Trips : "(" + Trips + ")");
  }
  std::string Test = "HONE_REPAYS_THREADS(" + Amount + ")";
  if (std::vector<std::string> Pays = Print.testsOf(Work.Pays); !Pays.empty())
    Test = "HONE_PAYS(" + llvm::join(Pays, " && ") + ") && " + Test;
  // On a wavefront, a row of tiles stays with its thread.
  std::string Schedule = Own.IsFront      ? "static, 1"
                         : !Work.IsUneven ? "static"
                         : Own.Role == Code::Tile
                             ? "dynamic"
                             : "dynamic, hone_piece(HONE_TRIPS(" +
                                   Print.limitOf(Own.Lower, 1) + ", " +
                                   Print.limitOf(Own.Upper, -1, 1) + "))";
  Team Threads(Edits.Code, Root, InScope);
  return {Threads.around(loop(Own, &Threads), "schedule(" + Schedule + ")",
                         Test, Level),
          /*NeedsBraces=*/true};
}

/// Which of \p Tiles holds \p At, or else their last value.
std::string NestWriter::tileNumber(const Code &Tiles, StringRef At) {
  return "hone_tile_of(" +
         (At.empty() ? Print.limitOf(Tiles.Upper, -1) : At.str()) + ", " +
         Print.limitOf(Tiles.Lower, 1) + ", " + Print.valueOf(Tiles.Step) + ")";
}

NestWriter::Lines NestWriter::fronts(const Code &Own) {
  Front = newName("front");
  std::string Last = newName("last_front");
  return {{"const long " + Last + " = " + tileNumber(Own, "") + " +\n    " +
               tileNumber(Own.Body.front(), "") + ";",
           braced("for (long " + Front + " = 0; " + Front + " <= " + Last +
                      "; " + Front + "++)",
                  shared(Own, *Own.Shared))},
          /*NeedsBraces=*/true};
}

NestWriter::Lines NestWriter::tileOnFront(const Code &Outer) {
  const Code &Own = Outer.Body.front();
  std::string Number = newName(nameOf(Own.Source) + "_tile");
  std::string Origin = Print.Names[Own.Iterator] = nameFor(Own);
  Lines Body = write(Own.Body);
  if (Body.NeedsBraces)
    Body = {{braced("", Body)}};
  Body.Each.insert(Body.Each.begin(), "const int " + Origin + " = (int)(" +
                                          Number + " * " +
                                          Print.valueOf(Own.Step) + " + (" +
                                          Print.limitOf(Own.Lower, 1) + "));");
  return {{"const long " + Number + " = " + Front + " - " +
               tileNumber(Outer, Print.Names[Outer.Iterator]) + ";",
           braced("if (" + Number + " >= 0 && " + Number +
                      " <= " + tileNumber(Own, "") + ")",
                  Body)}};
}

/// The buffers that \p Loop carries for lanes that are no vectors.
std::set<int> NestWriter::sumsOf(const Code &Loop) const {
  std::set<int> Found;
  auto IsOfLanes = [&](const Polynomial &Extent) {
    return llvm::any_of(std::array{Size::Jam, Size::Sums}, [&](Size Kind) {
      return Order.Sizes.contains(Kind) && Extent == atom(Order.Sizes.at(Kind));
    });
  };
  auto Search = [&](auto &Self, const Code &In, bool IsInLanes) -> void {
    for (const Code &Each : In.Body)
      if (Each.Kind != Code::Loop || Each.Role == Code::Unrolled)
        Self(Self, Each, IsInLanes || Each.Kind == Code::Loop);
    for (const auto &[Buffer, Subscripts] : In.Places)
      for (int Number : In.Statements)
        for (const Use &Each : Nest.Statements[Number].Uses)
          if (const schedule::Buffer &Own = Order.Buffers[Buffer];
              IsInLanes && Subscripts.size() == 1 &&
              IsOfLanes(Own.Extents[0]) && Each.Writes && Each.IsFloat &&
              Each.Array == Own.Array && Each.Text == Own.Text &&
              !Nest.Arrays[Own.Array].HasCells &&
              (Own.Text != None || Nest.Arrays[Own.Array].Home !=
                                       Nest.Statements[Number].Loops.back()))
            Found.insert(Buffer);
  };
  if (Loop.Role == Code::Plain || Loop.Role == Code::Independent)
    Search(Search, Loop, false);
  return Found;
}

NestWriter::Lines NestWriter::write(const Code &Own) {
  llvm::SaveAndRestore Outside(InScope);
  Lines Made{{}, /*NeedsBraces=*/true};
  switch (Own.Kind) {
  case Code::Loop:
    return Own.IsFront  ? fronts(Own)
           : Own.Shared ? shared(Own, *Own.Shared)
                        : Lines{{loop(Own)}};
  case Code::Branch: {
    std::string Test = "if (" + Print.testOf(Own.When) + ")";
    std::string Text = braced(Test, write(Own.Body));
    if (Own.Else.size() == 1 && Own.Else[0].Kind == Code::Branch)
      Text += " else " + write(Own.Else).Each[0];
    else if (!Own.Else.empty())
      Text += braced(" else", write(Own.Else));
    return {{Text}};
  }
  case Code::Bind:
    Made.Each.push_back("const int " +
                        (Print.Names[Own.Iterator] = nameFor(Own)) + " = " +
                        (Own.Lower.empty() ? Print.limitOf(Own.Upper, -1)
                                           : Print.limitOf(Own.Lower, 1)) +
                        ";");
    break;
  case Code::Scope:
    for (int Each : Own.Buffers)
      if (!Order.Buffers[Each].IsOnHeap)
        Made.Each.push_back(declare(Each));
    if (Made.Each.empty())
      return write(Own.Body);
    break;
  case Code::Run:
    return run(Own);
  case Code::Fill:
  case Code::Drain:
    return copy(Own);
  case Code::Keep:
    return keep(Own);
  case Code::Set:
    return set(Own);
  }
  llvm::append_range(Made.Each, write(Own.Body).Each);
  return Made;
}

NestWriter::Lines NestWriter::write(ArrayRef<Code> All) {
  if (All.size() == 1)
    return write(All.front());
  Lines Made;
  for (const Code &Each : All) {
    Lines Own = write(Each);
    if (Own.NeedsBraces)
      Made.Each.push_back(braced("", Own));
    else
      llvm::append_range(Made.Each, Own.Each);
  }
  return Made;
}

} // namespace hone
