// What the proof of a recursion needs of a call, and what that call is worth.

#include "recursion/Source.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone::recursion {
namespace {

class PremiseCollector {
public:
  explicit PremiseCollector(Source &Written)
      : Written(Written), Known(Written.Code.Known), Guard(Written.Found.Guard),
        Print(Known) {}

  Premises run(Configuration Build) {
    Result.Build = std::move(Build);
    addSizes();
    for (const auto &[Values, Type] : Guard.Fits)
      Result.OnEntry.emplace_back(premise::Fits{spell(Values), Type});
    for (const auto &[Within, Stride] : Guard.Rows) {
      Extent Length(1);
      for (AtomId Id : Stride.terms().front().first)
        Length.front().push_back({atom(Id), atom(Id)});
      Result.OnEntry.emplace_back(
          premise::Narrower{spell(Within), spell(Length)});
    }
    for (auto [A, B] : Guard.Apart) {
      for (const Array *Each : {A, B})
        if (!Each->RowPitch && Numbers.try_emplace(Each, Numbers.size()).second)
          addBytes(*Each);
      if (!A->RowPitch && !B->RowPitch)
        Result.OnEntry.emplace_back(premise::Apart{Numbers[A], Numbers[B]});
    }
    if (!Guard.Jagged.empty())
      addRows();
    return std::move(Result);
  }

private:
  void addSizes() {
    auto Add = [&](std::string Test) {
      Result.OnEntry.emplace_back(premise::Holds{std::move(Test)});
    };
    std::set<AtomId> Wide = Guard.Wide;
    auto Narrow = [&](const std::set<AtomId> &Ids) {
      for (AtomId Id : Ids)
        if (Wide.erase(Id))
          Add("HONE_SMALL(" + Known[Id].Name + ")");
    };
    std::vector<Formula> Done;
    for (Formula Each : Guard.Sizes) {
      if (is_contained(Done, Each))
        continue;
      if (Formula Twin = atLeast(0, Each.Value);
          is_contained(Guard.Sizes, Twin))
        Each &= Done.emplace_back(Twin);
      Narrow(Known.leavesOf(Each));
      Add(Print(Each));
    }
    Narrow(Guard.Wide);
    for (const Polynomial &Each : Guard.Powers)
      Add("hone_is_power(" + Print(Each) + ", " + itostr(Guard.Radix) + ")");
  }

  SpelledInterval spell(const Interval &Values) const {
    std::optional<AtomId> Id = Values.Low.asAtom();
    if (Values.Low == Values.High && Id && !Known[*Id].isDerived() &&
        !Known[*Id].Type.Signed)
      return {Known[*Id].Name, Known[*Id].Name, true};
    return {Print(Values.Low), Print(Values.High)};
  }

  SpelledExtent spell(const Extent &Values) const {
    SpelledExtent Sum;
    for (const std::vector<Interval> &Factors : Values) {
      Sum.emplace_back();
      for (const Interval &Each : Factors)
        Sum.back().push_back(spell(Each));
    }
    return Sum;
  }

  bool isWritten(const Array &Memory) const {
    return any_of(Written.Code.Everything.Accesses,
                  [&](const Access &Use) {
                    return Use.Writes && Use.Memory == &Memory;
                  }) ||
           is_contained(
               map_range(Written.Code.States, std::mem_fn(&State::Variable)),
               Memory.Root);
  }

  void addBytes(const Array &Memory) {
    if (!Memory.IsNameable)
      Written.refuse(Reason::HiddenVariable, Memory.Root->getLocation(),
                     "an argument may point to '" + Memory.Spelling +
                         "', which the guard cannot name");
    std::string Address = Memory.Rank ? Memory.Spelling
                          : Written.U.ast().getLangOpts().CPlusPlus
                              ? "__builtin_addressof(" + Memory.Spelling + ")"
                              : "&" + Memory.Spelling;
    Result.Memory.push_back(
        {Memory.Spelling, Address, "sizeof " + Memory.subscripted(Memory.Rank),
         spell(Guard.Ranges.lookup(&Memory)), isWritten(Memory)});
  }

  void addRows() {
    std::string Row = Written.freshLocal("row");
    Polynomial Count(Numbers.size());
    for (auto &[Memory, Box] : Guard.Jagged) {
      auto &[Rows, Columns] = Box;
      const Array &Heads = *Memory->Parent;
      Count = Count + Rows.High - Rows.Low + 1;
      Result.Memory.push_back(
          {Heads.Spelling,
           Heads.Spelling + "[" + Row + "]" +
               Memory->Spelling.substr(Heads.subscripted(1).size()),
           "sizeof " + Memory->subscripted(1), SpelledExtent{{spell(Columns)}},
           isWritten(*Memory), Bytes::Indexed,
           SpelledInterval{Print(Rows.Low), Print(Rows.High)}, Row});
    }
    Result.OnEntry.emplace_back(premise::RowsApart{Print(Count)});
  }

  Source &Written;
  const Symbols &Known;
  const Conditions &Guard;
  Printer Print;
  Premises Result;
  std::map<const Array *, size_t> Numbers; ///< In Result.Memory.
};

class WorkEstimator {
public:
  WorkEstimator(const Slice &Code, RangePool &Pool)
      : Code(Code), Known(Code.Known), Pool(Pool) {}

  Work of(ArrayRef<Node> Nodes) {
    Work Sum;
    for (const Node &Each : Nodes) {
      Work Own = of(Each.Body);
      Own.add(of(Each.Else));
      if (Each.Kind == Node::Run)
        Own.Cost = InstructionsPerStatement;
      if (Each.Kind == Node::Loop) {
        const Range *Count = tripsOf(Each);
        Own.repeat(Count);
        Own.Cost /= Count ? std::abs(Each.Step) : 1;
      }
      Sum.add(std::move(Own));
    }
    return Sum;
  }

private:
  static constexpr double InstructionsPerStatement = 10; ///< With its call.

  const Range *tripsOf(const Node &Loop) {
    for (const Formula &Each : Loop.Test.conjuncts()) {
      std::optional<int64_t> Slope =
          Each.Value.factorOf(Loop.Counter).value_or(0).asNumber();
      if (Each.Kind != Formula::NotNegative || Slope.value_or(0) == 0)
        continue;
      Polynomial Room = Each.Value + (Loop.First - atom(Loop.Counter)) * *Slope;
      if (Known.isFixed(Room))
        return formulaOf(Room.asNumber() ? Room + 1
                                         : Room - Room.coefficientOf({}));
    }
    return nullptr;
  }

  const Range *formulaOf(const Polynomial &P) {
    return hone::formulaOf(P, Pool, [&](AtomId Id) {
      const Symbol &Each = Known[Id];
      auto Loaded = Code.Loaded.find(Id);
      if (Each.Kind == Symbol::Floor || Each.Kind == Symbol::Quotient)
        return Pool.make(Range::Div, {formulaOf(Each.Operands[0]),
                                      formulaOf(Each.Operands[1])});
      if (Each.isLiteral())
        return Pool.number(*Each.Today);
      if (Each.isDerived() ||
          (Loaded != Code.Loaded.end() && !Code.isReadable(*Loaded->second)))
        return Pool.any();
      return Pool.given({Each.Constant ? Input::Constant : Input::Value,
                         Each.Name, Each.Constant},
                        hone_type(Each.Type.code()));
    });
  }

  const Slice &Code;
  const Symbols &Known;
  RangePool &Pool;
};

} // namespace

Premises premisesOf(Source &Written, Configuration Build) {
  return PremiseCollector(Written).run(std::move(Build));
}

Work workOf(const Solution &Found, RangePool &Pool) {
  Work Result = WorkEstimator(*Found.Code, Pool).of(Found.Nest);
  // The guard goes through all rows, so each must repay its own share. It sees
  // most overlaps in the first, so less will do than for other guards.
  if (!Found.Guard.Jagged.empty() && Result.Trips.size() > 1) {
    Result.Trips.erase(Result.Trips.begin());
    Result.Cost *= 4;
  }
  return Result;
}

} // namespace hone::recursion
