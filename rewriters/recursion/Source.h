// The text of a recursion, as the writers of its replacement need it.

#ifndef HONE_REWRITERS_RECURSION_SOURCE_H
#define HONE_REWRITERS_RECURSION_SOURCE_H

#include "hone/analyses/Configuration.h"
#include "hone/analyses/recursion/Solution.h"
#include "text/FileText.h"
#include "text/Naming.h"
#include "version/Version.h"

namespace hone::recursion {

struct Signature {
  std::vector<std::string> Parameters, Arguments;
  std::string Unused; ///< Statements that keep the compiler quiet.

  void add(std::string Parameter, std::string Argument) {
    Parameters.push_back(std::move(Parameter));
    Arguments.push_back(std::move(Argument));
  }
  std::string declaration() const;
  std::string call() const;
};

/// What cannot be written gives "" and a Refusal.
class Source {
public:
  Source(Unit &U, const FunctionText &Entry, const Solution &Found);

  /// Whether statements of \p Function mean the same in front of the entry.
  void checkMovable(const clang::FunctionDecl &Function);
  /// \p Edits count from the start of the file, and may repeat.
  std::string textOf(const clang::Stmt &S, std::vector<Edit> Edits = {});
  /// With its `;`, and the comment above it.
  std::string statementOf(const clang::Stmt &S, std::vector<Edit> Edits = {});
  /// An edit that puts \p Text in the place of \p Tokens.
  Edit replace(clang::SourceRange Tokens, std::string Text);

  /// An edit that sends the recursive \p Call to \p To, with the argument
  /// \p First, if any, in front of those of signature().
  Edit redirect(const clang::CallExpr &Call, const std::string &To,
                const std::string &First);
  /// The text of \p Tokens.
  std::string textOf(clang::SourceRange Tokens, std::vector<Edit> Edits = {});

  /// In terms of the macros and template parameters that spell it.
  clang::QualType typeOf(const clang::VarDecl &Variable);
  clang::QualType resultType();
  /// Whether an attribute may give the entry other options than its unit.
  bool hasOwnOptions();
  /// For a function with the entry's result, but other parameters.
  std::string specifiers();
  std::string declarator(clang::QualType Type, llvm::StringRef Name);
  std::string resultDeclarator(llvm::StringRef Name);
  /// A name for a local variable that hides nothing.
  std::string freshLocal(const llvm::Twine &Wanted);
  /// The object, if the entry has one, and all its parameters.
  Signature signature() const;
  /// The object, the parameters that are \p Used, and those that their types
  /// need.
  Signature signatureFor(const std::set<std::string> &Used,
                         llvm::function_ref<std::string(unsigned)> Declare);
  void refuse(Reason Why, clang::SourceLocation At, const llvm::Twine &Text);

  Unit &U;
  const FunctionText &Entry;
  const Solution &Found;
  const Slice &Code;
  reuse::FileText File;
  std::optional<Decline> Refusal;
  /// The parameter that stands for `this`.
  std::optional<PassedVariable> Object;
  /// For the names that checkMovable() has met: whether each is a type's.
  std::map<std::string, bool> NamesTypes;

private:
  bool mentionsAttribute(std::initializer_list<llvm::StringRef> Wanted);
  clang::QualType asWritten(clang::TypeLoc Type);
  std::string copy(reuse::Extent Part, std::vector<Edit> Edits);
  void checkBetween(const clang::FunctionDecl &Function, reuse::Extent Own);
  void findUsesOfObject();

  std::set<std::string> Taken;
  std::vector<Edit> ObjectEdits; ///< Every copy has those that lie in it.
};

/// What \p Written.Found needs, in the configuration \p Build.
Premises premisesOf(Source &Written, Configuration Build);
/// That of the recursion which the loops of \p Found replace.
Work workOf(const Solution &Found, RangePool &Pool);

/// The parameters that keep a table's maths calls from being folded, as long as
/// the compiler does not know them. Nothing if some call has none.
std::optional<std::vector<KnownArgument>> anchorsOf(Unit &U,
                                                    const Solution &Found);

/// For an entry that is a member. The copy calls \p Name.
MemberCopy copyOfMember(Source &Written, llvm::StringRef Name);

Replacement writeNest(Source &Written, llvm::StringRef Name);
/// Given the functions whose statements the nest has.
std::vector<const clang::FunctionDecl *>
absorbedBy(Source &Written,
           const std::set<const clang::FunctionDecl *> &Owners);
/// The definitions of \p Helpers, unless one of them cannot be watched.
std::optional<std::vector<const clang::FunctionDecl *>>
watchable(Source &Written,
          const llvm::SetVector<const clang::FunctionDecl *> &Helpers);
/// Why Polly is kept from the nest, or "".
llvm::StringRef hazardForPolly(const Solution &Found);

/// \p NameFor gives the name of a function from its suffix.
Replacement
writeTable(Source &Written,
           llvm::function_ref<std::string(llvm::StringRef)> NameFor);
/// Whether a call is deep enough to ask if a table could pay.
std::string testOfTable(const Solution &Found);

} // namespace hone::recursion

#endif
