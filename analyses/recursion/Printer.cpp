#include "hone/analyses/recursion/Symbols.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace hone::recursion {

static std::string enclosed(const std::string &Text) {
  return StringRef(Text).contains(' ') ? "(" + Text + ")" : Text;
}

std::string Printer::derived(const Symbol &Model) const {
  std::string A = (*this)(Model.Operands[0]), B = (*this)(Model.Operands[1]);
  if (Model.Kind == Symbol::Floor)
    return "hone_floor(" + A + ", " + B + ")";
  if (Model.Kind != Symbol::Choice)
    return "(" + enclosed(A) +
           (Model.Kind == Symbol::Quotient ? " / " : " % ") + B + ")";
  Polynomial Lead = Model.Operands[0] - Model.Operands[1];
  for (int Sign : {1, -1})
    if (Model.Test == atLeast(Lead * Sign, 0) ||
        Model.Test == atLeast(Lead * Sign, 1))
      return (Sign > 0 ? "hone_most(" : "hone_least(") + A + ", " + B + ")";
  return "(" + (*this)(Model.Test) + " ? " + A + " : " + B + ")";
}

std::string Printer::factor(AtomId Id, bool AsLong) const {
  const Symbol &Model = Known[Id];
  if (Model.isDerived())
    return (AsLong && Model.Kind != Symbol::Floor &&
                    !StringRef(derived(Model)).starts_with("hone_")
                ? "(long)"
                : "") +
           derived(Model);
  std::string Name = NameOf ? NameOf(Id) : Model.Name;
  if (Model.Kind != Symbol::Given)
    return Name;
  bool IsCast = !Model.Type.Signed || (AsLong && Model.Type.Bits < 64);
  return (IsCast ? "(long)" : "") + Name;
}

// The first operand of each sum and product is made `long`, and so all are.
std::string Printer::operator()(const Polynomial &P) const {
  auto Terms = to_vector(P.terms());
  auto Rank = [&](const auto &Term) {
    bool IsFixed = Known.isFixed(Polynomial::term(Term.first));
    return std::tuple(Term.second < 0, Term.first.empty(), IsFixed);
  };
  std::ranges::stable_sort(Terms, {}, Rank);
  std::string Text;
  for (const auto &[Factors, Coefficient] : Terms) {
    bool IsProduct = Factors.size() > 1 || std::abs(Coefficient) != 1;
    bool Leads = Text.empty() && (Terms.size() > 1 || Coefficient < 0);
    std::vector<std::string> Parts;
    for (AtomId Id : Factors)
      Parts.push_back(factor(Id, Parts.empty() && (IsProduct || Leads)));
    if (Factors.empty() || std::abs(Coefficient) != 1)
      Parts.insert(
          Parts.begin(),
          std::to_string(std::abs(Coefficient)) +
              (Factors.empty() && Leads && Terms.size() > 1 ? "L" : ""));
    StringRef Sign = Coefficient < 0 ? (Text.empty() ? "-" : " - ")
                                     : (Text.empty() ? "" : " + ");
    Text += Sign.str() + join(Parts, " * ");
  }
  return Text.empty() ? "0" : Text;
}

/// `Lead >= 0`, `Lead == 0` or `Lead != 0`.
std::string Printer::comparison(Polynomial Lead, bool IsEquation,
                                bool IsNegated,
                                std::optional<AtomId> Subject) const {
  auto Where = [&](auto Keep) {
    return Lead.where([&](const Monomial &Factors) {
      return !Factors.empty() && Keep(Factors, Lead.coefficientOf(Factors));
    });
  };
  Polynomial Left = Where([&](const Monomial &Factors, int64_t) {
    return Subject && Factors == Monomial{*Subject};
  });
  if (Left == 0)
    Left = Where([](const Monomial &, int64_t Factor) { return Factor > 0; });
  if (Left == 0)
    Left = Where([](const Monomial &, int64_t) { return true; });
  bool IsReversed = Left.terms().front().second < 0;
  Polynomial Right = Left - Lead;
  bool IsStrict = !IsEquation && Right.coefficientOf({}) == 1;
  if (IsStrict)
    Right = Right - 1;
  if (IsReversed) {
    Left = -Left;
    Right = -Right;
  }
  std::string Sign =
      IsEquation ? (IsNegated ? "!=" : "==")
                 : (IsReversed ? "<" : ">") + std::string(IsStrict ? "" : "=");
  return (*this)(Left) + " " + Sign + " " + (*this)(Right);
}

std::string Printer::operator()(const Formula &F,
                                std::optional<AtomId> Subject) const {
  if (F.Kind == Formula::NotNegative)
    return comparison(F.Value, false, false, Subject);
  bool IsAll = F.Kind == Formula::All;
  std::vector<std::string> Parts;
  std::vector<Formula> Done;
  for (const Formula &Each : F.Parts) {
    if (is_contained(Done, Each))
      continue;
    // Two inequalities may be one `==` or `!=`.
    Polynomial Lead = IsAll ? Each.Value : Each.Value + 1;
    Formula Twin = atLeast(IsAll ? 0 : -1, Lead);
    if (Each.Kind == Formula::NotNegative && is_contained(F.Parts, Twin)) {
      Done.push_back(Twin);
      Parts.push_back(comparison(Lead, true, !IsAll, Subject));
      continue;
    }
    std::string Text = (*this)(Each, Subject);
    bool IsMixed = StringRef(Text).contains(IsAll ? "||" : "&&");
    Parts.push_back(IsMixed ? "(" + Text + ")" : Text);
  }
  return Parts.empty() ? (IsAll ? "1" : "0")
                       : join(Parts, IsAll ? " && " : " || ");
}

} // namespace hone::recursion
