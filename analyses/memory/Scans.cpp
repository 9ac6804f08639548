// The entries of a table that a guard may go through, because the original
// reads them too.

#include "memory/EntryValues.h"

using namespace llvm;

namespace hone {

using model::None;
using model::Position;
using model::Term;

std::optional<EntryValues::Stretch> EntryValues::stretchOf(
    ArrayRef<std::pair<Polynomial, int>> IndicesAndAccesses) {
  Stretch Found{Pool.none(), Pool.number(1)};
  for (const auto &[Index, Access] : IndicesAndAccesses) {
    std::optional<Box> Around = boxAt(Positions.at(Access));
    if (!Around)
      return std::nullopt;
    // With another step, or a second counter, it could skip elements.
    Polynomial From = Index, To = Index;
    for (const Box::Side &Each : Around->Sides)
      if (From == To && std::abs(Index.coefficientOf({Each.Counter})) == 1 &&
          Index.factorOf(Each.Counter).value_or(Index).asNumber()) {
        From = Code.Terms.replace(Index, Each.Counter, Each.First);
        To = Code.Terms.replace(Index, Each.Counter, Each.Last);
        Polynomial Count = Code.Terms.withoutWideWraps(
            (Each.Last - Each.First) * *Code.Terms[Each.Counter].Goes.Step + 1);
        Found.Count = pointOf(Count);
      }
    if (!pointOf(From) || !pointOf(To) || !Found.Count)
      return std::nullopt;
    Found.Values = Pool.make(
        Range::Either,
        {Found.Values, Pool.make(Range::Either, {pointOf(From), pointOf(To)})});
    append_range(Found.NotEmpty, Around->NotEmpty);
  }
  return Found;
}

/// For an \p Index that runs from `start[row]` to before `start[row + 1]`. Each
/// row starts where the last ended, so none between the first start and the
/// last end is left out. The tests say that no row strays beyond those.
std::optional<EntryValues::Stretch>
EntryValues::stretchOfRows(const Polynomial &Index, int Access) {
  constexpr int64_t UsualRow = 8;
  Position At = Positions.at(Access);
  if (At.Loop == None || !Code.Model.Loops[At.Loop].HasOneExit)
    return std::nullopt;
  std::optional<std::vector<Polynomial>> Own = marginsOf(At);
  if (!Own || Own->size() != 1 ||
      Own != marginsOf({At.Loop, Code.Model.Loops[At.Loop].Continues}))
    return std::nullopt;
  std::optional<Box::Side> Entry = sideOf(Own->front(), At.Loop);
  std::optional<Box> Around = boxAt(Code.LoopStarts[At.Loop]);
  if (!Entry || !Around || Around->Sides.empty() ||
      Index.asAtom() != Entry->Counter)
    return std::nullopt;
  const Box::Side &Row = Around->Sides.front();
  std::optional<AtomId> Start = Entry->First.asAtom(),
                        End = (Entry->Last + 1).asAtom();
  if (!Start || !End || Code.Terms[*Start].Kind != Term::Steady ||
      Code.Terms[*End].Kind != Term::Steady ||
      Code.Terms[Entry->Counter].Goes.Step != Polynomial(1) ||
      Code.Terms[Row.Counter].Goes.Step != Polynomial(1) ||
      Code.Terms.replace(Code.Terms[*Start].Operands[0], Row.Counter,
                         Polynomial::term({Row.Counter}) + 1) !=
          Code.Terms[*End].Operands[0])
    return std::nullopt;
  const Range *Starts = scanOf(*Start), *Ends = scanOf(*End);
  if (!Starts || !Ends)
    return std::nullopt;
  auto EntryAt = [&](const Range *All, AtomId Id,
                     const Polynomial &Number) -> const Range * {
    const Range *Scan = All->Op == Range::Scan ? All : All->Operands[0];
    const Range *Where = pointOf(Code.Terms.replace(
        Code.Model.Accesses[Code.Terms[Id].Number].At.Subscripts[0].Index,
        Row.Counter, Number));
    return Where && Scan->Op == Range::Scan
               ? Pool.scan(Scan->Source, Where, Pool.number(1), Scan->Always)
               : nullptr;
  };
  const Range *Low = EntryAt(Starts, *Start, Row.First),
              *High = EntryAt(Ends, *End, Row.Last),
              *Rows = pointOf(
                  Code.Terms.withoutWideWraps(Row.Last - Row.First + 1));
  if (!Low || !High || !Rows)
    return std::nullopt;
  auto Minus = [&](const Range *A, const Range *B) {
    return Pool.make(Range::Sub, {A, B});
  };
  const Range *One = Pool.number(1);
  Stretch Found{Pool.make(Range::Either, {Low, Minus(High, One)}),
                Pool.make(Range::Mul, {Rows, Pool.number(UsualRow)}),
                Around->NotEmpty};
  append_values(Found.NotEmpty, Minus(High, Low),
                Minus(Starts, Minus(Low, One)), Minus(High, Minus(Ends, One)));
  return Found;
}

const Range *EntryValues::scanOf(AtomId Id) {
  const Term &Value = Code.Terms[Id];
  auto [Known, IsNew] = Scans.try_emplace(Id);
  if (!IsNew || Value.Kind != Term::Steady || !Value.Type.Bits ||
      !Code.Code.Part)
    return Known->second;
  const Location &Source = Code.Steady.at(Value.Number).Source;
  std::vector<std::pair<Polynomial, int>> Reads;
  for (const auto &[Number, Each] : Code.Steady) {
    const model::Address &At = Code.Model.Accesses[Number].At;
    if (Each.From != Value.Operands[0])
      continue;
    if (At.Subscripts.size() != 1)
      return nullptr;
    Reads.emplace_back(At.Subscripts[0].Index, Number);
  }
  int Table = Code.Model.Accesses[Value.Number].At.Base;
  if (Reads.empty() || !canSpell(Source) || none_of(Source.Path, isOpen) ||
      !Source.Type->isIntegralOrUnscopedEnumerationType() ||
      any_of(Code.Origins[Table].Source.Path, isOpen))
    return nullptr;
  std::optional<Tests> Needs = testsForBase(Table);
  std::optional<Stretch> Read = Needs ? stretchOf(Reads) : std::nullopt;
  if (Needs && !Read && all_equal(make_first_range(Reads)))
    Read = stretchOfRows(Reads[0].first, Reads[0].second);
  if (!Read)
    return nullptr;
  append_range(*Needs, Read->NotEmpty);
  // The helper takes each value as a signed one.
  bool IsWide = Value.Type == IntegerType{64, false};
  return Known->second = Pool.make(
             Range::Wrap,
             Pool.scan({Input::Value, spellWith(Source, ScanCounter), nullptr,
                        Source, *Needs},
                       Read->Values, Read->Count,
                       IsWide ? hone_any() : hone_type(Value.Type.code())),
             Value.Type);
}

} // namespace hone
