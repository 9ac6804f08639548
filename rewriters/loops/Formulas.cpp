#include "loops/Formulas.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone {

std::string Formulas::valueOf(const Polynomial &P) {
  // What is added comes before what is taken away, and the number last.
  auto Terms = P.terms();
  std::ranges::stable_sort(Terms, {}, [&](const auto &Each) {
    return std::tuple(Each.first.empty(), Each.second < 0,
                      !Each.first.empty() && Sizes.contains(Each.first[0]));
  });
  bool IsWide = schedule::magnitudeOf(P) > INT32_MAX;
  std::string Text;
  for (const auto &[Factors, Coefficient] : Terms) {
    std::vector<std::string> Parts;
    if (Factors.empty() || std::abs(Coefficient) != 1)
      Parts.push_back(itostr(std::abs(Coefficient)));
    for (AtomId Id : Factors) {
      IsComplete &= Names.contains(Id);
      Used.insert(Id);
      Parts.push_back(Names.contains(Id) ? Names[Id] : "");
    }
    Text += Text.empty()      ? Coefficient < 0 ? "-" : ""
            : Coefficient < 0 ? " - "
                              : " + ";
    Text += (IsWide && (Text.size() < 2 || Parts.size() > 1) ? "(long)" : "") +
            join(Parts, " * ");
  }
  return Text.empty() ? "0" : Text;
}

std::string Formulas::limitOf(ArrayRef<schedule::Bound> Bounds, int Sign,
                              int64_t Offset) {
  std::string Text;
  for (const auto &[Value, Divisor] : Bounds) {
    std::string Own =
        valueOf(Value + Offset * Divisor + (Sign > 0 ? Divisor - 1 : 0));
    if (Divisor != 1)
      Own = "(int)hone_floor(" + Own + ", " + itostr(Divisor) + ")";
    Text = Text.empty() ? Own
                        : (Sign > 0 ? "hone_greater(" : "hone_lesser(") + Text +
                              ", " + Own + ")";
  }
  return Text;
}

std::string Formulas::comparison(const Polynomial &Margin, bool IsEquation) {
  Polynomial Plus = Margin.where([&](const Monomial &Each) {
    return !Each.empty() && Margin.coefficientOf(Each) > 0;
  });
  Polynomial Minus = Plus - Margin;
  int64_t Number = Minus.coefficientOf({});
  if (IsEquation)
    return Plus == 0 ? valueOf(Minus - Number) + " == " + itostr(-Number)
                     : valueOf(Plus) + " == " + valueOf(Minus);
  if (Plus == 0)
    return valueOf(Minus - Number) + " <= " + itostr(-Number);
  if (Minus.asNumber())
    return valueOf(Plus) + " >= " + valueOf(Minus);
  return Number > 0 ? valueOf(Minus - 1) + " < " + valueOf(Plus)
                    : valueOf(Minus - Number) + " <= " + valueOf(Plus - Number);
}

std::vector<std::string> Formulas::testsOf(const schedule::Constraints &All) {
  std::vector<std::string> Tests;
  for (auto [Number, Each] : enumerate(All))
    if (!is_contained(ArrayRef(All).take_front(Number), -Each) &&
        Each.asNumber().value_or(-1) < 0)
      Tests.push_back(comparison(Each, is_contained(All, -Each)));
  return Tests;
}

std::string Formulas::testOf(const schedule::Test &Any) {
  std::vector<std::string> Cases;
  for (const schedule::Constraints &All : Any) {
    std::vector<std::string> Tests = testsOf(All);
    std::string Own = Tests.empty() ? "1" : join(Tests, " && ");
    Cases.push_back(Any.size() > 1 && Tests.size() > 1 ? "(" + Own + ")" : Own);
  }
  return join(Cases, " || ");
}

} // namespace hone
