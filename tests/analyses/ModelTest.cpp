// Prints what the model makes of snippets: their steps, and the memory that a
// guard in front of their first loop would test.

#include "Parsed.h"

#include "hone/analyses/Constructs.h"
#include "hone/analyses/Region.h"

#include "llvm/ADT/StringExtras.h"

using namespace hone;
using namespace hone::model;
using llvm::StringRef;

namespace {

class Printer {
public:
  explicit Printer(const Settled &Code) : Code(Code) {}

  std::string steps(llvm::ArrayRef<Step> All) const {
    std::vector<std::string> Parts;
    for (const Step &Each : All) {
      if (Each.Kind == Step::Loop)
        Parts.push_back("loop { " + steps(Code.Model.Loops[Each.Number].Steps) +
                        " }");
      else if (Each.Kind == Step::Call)
        Parts.push_back((Each.IsFinal ? "end in " : "call ") +
                        Code.Model.Calls[Each.Number].Name);
      else if (Each.Kind == Step::Access &&
               !Code.Steady.contains(Each.Number) &&
               !Code.isPrivate(Code.Model.Accesses[Each.Number].At))
        Parts.push_back(access(Code.Model.Accesses[Each.Number]));
    }
    return llvm::join(Parts, "; ");
  }

private:
  std::string access(const Access &Made) const {
    const Location &From = Code.Origins[Made.At.Base].Source;
    return (Made.Writes ? "write " : "read ") +
           (From.Root ? From.name() : "?") + " + " + number(Made.At.bytes());
  }

  std::string number(const Polynomial &P) const {
    std::set<std::string> Products;
    for (const auto &[Factors, Coefficient] : P.terms()) {
      std::multiset<std::string> Names{std::to_string(Coefficient)};
      for (AtomId Id : Factors)
        Names.insert(term(Code.Terms[Id]));
      Products.insert(llvm::join(Names, "*"));
    }
    return Products.empty() ? "0" : llvm::join(Products, " + ");
  }

  std::string term(const Term &Each) const {
    if (Each.Kind == Term::Steady)
      return Code.Steady.at(Each.Number).Source.name();
    if (Each.Kind == Term::Wrap)
      return "wrap(" + number(Each.Operands[0]) + ")";
    return Each.Kind == Term::Load || Each.Name.empty() ? "?" : Each.Name;
  }

  const Settled &Code;
};

struct Printed {
  std::string Steps;
  /// Each buffer's address, with `!` if it is written; or the reason for none.
  std::string Buffers;
};

/// Of the first loop in the function `f`.
Printed modelOf(StringRef Code, const std::vector<std::string> &Flags = {},
                Trust Given = Trust::Values) {
  Printed Result;
  withUnit(Code, Flags, [&](Unit &U) {
    REQUIRE(U.generateIR(/*Symbolic=*/true));
    const clang::FunctionDecl &Function =
        **llvm::find_if(U.functions(), [](const clang::FunctionDecl *Each) {
          return Each->getNameAsString() == "f" && !Each->isTemplated();
        });
    const clang::Stmt *Loop = nullptr;
    forEachIn(*Function.getBody(), [&](const clang::Stmt &S) {
      Loop = !Loop && isLoop(S) ? &S : Loop;
    });
    Usage Uses(Function);
    OrDecline<std::unique_ptr<Excerpt>> Cut = Excerpt::of(U, Uses, Loop);
    REQUIRE(Cut.index() == 0);
    Region Nest(*std::get<0>(Cut), Given);
    Result.Steps = Printer(Nest.Code).steps(Nest.Code.Model.Steps);
    OrDecline<Footprint> Touched = Nest.footprint();
    if (const auto *Refused = std::get_if<Decline>(&Touched)) {
      Result.Buffers = Refused->Text;
      return;
    }
    std::set<std::string> Names;
    for (const Buffer &Each : std::get<Footprint>(Touched).Buffers)
      Names.insert((Each.Corners.empty()
                        ? Each.Address
                        : std::to_string(Each.Corners.size()) + " corners") +
                   (Each.Written ? "!" : "") +
                   (Each.Unbounded ? " unbounded" : ""));
    Result.Buffers = llvm::join(Names, ", ");
  });
  return Result;
}

} // namespace

TEST_CASE("a nest is modelled without the rest of its function") {
  Printed Model = modelOf(R"(
    void tick(void);
    void f(int n, double *y, const double *a) {
      tick();
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) y[i] += a[i * n + j];
      tick();
    })");
  CHECK(Model.Steps ==
        "loop { loop { read a + 8*i*n + 8*j; read y + 8*i; write y + 8*i } }");
  CHECK(Model.Buffers == "a, y!");
}

TEST_CASE("members that a nest leaves alone are values") {
  StringRef Code = R"(
    struct system { int n; float *y; };
    void f(struct system *s) { for (int i = 0; i < s->n; i++) s->y[i + s->n] = 0; })";
  CHECK(modelOf(Code).Steps == "loop { write s->y + 4*i + 4*s->n }");
  CHECK(modelOf(Code).Buffers == "s, s->y!");
  CHECK(modelOf(Code, {}, Trust::Nothing).Steps ==
        "loop { read s + 0; read s + 8; read s + 0; write ? + 4*? + 4*i }");
}

TEST_CASE("a member that the nest assigns is no value") {
  Printed Model = modelOf(R"(
    struct cursor { float *at; };
    void f(struct cursor *c, int n) { for (int i = 0; i < n; i++) *c->at++ = 0; })");
  CHECK(Model.Steps == "loop { read c + 0; write c + 0; write ? + 0 }");
  CHECK(StringRef(Model.Buffers).contains("that the code may change"));
}

TEST_CASE(
    "an accessor is seen through, and called where its state is private") {
  std::string Code = R"( grid {
      float *cells; long width;
    public:
      float &operator()(long r, long c) { return cells[r * width + c]; }
    };
    void f(grid &g, long n) {
      for (long i = 0; i < n; i++) for (long j = 0; j < n; j++) g(i, j) = 0;
    })";
  Printed Open = modelOf("struct" + Code, {"-xc++"});
  CHECK(Open.Steps == "loop { loop { write g.cells + 4*g.width*i + 4*j } }");
  CHECK(Open.Buffers == "__builtin_addressof(g), g.cells!");
  CHECK(modelOf("class" + Code, {"-xc++"}).Buffers ==
        "4 corners!, __builtin_addressof(g)");
}

TEST_CASE("a table gives rows, and bounds for the subscripts that it holds") {
  StringRef Rows =
      "void f(float **a, int n) { for (int i = 0; i < n; i++) a[i][1] = 0; }";
  CHECK(modelOf(Rows, {}, Trust::Tables).Steps == "loop { write a[] + 4 }");
  StringRef Scatter = "void f(float *y, const long *k, int n) { for (int i = "
                      "0; i < n; i++) y[k[i]] = 0; }";
  CHECK(modelOf(Scatter).Buffers == "k, y! unbounded");
  CHECK(modelOf(Scatter, {}, Trust::Tables).Buffers == "k, y!");
}

TEST_CASE("a call that never returns is no obstacle, and any other is") {
  std::string Code = R"( void fail(void);
    void f(int *y, int n) { for (int i = 0; i < n; i++) { if (i > 9) fail(); y[i] = 0; } })";
  CHECK(modelOf("_Noreturn" + Code).Buffers == "y!");
  CHECK(StringRef(modelOf(Code).Buffers)
            .starts_with("'fail' may access any memory"));
}

TEST_CASE("unsigned arithmetic may wrap") {
  CHECK(modelOf("void f(char *y, unsigned n, unsigned d) { for (unsigned i = "
                "0; i < n; i++) y[i + d] = 0; }")
            .Steps == "loop { write y + 1*wrap(1*d + 1*i) }");
}
