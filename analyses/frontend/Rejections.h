// The OpenMP and OpenACC directives that Clang rejects or partly ignores, and
// the functions that they cost.

#ifndef HONE_ANALYSES_FRONTEND_REJECTIONS_H
#define HONE_ANALYSES_FRONTEND_REJECTIONS_H

#include "hone/analyses/Unit.h"

#include <map>
#include <set>

namespace hone {

/// Outlives a parse: after an error Clang generates no code, so a unit is
/// parsed again without the directives that are to blame.
class Rejections {
public:
  /// Makes \p Compiler skip the dropped directives, or with \p SkipAll all of
  /// them, and issue a remark where it ignores part of one.
  void attach(clang::CompilerInstance &Compiler, bool SkipAll);
  bool sawDirectives() const { return !Seen.empty(); }

  /// Learns which directives share a function, from a parse without errors.
  void locate(const Unit &U);
  /// Drops the directives that caused \p Errors and all others in the same
  /// functions. Returns false if nothing was left to drop.
  bool dropFor(llvm::ArrayRef<Message> Errors);

  /// For each function of \p U that a rejection or one of \p Remarks bears on,
  /// the directive and Clang's message.
  llvm::DenseMap<const clang::FunctionDecl *, Message>
  costs(const Unit &U, llvm::ArrayRef<Message> Remarks);

private:
  class Filter;

  struct Directive {
    Place Where;
    std::vector<Place> Includes; ///< Those that lead to its file.
    std::vector<std::string> Words;
    bool IsUserCode = true;
  };

  struct Body {
    Place Begin, End;

    static Body of(const clang::FunctionDecl &Function, const Unit &U);
    bool holds(const Place &At) const { return Begin <= At && At <= End; }
    bool holds(const Directive &D) const;
  };

  const Directive *lastBefore(const Place &At) const;
  static bool declares(const Directive &D, const clang::FunctionDecl &Function,
                       const Unit &U);

  std::vector<Directive> Seen; ///< By the latest parse, in its order.
  std::vector<Body> Bodies;
  std::map<Place, std::string> Rejected;
  std::set<Place> Dropped;
};

} // namespace hone

#endif
