#include "loops/Symbols.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {

using model::Base;
using model::Condition;
using model::None;
using model::Term;

namespace {

/// Where a value that is computed in \p Home has one value, seen from \p Use.
const Scope &seenFrom(const Scope &Use, const Scope &Home) {
  const Scope *At = &Home;
  while (!At->contains(Use))
    At = At->Parent->Around;
  return *At;
}

/// The innermost scope of \p Frame around \p Use.
const Scope &enclosingIn(const Scope &Frame, const Scope &Use) {
  const Scope *At = &Use;
  while (At->Frame != &Frame)
    At = At->Parent;
  return *At;
}

/// Whether isl knows no more of it than that it has a value.
bool isUninterpreted(const Term &Each) {
  return is_contained({Term::Opaque, Term::Steady, Term::Pure}, Each.Kind);
}

} // namespace

Polynomial Symbols::intern(Term Made, StringRef Operation, Placement Where,
                           const void *Identity) {
  auto [Known, IsNew] =
      Index.try_emplace({Made.Kind, Operation.str(), Made.Operands,
                         Identity ? Identity : Where.Home, Made.Type.code()},
                        All.size());
  if (IsNew) {
    Where.Home = Where.Home ? Where.Home : &Tree.root();
    for (const Polynomial &Operand : Made.Operands)
      for (AtomId Id : Operand.atoms())
        if (Where.Home->contains(*Places[Id].Home))
          Where.Home = Places[Id].Home;
    All.add(std::move(Made));
    Places.push_back(Where);
  }
  return Polynomial::term({Known->second});
}

AtomId Symbols::opaque(const Scope &Home) {
  Places.push_back({Home.Around});
  return *All.add({}).asAtom();
}

AtomId Symbols::iterationOf(const Scope &Loop) {
  return *intern({Term::Iteration}, "", {&Loop}).asAtom();
}

AtomId Symbols::productOf(const Monomial &Factors) {
  return *intern({Term::Pure, {Polynomial::term(Factors)}}, "product").asAtom();
}

Polynomial Symbols::flagFor(const Polynomial &P) {
  return intern({Term::Pure, {P}}, "zero");
}

bool Symbols::isData(const Polynomial &P) const {
  return !P.asNumber() && all_of(P.atoms(), [&](AtomId Id) {
    return isUninterpreted(All[Id]) &&
           (Places[Id].Home->Loop || All[Id].Type.Bits == 1);
  });
}

Polynomial Symbols::valueOf(const Polynomial &P, const Scope &In) {
  if (P.asNumber())
    return P;
  Polynomial Value =
      P.substitute([&](AtomId Number) { return termOf(Number, In); });
  return Value.isExact() ? Value : Polynomial::term({opaque(In)});
}

Polynomial Symbols::termOf(AtomId Number, const Scope &In) {
  const Term &Model = In.Model->Terms[Number];
  const Scope *Where = &In;
  bool IsOver = false; // Then it is whatever the last iteration left.
  bool IsMerge = Model.Kind == Term::Choice &&
                 Model.Operands.size() == Model.Guards.size();
  if (IsMerge || is_contained({Term::Opaque, Term::Argument, Term::Constant,
                               Term::Geometry, Term::Load, Term::Counter},
                              Model.Kind)) {
    const Scope &Home = In.homeOf(Model.Loop);
    IsOver = !Home.contains(In);
    Where = &seenFrom(In, Home);
    Where = Where->Frame == In.Frame ? Where : In.Frame;
  }
  if (auto Cached = Terms.find({Where, Number}); Cached != Terms.end())
    return Cached->second;
  // This stands in while a step that depends on its own counter is derived.
  Polynomial &Value = Terms[{Where, Number}] =
      Polynomial::term({opaque(*Where)});
  All.annotate(*Value.asAtom()).Type =
      Model.Kind == Term::Pure ? IntegerType{0} : Model.Type;
  if (Polynomial Derived =
          IsOver || IsMerge ? Polynomial::inexact() : derive(Model, *Where);
      Derived.isExact())
    Value = std::move(Derived);
  if (std::optional<AtomId> Id = Value.asAtom();
      Id && !Where->Frame->Call && isSteady(Model.Name))
    All.annotate(*Id).Name = Model.Name;
  return Value;
}

/// Inexact if nothing is known.
Polynomial Symbols::derive(const Term &Model, const Scope &In) {
  if (is_contained({Term::Opaque, Term::Constant, Term::Geometry}, Model.Kind))
    return Polynomial::inexact();
  if (Model.Kind == Term::Argument)
    return argument(Model, In);
  if (Model.Kind == Term::Load)
    return load(Tree.touchFor(*In.Frame, Model.Number), Model.Operation,
                Model.Type);
  if (Model.Kind == Term::Address) {
    if (In.Model->Bases[Model.Number].Kind == Base::Null)
      return 0;
    Located Start = locate(model::Address{Model.Number}, In);
    return Polynomial::term({Start.Pointer}) + Start.At.bytes();
  }
  if (Model.Kind == Term::Counter) {
    Polynomial Step =
        Model.Goes.Step ? valueOf(*Model.Goes.Step, In) : Polynomial::inexact();
    if (!Step.isExact() || varies(Step, In))
      return Polynomial::inexact();
    Polynomial Now = valueOf(Model.Operands[0], *In.Parent) +
                     Step * Polynomial::term({iterationOf(In)});
    return Model.Goes.MayWrap ? wrap(Now, Model.Type) : Now;
  }
  Term Made{.Kind = Term::Pure, .Type = Model.Type};
  for (const Polynomial &Operand : Model.Operands)
    Made.Operands.push_back(valueOf(Operand, In));
  if (Model.Kind == Term::Wrap)
    return wrap(Made.Operands[0], Model.Type);
  if (Model.Kind == Term::Min || Model.Kind == Term::Max)
    Made.Kind = Model.Kind;
  if (Model.Kind == Term::Quotient || Model.Kind == Term::Remainder) {
    std::optional<int64_t> By = Made.Operands[1].asNumber();
    // Such as the difference of two pointers, over the size of an element.
    if (Polynomial Times = quotient(Made.Operands[0], Made.Operands[1]);
        By > 0 && Times * *By == Made.Operands[0])
      return Model.Kind == Term::Quotient ? Times : 0;
    if (By > 0)
      Made.Kind = Model.Kind;
  }
  return intern(std::move(Made), Model.Operation + itostr(Model.Kind));
}

Polynomial Symbols::argument(const Term &Model, const Scope &Frame) {
  if (!Frame.Call || size_t(Model.Number) >= Frame.Call->Arguments.size() ||
      Frame.Call->Arguments[Model.Number].Bits != Model.Type.Bits)
    return Polynomial::inexact();
  Polynomial Passed =
      valueOf(Frame.Call->Arguments[Model.Number].Value, *Frame.Parent);
  return Model.Type.Signed ? Passed : wrap(Passed, Model.Type);
}

Polynomial Symbols::wrap(Polynomial P, IntegerType Type) {
  // An inner conversion to as many bits or more changes none of these.
  for (Polynomial Before = Polynomial::inexact(); P != Before;)
    P = (Before = P).substitute([&](AtomId Id) {
      return All[Id].Kind == Term::Wrap && All[Id].Type.Bits >= Type.Bits
                 ? All[Id].Operands[0]
                 : Polynomial::term({Id});
    });
  if (!P.isExact() || (P.asAtom() && All[*P.asAtom()].Type == Type))
    return P;
  if (std::optional<int64_t> Number = P.asNumber();
      Number && (Type.Signed ? isIntN(Type.Bits, *Number)
                             : *Number >= 0 && isUIntN(Type.Bits, *Number)))
    return P;
  // No loop runs long enough to carry a small start and step beyond 2^63.
  if (Type.Bits >= 64 && all_of(P.terms(), [&](const auto &Each) {
        const auto &[Factors, Coefficient] = Each;
        return (Type.Signed ? isInt<32>(Coefficient)
                            : isUInt<31>(Coefficient)) &&
               (Factors.empty() || (Factors.size() == 1 &&
                                    All[Factors[0]].Kind == Term::Iteration &&
                                    isInt<16>(Coefficient)));
      }))
    return P;
  return intern({Term::Wrap, {std::move(P)}, Type}, "");
}

Polynomial Symbols::load(const Touch &T, StringRef Kind, IntegerType Type) {
  const Scope *Stable = nullptr;
  for (const Scope *S = T.In; S; Stable = std::exchange(S, S->Parent)) {
    if (!Tree.mayWrite(*S, T))
      continue;
    if (!Hopeful || !Hopeful->contains(*S) ||
        Tree.mayWrite(*S, T, /*IfApart=*/true))
      break;
    Steadied.insert(&T);
  }
  if (!Stable)
    return Polynomial::inexact();
  const Located &From = locate(T);
  Polynomial Bytes = From.At.bytes();
  if (!Bytes.isExact())
    return Polynomial::inexact();
  Polynomial Value = intern(
      {Term::Steady, {Polynomial::term({From.Pointer}), Bytes}, Type}, Kind,
      {Stable->Parent ? Stable->Parent->Around : Stable, Stable, T.From},
      Stable);
  if (std::string &Name = All.annotate(*Value.asAtom()).Name;
      Name.empty() && Hopeful && Stable->contains(*Hopeful))
    Name = nameOf(T);
  return Value;
}

AtomId Symbols::addressOfGlobal(int Global) {
  return *intern({}, "global", {}, &Tree.Facts.Program.Globals[Global])
              .asAtom();
}

AtomId Symbols::pointerOf(int Number, const Scope &In) {
  const Base &Model = In.Model->Bases[Number];
  if (Model.Kind == Base::Global)
    return addressOfGlobal(
        Tree.Facts.Program.pointerTo(In.Function, Number).Base);
  const Scope &Home = In.homeOf(Model.Loop), &Seen = seenFrom(In, Home);
  std::pair Key(Seen.Frame == In.Frame ? &Seen : In.Frame, Number);
  if (auto Cached = Pointers.find(Key); Cached != Pointers.end())
    return Cached->second;
  AtomId Id = Pointers[Key] = opaque(Seen);
  if (Model.Kind == Base::Loaded && &Home == &Seen)
    Id = load(Tree.touchFor(*In.Frame, Model.Number), "pointer", {0})
             .asAtom()
             .value_or(Id);
  return Pointers[Key] = Id;
}

Located Symbols::locate(const model::Address &At, const Scope &In) {
  if (At.Base == None)
    return {opaque(In)};
  const Base &Model = In.Model->Bases[At.Base];
  const model::Call *Call =
      Model.Kind == Base::Parameter ? In.Frame->Call : nullptr;
  Located Result =
      !Call ? Located{pointerOf(At.Base, In)}
      : size_t(Model.Number) < Call->Arguments.size()
          ? locate(Call->Arguments[Model.Number].Pointer, *In.Frame->Parent)
          : Located{opaque(In)};
  auto ValueOf = [&](const Polynomial &P) {
    return withoutWideWraps(valueOf(P, In));
  };
  Result.At.Offset = Result.At.Offset + ValueOf(At.Offset);
  for (const model::Subscript &Each : At.Subscripts) {
    model::Subscript Made{ValueOf(Each.Stride), ValueOf(Each.Index)};
    if (Each.Extent)
      Made.Extent = ValueOf(*Each.Extent);
    if (&Each == &At.Subscripts.front() && !Each.Extent && Made.Index != 0)
      Result.At.advance(Made);
    else
      Result.At.Subscripts.push_back(std::move(Made));
  }
  return Result;
}

AtomId Symbols::pointerOf(const Touch &T) {
  const NestOrigin &From = *T.From;
  if (From.Frame)
    return pointerOf(From.Model - From.Frame->Model->Bases.data(),
                     enclosingIn(*From.Frame, *T.In));
  Pointer Only = From.Sources.front().From;
  return Only.isGlobal() ? addressOfGlobal(Only.Base) : opaque(*T.In);
}

const Located &Symbols::locate(const Touch &T) {
  if (auto Cached = Addresses.find(&T); Cached != Addresses.end())
    return Cached->second;
  Located Made = locate(T.Model->At, *T.In);
  return Addresses.try_emplace(&T, std::move(Made)).first->second;
}

Condition Symbols::conditionOf(int Number, const Scope &In) {
  Condition Made = In.Model->Conditions[Number];
  Made.Value = valueOf(Made.Value, In);
  if (!In.Loop || !In.Loop->HasOneExit || Number != In.Loop->Continues ||
      Made.Kind != Condition::Not ||
      In.Model->Conditions[Made.Left].Kind != Condition::Zero)
    return Made;
  // A loop that tests with `!=` ends only if it meets its bound.
  Polynomial Gap = valueOf(In.Model->Conditions[Made.Left].Value, In);
  int64_t Step = stepOf(Gap, In).value_or(0);
  return Step ? Condition{Condition::NotNegative, (Step < 0 ? Gap : -Gap) - 1}
              : Made;
}

bool Symbols::varies(const Polynomial &P, const Scope &S) const {
  return any_of(make_first_range(P.terms()), [&](const Monomial &Factors) {
    return any_of(Factors, [&](AtomId Id) { return varies(Id, S); });
  });
}

bool Symbols::isRegular(const Polynomial &P, const Scope &S,
                        bool Affinely) const {
  return P.isExact() &&
         all_of(make_first_range(P.terms()), [&](const Monomial &Factors) {
           return all_of(Factors, [&](AtomId Id) {
             const Term &Each = All[Id];
             if (!varies(Id, S) || (Affinely && Factors.size() > 1))
               return !varies(Id, S);
             return Each.Kind == Term::Iteration ||
                    ((!isUninterpreted(Each) ||
                      (Each.Kind == Term::Pure && !Affinely)) &&
                     all_of(Each.Operands, [&](const Polynomial &Operand) {
                       return isRegular(Operand, S, Affinely);
                     }));
           });
         });
}

std::optional<int64_t> Symbols::stepOf(const Polynomial &P, const Scope &Loop) {
  int64_t Step = 0;
  for (const auto &[Factors, Coefficient] : P.terms()) {
    if (none_of(Factors, [&](AtomId Id) { return varies(Id, Loop); }))
      continue;
    if (Factors.size() > 1 || All[Factors[0]].Kind != Term::Iteration ||
        Places[Factors[0]].Home != &Loop)
      return std::nullopt;
    Step = Coefficient;
  }
  return P.isExact() ? std::optional(Step) : std::nullopt;
}

/// (s, b) if \p P is settled by s * iteration modulo 2^b, and settles that too.
/// Otherwise b is 0.
std::pair<Polynomial, unsigned> Symbols::courseOf(const Polynomial &P,
                                                  const Scope &Loop) {
  Polynomial Moving = P.where([&](const Monomial &Factors) {
    return varies(Polynomial::term(Factors), Loop);
  });
  for (const Polynomial &Each : {Moving, -Moving})
    if (std::optional<AtomId> Id = Each.asAtom();
        Id && All[*Id].Kind == Term::Wrap) {
      auto [Step, Bits] = courseOf(All[*Id].Operands[0], Loop);
      return {Step, std::min(Bits, All[*Id].Type.Bits)};
    }
  AtomId Iteration = iterationOf(Loop);
  std::optional<Polynomial> Step = Moving.factorOf(Iteration);
  if (!P.isExact() || !Step || *Step == 0 || varies(*Step, Loop) ||
      Moving != *Step * Polynomial::term({Iteration}))
    return {0, 0};
  return {*Step, UINT_MAX};
}

// If it came round, the loop's test would repeat itself for ever.
bool Symbols::neverRepeats(const Polynomial &P, const Scope &Loop) {
  Condition Test = conditionOf(Loop.Loop->Continues, Loop);
  if (Test.Kind == Condition::Not)
    Test = conditionOf(Test.Left, Loop);
  if (!Loop.Loop->HasOneExit || Test.Left != None)
    return false;
  auto [Step, Bits] = courseOf(P, Loop);
  auto [TestStep, TestBits] = courseOf(Test.Value, Loop);
  return TestBits > 0 && TestBits <= Bits &&
         (Step == TestStep || Step == -TestStep);
}

const Polynomial &Symbols::lastIterationOf(const Scope &Loop, int Guard) {
  auto [Last, IsNew] =
      LastIterations.try_emplace({&Loop, Guard}, Polynomial::inexact());
  for (int Number : IsNew ? conjunctsOf(Guard, Loop) : SmallVector<int>()) {
    Condition Each = conditionOf(Number, Loop);
    int64_t Step = Each.Kind == Condition::NotNegative
                       ? -stepOf(Each.Value, Loop).value_or(0)
                       : 0;
    Polynomial Room = Each.Value + Polynomial::term({iterationOf(Loop)}, Step);
    if (Step == 1 || (Step > 1 && Room.asNumber()))
      return Last->second =
                 Step == 1 ? Room : divideFloorSigned(*Room.asNumber(), Step);
  }
  return Last->second;
}

Polynomial Symbols::extremeOf(Polynomial P, const Touch &T, bool Upper) {
  int Guard = T.Guard;
  for (const Scope *S = T.In; S && P.isExact() && !P.asNumber();
       Guard = S->Guard, S = S->Parent) {
    if (!S->Loop)
      continue;
    AtomId Iteration = iterationOf(*S);
    int64_t Step = P.coefficientOf({Iteration});
    if (Step != 0)
      P = P + (((Step > 0) == Upper ? lastIterationOf(*S, Guard) : 0) -
               Polynomial::term({Iteration})) *
                  Step;
  }
  return P;
}

static StringRef variableIn(StringRef Location) {
  return Location.ltrim('*').take_until(
      [](char C) { return StringRef(".-[").contains(C); });
}

bool Symbols::isSteady(StringRef Name) const {
  return !Name.empty() && !Name.contains(' ') &&
         !Tree.root().Model->Unsteady.contains(variableIn(Name).str());
}

std::string Symbols::nameOf(const Touch &Load) {
  const model::Access &Made = *Load.Model;
  StringRef Name = Made.Location, Variable = variableIn(Name);
  const NestOrigin &Holder = *Load.From;
  bool IsWhole = Name == Variable;
  // An inlined callee has names of its own, and the library's code has none.
  if (!Made.Callee.empty() ||
      (Made.Variable == None && Name.rtrim("[]") == Variable))
    return Holder.isExactly(Base::Global) && Made.IsCallees ? Made.Location
                                                            : "";
  if (!Load.In->Frame->Call || Holder.isExactly(Base::Global))
    return (IsWhole || isSteady(Name)) &&
                   (!Load.In->Frame->Call || Variable == Holder.Name)
               ? Made.Location
               : "";
  // The callee's parameter stands for one of the root's variables.
  bool IsPassed =
      !IsWhole && Name.starts_with(Variable) && Holder.Frame == &Tree.root() &&
      !Holder.isExactly(Base::Loaded) && !Holder.isExactly(Base::Merged) &&
      Made.At.bytes().asNumber() && locate(Load).At.bytes() == Made.At.bytes();
  return IsPassed && isSteady(Holder.Name)
             ? Holder.Name + Name.drop_front(Variable.size()).str()
             : "";
}

std::string Symbols::spell(const Term &Each) const {
  if (!Each.Name.empty() || isUninterpreted(Each) ||
      Each.Kind == Term::Iteration)
    return StringRef(Each.Name).contains("[]") ? "" : Each.Name;
  std::string First = spell(Each.Operands.front(), true),
              Second = spell(Each.Operands.back(), true);
  if (First.empty() || Second.empty() || Each.Kind == Term::Wrap)
    return "";
  if (Each.Kind == Term::Min || Each.Kind == Term::Max)
    return (Each.Kind == Term::Min ? "min(" : "max(") + First + ", " + Second +
           ")";
  return "(" + First + (Each.Kind == Term::Quotient ? " / " : " % ") + Second +
         ")";
}

std::string Symbols::spell(const Polynomial &P, bool IsOperand) const {
  std::string Sum;
  for (const auto &[Factors, Coefficient] : reverse(P.terms())) {
    std::vector<std::string> Parts;
    if (Factors.empty() || std::abs(Coefficient) != 1)
      Parts.push_back(itostr(std::abs(Coefficient)));
    for (AtomId Id : Factors)
      Parts.push_back(spell(All[Id]));
    if (is_contained(Parts, ""))
      return "";
    Sum += Coefficient < 0 ? (Sum.empty() ? "-" : " - ")
           : Sum.empty()   ? ""
                           : " + ";
    Sum += join(Parts, " * ");
  }
  return Sum.empty()                                 ? "0"
         : IsOperand && !P.asAtom() && !P.asNumber() ? "(" + Sum + ")"
                                                     : Sum;
}

std::string Symbols::spellNotNegative(const Polynomial &P) const {
  Polynomial Greater = P.where(
      [&](const Monomial &Factors) { return P.coefficientOf(Factors) > 0; });
  std::string Left = spell(Greater, false), Right = spell(Greater - P, false);
  if (!P.isExact() || Left.empty() || Right.empty())
    return "";
  return Greater.asNumber() ? Right + " <= " + Left : Left + " >= " + Right;
}

} // namespace hone
