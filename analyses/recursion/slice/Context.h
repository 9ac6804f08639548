// The names that slicing gives to memory, constants and loop counters.

#ifndef HONE_ANALYSES_RECURSION_SLICE_CONTEXT_H
#define HONE_ANALYSES_RECURSION_SLICE_CONTEXT_H

#include "hone/analyses/recursion/Slice.h"

namespace hone::recursion {

/// Slicing starts out hopeful, and starts again whenever it has to give up a
/// hope. These only grow.
struct Concessions {
  llvm::DenseSet<const clang::VarDecl *> Data; ///< Cannot be control.
  std::set<std::string> Unstable; ///< Memory that control may not rely on.
  std::set<std::string> Pinned;   ///< Constants with today's value only.
  llvm::DenseSet<const clang::Stmt *> Closed; ///< Loops and calls left whole.
  bool PinsAll = false;

  size_t size() const {
    return Data.size() + Unstable.size() + Pinned.size() + Closed.size();
  }
};

std::optional<IntegerType> integerTypeOf(clang::QualType Type,
                                         const clang::ASTContext &AST);
/// How many array types \p Type nests.
unsigned rankOf(clang::QualType Type);
/// Whether all that \p S does with \p Variable is read it.
bool onlyReads(const clang::Stmt &S, const clang::VarDecl &Variable);

class Context {
public:
  Context(Unit &U, Slice &Code, Concessions &Yielded)
      : U(U), AST(U.ast()), Code(Code), Known(Code.Known), Yielded(Yielded) {}

  /// The storage of a global, or what a parameter of the entry leads to.
  const Array &arrayOf(const clang::VarDecl &Variable);
  /// `this` in a member function that calls itself alone. Otherwise unknown.
  Value object();
  const Array &memberOf(const Array &Record, llvm::StringRef Name,
                        clang::QualType Type);
  const Array &pointeeOf(const Array &Pointer);
  /// The start of the row to which the pointer or container at \p Place leads,
  /// if that is an element of an array. \p Suffix gives a container's elements.
  std::optional<Value> rowAt(const Value &Place, clang::QualType Element,
                             llvm::StringRef Suffix = "");
  /// Whether control may read \p Memory on entry and rely on it. Notes that.
  bool relyOn(const Array &Memory);
  /// The elements of \p Memory that one object of \p Type spans.
  Polynomial sizeIn(const Array &Memory, clang::QualType Type);
  bool holds(const Array &Memory, clang::QualType Type) const;

  Polynomial entryValueOf(const clang::VarDecl &Variable);
  Polynomial contentOf(const Array &Memory, const Array &Holder);
  std::optional<Polynomial> constantAt(const clang::Expr &E);
  Polynomial literal(int64_t Number);
  /// Gives up the constants in \p P, if it has any.
  bool pin(const Polynomial &P);
  /// Has the guard test the size of an array, if it can name that.
  bool pinSize(const clang::UnaryExprOrTypeTraitExpr &Size);
  /// \p P with products of givens as givens of their own, if it is then affine.
  std::optional<Polynomial> linearised(const Polynomial &P);

  AtomId counterOf(const clang::ForStmt &Loop, const clang::VarDecl &Variable);
  /// Must precede the evaluation of \p Function's body.
  void enter(const clang::FunctionDecl &Function);
  bool isConstant(const clang::VarDecl &Local);
  bool isState(const clang::VarDecl &Variable) const;
  Message say(clang::SourceLocation At, const llvm::Twine &Text) const {
    return {U.placeOf(At), Text.str()};
  }

  Unit &U;
  clang::ASTContext &AST;
  Slice &Code;
  Symbols &Known;
  Concessions &Yielded;
  unsigned HelpersLeft = 20'000; ///< Calls to follow; later ones are opaque.

private:
  const Array &intern(Array New);

  const Array *Object = nullptr;
  llvm::DenseMap<const clang::ForStmt *, AtomId> Counters;
  llvm::DenseSet<const clang::FunctionDecl *> Entered;
  llvm::DenseMap<const clang::VarDecl *, bool> Constant;
};

} // namespace hone::recursion

#endif
