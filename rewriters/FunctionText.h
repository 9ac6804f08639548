// A function's definition as text, taken apart so that it can be cloned.

#ifndef HONE_REWRITERS_FUNCTIONTEXT_H
#define HONE_REWRITERS_FUNCTIONTEXT_H

#include "Cloneable.h"
#include "Gaps.h"
#include "hone/analyses/Unit.h"

namespace hone {

class FunctionText {
public:
  /// Declines unless a copy under another name means the same.
  static OrDecline<FunctionText> of(Unit &U,
                                    const clang::FunctionDecl &Function,
                                    Statics Kept = Statics::Copied);

  const clang::FunctionDecl &declaration() const { return *Function; }
  clang::SourceLocation begin() const { return locationOf(Begin); }
  clang::SourceLocation end() const { return Function->getEndLoc(); }
  Gap gapBefore() const { return Gaps.before(Begin); }
  Gap gapAfter() const { return Gaps.after(Begin, offsetOf(end())); }
  Gap gapAfter(const clang::FunctionDecl &Prototype) const;
  Gap gapInside() const;

  /// Whether parameter \p Index can be spelled with `__restrict__`.
  bool canQualify(unsigned Index) const { return qualified(Index).has_value(); }
  std::optional<std::string> qualified(unsigned Index) const;
  /// What stands in front of the name of a static copy, after any template
  /// header: its attributes and its return type.
  const std::string &specifiers() const { return Specifiers; }
  /// A static copy, with the parameters in \p Restricted qualified.
  /// \p InBody count from the start of the file. \p Extra follows the
  /// parameters.
  Piece clone(llvm::StringRef Name, llvm::ArrayRef<unsigned> Restricted,
              std::vector<Edit> InBody, llvm::StringRef Extra) const;

  /// The declaration of one parameter, and its ` = value` if it has one.
  std::string parameter(unsigned Index) const;
  std::string defaultOf(unsigned Index) const;
  std::string nameOf(unsigned Index) const;

  unsigned numTemplateParameters() const;
  /// The line `template <...>` for parameters [From, To), or "" if there are
  /// none.
  std::string templateHeader(unsigned From = 0, unsigned To = UINT_MAX) const;
  /// `<T, N>`, or "" if this is no template.
  std::string templateArguments() const;

private:
  FunctionText(Unit &U, const clang::FunctionDecl &Function);

  std::optional<Decline> findFrame();
  unsigned withLeadingDecorations(unsigned Start) const;
  std::optional<Decline> checkSurroundings() const;
  std::optional<Decline> checkStartOfBody() const;
  std::optional<Decline> findParameters();
  std::optional<Decline> findSpecifiers();
  unsigned offsetOf(clang::SourceLocation Loc) const;
  clang::SourceLocation locationOf(unsigned Offset) const;
  llvm::StringRef textOf(clang::SourceRange Tokens) const;
  Decline decline(Reason Why, unsigned Offset, const llvm::Twine &Text) const;

  /// Offsets in the file.
  struct Extent {
    unsigned Begin, End;
  };

  Unit *U;
  const clang::FunctionDecl *Function;
  clang::FileID File;
  llvm::StringRef Text;
  GapFinder Gaps;
  unsigned Begin = 0, SpecifiersBegin = 0, Open = 0, Close = 0, Brace = 0;
  std::string Specifiers;
  std::vector<Extent> Parameters; ///< Without defaults.
};

/// The \p Specifiers of a static copy, with the macro \p Attribute.
std::string withAttribute(std::string Specifiers, llvm::StringRef Attribute);

} // namespace hone

#endif
