#include "version/RangePrinter.h"

#include "hone/analyses/NamedConstants.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {

std::string RangePrinter::declare(ArrayRef<const Range *> Roots,
                                  const Namer &NameFor) {
  constexpr size_t LongestRepeated = 30;
  std::vector<const Range *> Parts = partsOf(Roots);
  DenseMap<const Range *, unsigned> Uses;
  for (const Range *Root : Roots)
    ++Uses[Root];
  for (const Range *Part : Parts)
    for (const Range *Operand : Part->Operands)
      ++Uses[Operand];

  std::string Declarations;
  for (const Range *Part : Parts) {
    std::string Text = print(*Part);
    bool IsRepeated = Uses[Part] > 1 && (Text.size() > LongestRepeated ||
                                         Part->Op == Range::Scan);
    if (Part->Operands.empty() || (Part->Name.empty() && !IsRepeated))
      continue;
    Variables[Part] = NameFor(Part->Name.empty() ? "part" : Part->Name);
    Declarations +=
        "const hone_range " + Variables[Part] + " = " + Text + ";\n";
  }
  return Declarations;
}

std::string RangePrinter::printPoint(const Range &R) const {
  Spelled Own = spell(R);
  return Own.IsRange ? "(" + Own.Text + ").lo_" : "(" + Own.Text + ")";
}

std::string RangePrinter::printPositive(const Range &R) const {
  if (R.Op == Range::Given && R.Source.Kind == Input::Value)
    return R.Source.Spelling + " > 0";
  return "hone_positive(" + print(R) + ")";
}

RangePrinter::Spelled RangePrinter::spell(const Range &R) const {
  if (auto Known = Variables.find(&R); Known != Variables.end())
    return {Known->second};
  if (R.Op == Range::Span)
    return spellSpan(R.Always);
  if (R.Op == Range::Given)
    return spellInput(R.Source);
  if (R.Op == Range::Scan)
    return {(ScansOnDevice
                 ? "HONE_DEVICE_VALUES(" +
                       StringRef(R.Source.Spelling).split('[').first.str() +
                       ", "
                 : "HONE_VALUES(") +
            print(*R.Operands[0]) + ", " + R.Source.Spelling + ")"};
  if (IsCXX && (R.Op == Range::Add || R.Op == Range::Sub))
    return spellInfix(R, R.Op == Range::Add ? " + " : " - ", Sum);
  if (IsCXX && R.Op == Range::Mul)
    return spellInfix(R, " * ", Product);

  std::vector<std::string> Arguments;
  for (const Range *Operand : R.Operands)
    Arguments.push_back(print(*Operand));
  if (R.Op == Range::Wrap || R.Op == Range::Overflow)
    Arguments.push_back(std::to_string(R.Type.code()));
  return {functionOf(R.Op).str() + "(" + join(Arguments, ", ") + ")"};
}

RangePrinter::Spelled RangePrinter::spellInfix(const Range &R, StringRef Sign,
                                               Precedence Level) const {
  Spelled Left = spell(*R.Operands[0]), Right = spell(*R.Operands[1]);
  if (!Left.IsRange && Right.IsRange && R.Op != Range::Sub)
    std::swap(Left, Right);
  // Plain integers could overflow.
  if (!Left.IsRange)
    Left = {"hone_range(" + Left.Text + ")"};
  auto Enclosed = [](const Spelled &Part, bool Needed) {
    return Needed ? "(" + Part.Text + ")" : Part.Text;
  };
  return {Enclosed(Left, Left.Level < Level) + Sign.str() +
              Enclosed(Right, Right.Level <= Level),
          Level};
}

RangePrinter::Spelled RangePrinter::spellSpan(hone_range Values) const {
  auto Bound = [](hone_int Value) -> std::string {
    if (Value == HONE_FAR || Value == -HONE_FAR)
      return Value < 0 ? "-HONE_FAR" : "HONE_FAR";
    return std::to_string(Value);
  };
  if (hone_empty(Values))
    return {"hone_none()"};
  if (Values.lo_ == Values.hi_)
    return IsCXX ? spellInteger(Bound(Values.lo_))
                 : Spelled{"hone_signed(" + Bound(Values.lo_) + ")"};
  if (Values.lo_ == -HONE_FAR && Values.hi_ == HONE_FAR)
    return {"hone_any()"};
  return {"hone_span(" + Bound(Values.lo_) + ", " + Bound(Values.hi_) + ")"};
}

RangePrinter::Spelled RangePrinter::spellInput(const Input &Source) const {
  switch (Source.Kind) {
  case Input::Geometry:
    return {Launch + "." + Source.Spelling};
  case Input::Address:
    return {"HONE_ADDRESS(" + Source.Spelling + ")"};
  case Input::Constant:
    if (!Assumed.Nameable.contains(Source.Named)) {
      const APSInt &Value = Source.Named->Value.getInt();
      return spellSpan(Value.isSigned() ? hone_signed(Value.getSExtValue())
                                        : hone_unsigned(Value.getZExtValue()));
    }
    break;
  case Input::Value:
    break;
  }
  return spellInteger(Source.Spelling);
}

RangePrinter::Spelled RangePrinter::spellInteger(std::string Text) const {
  if (!IsCXX)
    return {"HONE_VALUE(" + Text + ")"};
  Precedence Level = StringRef(Text).contains(' ') ? Product : Primary;
  return {std::move(Text), Level, false};
}

} // namespace hone
