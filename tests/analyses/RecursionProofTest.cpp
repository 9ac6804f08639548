// The provers trust no guess: each accepts a right model and no near miss.

#include "Parsed.h"
#include "recursion/proof/Proof.h"
#include "recursion/slice/Slicer.h"

using namespace hone;
using namespace hone::recursion;

namespace {

constexpr llvm::StringLiteral Counters = R"(
void f(double *x, int n, int m, int i, int j) {
  if (i >= n) return;
  if (j >= m) return f(x, n, m, i + 1, 0);
  x[i] = x[i] / 2 + x[j];
  f(x, n, m, i, j + 2);
})";

constexpr llvm::StringLiteral Halves = R"(
void f(double *x, int pitch, int n, int m) {
  if (n == 1 && m == 1) { *x *= 2; return; }
  if (n > m) { f(x, pitch, n / 2, m); f(x + n / 2 * pitch, pitch, n - n / 2, m); }
  else { f(x, pitch, n, m / 2); f(x + m / 2, pitch, n, m - m / 2); }
})";

/// The obligation that fails for the guessed model after \p Perturb, or "".
template <typename Model>
std::string objectionTo(llvm::StringRef Source,
                        llvm::function_ref<void(Model &, Symbols &)> Perturb) {
  constexpr bool IsChain = std::is_same_v<Model, ChainModel>;
  std::optional<Decline> Refused;
  withUnit(Source, {}, [&](Unit &U) {
    Slice Code{cyclesOf(U).at(0)};
    Code.IsOpen = !IsChain;
    REQUIRE_FALSE(Slicer(U, Code, {}).slice());
    Proof P(U, Code);
    auto Judge = [&](OrDecline<Model> Guess, auto Prove) {
      REQUIRE(std::holds_alternative<Model>(Guess));
      auto &Guessed = std::get<Model>(Guess);
      Perturb(Guessed, Code.Known);
      OrDecline<Execution> Proved = Prove(P, Guessed);
      Refused = std::holds_alternative<Decline>(Proved)
                    ? std::get<Decline>(Proved)
                    : P.conclude(Guessed.Samples);
    };
    if constexpr (IsChain)
      Judge(guessChain(U, Code), proveChain);
    else
      Judge(guessCover(U, Code, /*Radix=*/0), proveCover);
  });
  return Refused ? Refused->Text : "";
}

Polynomial named(const Symbols &Known, llvm::StringRef Name,
                 Symbol::SymbolKind Kind) {
  for (AtomId Id = 0; Id < Known.size(); ++Id)
    if (Known[Id].Name == Name && Known[Id].Kind == Kind)
      return atom(Id);
  return Polynomial::inexact();
}

/// Puts \p Wrong of \p Name in its place in the model's domain.
std::string
objectionToDomain(llvm::StringRef Name, Symbol::SymbolKind Kind,
                  llvm::function_ref<Polynomial(Polynomial)> Wrong) {
  return objectionTo<ChainModel>(
      Counters, [&](ChainModel &Model, Symbols &Known) {
        Polynomial Old = named(Known, Name, Kind);
        for (ChainModel::Path &Each : Model.Paths)
          Each.Domain =
              Known.substitute(Each.Domain, {{*Old.asAtom(), Wrong(Old)}});
      });
}

} // namespace

TEST_CASE("a chain is proved as it is guessed") {
  CHECK(objectionTo<ChainModel>(Counters, [](auto &, auto &) {}).empty());
}

TEST_CASE("a chain with a wrong bound is refused") {
  CHECK_THAT(objectionToDomain("n", Symbol::Given,
                               [](const auto &N) { return N - 1; }),
             Catch::Contains("stays within the loops"));
  CHECK_THAT(objectionToDomain("n", Symbol::Given,
                               [](const auto &N) { return N + 1; }),
             Catch::Contains("end with the last frame"));
  CHECK_THAT(objectionToDomain("m", Symbol::Given,
                               [](const auto &M) { return M + 2; }),
             Catch::Contains("skip no iteration"));
}

TEST_CASE("a chain with a wrong stride is refused") {
  CHECK_THAT(objectionTo<ChainModel>(
                 Counters,
                 [](ChainModel &Model, Symbols &Known) {
                   Polynomial J = named(Known, "j", Symbol::Coordinate);
                   for (ChainModel::Path &Each : Model.Paths)
                     Each.Domain &=
                         equal(Known.divide(Symbol::Floor, J, 4) * 4, J);
                 }),
             Catch::Contains("stays within the loops"));
}

TEST_CASE("a chain in a wrong order is refused") {
  bool Interchanges = GENERATE(false, true);
  CHECK_THAT(objectionTo<ChainModel>(Counters,
                                     [&](ChainModel &Model, Symbols &) {
                                       std::vector<Polynomial> &Time =
                                           Model.Functions[0].Time;
                                       if (Interchanges)
                                         std::swap(Time[1], Time[3]);
                                       else
                                         Time[3] = -Time[3];
                                     }),
             Catch::StartsWith("hone cannot prove"));
}

TEST_CASE("a cover is proved as it is guessed") {
  CHECK(objectionTo<CoverModel>(Halves, [](auto &, auto &) {}).empty());
}

TEST_CASE("a cover with a wrong bound, start or stride is refused") {
  using Change = void (*)(CoverModel::Box &);
  Change Perturb = GENERATE(
      as<Change>(),
      +[](CoverModel::Box &Box) { Box.Counts[0] = Box.Counts[0] + 1; },
      +[](CoverModel::Box &Box) { Box.Counts[1] = Box.Counts[1] - 1; },
      +[](CoverModel::Box &Box) { Box.Start[0] = Box.Start[0] + 1; },
      +[](CoverModel::Box &Box) { Box.Steps[0][0] *= 2; },
      +[](CoverModel::Box &Box) { std::swap(Box.Steps[0], Box.Steps[1]); });
  CHECK_THAT(objectionTo<CoverModel>(Halves,
                                     [&](CoverModel &Model, Symbols &) {
                                       Perturb(Model.Boxes[0]);
                                     }),
             Catch::StartsWith("hone cannot prove"));
}
