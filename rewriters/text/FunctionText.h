// A function's definition as text, taken apart so that it can be cloned.

#ifndef HONE_REWRITERS_TEXT_FUNCTIONTEXT_H
#define HONE_REWRITERS_TEXT_FUNCTIONTEXT_H

#include "hone/analyses/Unit.h"
#include "text/Gaps.h"
#include "version/Cloneable.h"

namespace hone {

class FunctionText {
public:
  /// Declines unless a copy under another name means the same.
  static OrDecline<FunctionText>
  of(Unit &U, const clang::FunctionDecl &Function, Statics Kept);

  const clang::FunctionDecl &declaration() const { return *Function; }
  clang::SourceLocation begin() const { return locationOf(Begin); }
  clang::SourceLocation end() const { return Function->getEndLoc(); }
  Gap gapBefore() const { return Gaps.before(Begin); }
  Gap gapAfter() const { return Gaps.after(Begin, offsetOf(end())); }
  Gap gapAfter(const clang::FunctionDecl &Prototype) const;
  /// Below the `#include` that names its file at \p Loc.
  Gap gapAfterInclude(clang::SourceLocation Loc) const;
  Gap gapBeforeBody() const;

  /// Whether parameter \p Index can be spelled with `__restrict__`.
  bool canQualify(unsigned Index) const { return qualified(Index).has_value(); }
  std::optional<std::string> qualified(unsigned Index) const;
  /// What stands in front of the name of a static copy, after any template
  /// header: its attributes and its return type.
  std::string specifiers() const;
  /// The head of a function like this one, with the parameters in
  /// \p Restricted qualified and \p Extra after them.
  std::string head(llvm::StringRef Name, llvm::StringRef Linkage,
                   llvm::ArrayRef<unsigned> Restricted = {},
                   llvm::StringRef Extra = "") const;
  /// The body with \p Edits, which count from the start of the file.
  std::string body(std::vector<Edit> Edits) const;

  /// The declaration of one parameter, without its default.
  std::string parameter(unsigned Index) const;
  std::string nameOf(unsigned Index) const;
  /// All declarations, and all names, with commas between.
  std::string parameters() const;
  std::string arguments() const;

  unsigned numTemplateParameters() const;
  /// The line `template <...>` for parameters [From, To), or "" if there are
  /// none.
  std::string templateHeader(unsigned From = 0, unsigned To = UINT_MAX,
                             bool WithDefaults = false) const;
  /// `<T, N>` for the first \p Count, or "" if there are none.
  std::string templateArguments(unsigned Count = UINT_MAX) const;

private:
  FunctionText(Unit &U, const clang::FunctionDecl &Function);

  std::optional<Decline> findFrame();
  unsigned withLeadingDecorations(unsigned Start) const;
  bool keepsItsHead() const;
  std::optional<Decline> checkSurroundings() const;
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
  bool IsRepeated = true; ///< Whether a version may need a copy of the body.
  unsigned Begin = 0, SpecifiersBegin = 0, Open = 0, Close = 0, Brace = 0;
  std::string Specifiers;         ///< Without those about linkage,
  size_t LinkageAt = 0;           ///< which go here.
  std::vector<Extent> Parameters; ///< Without defaults.
};

/// The \p Specifiers of a static copy, with the macro \p Attribute.
std::string withAttribute(std::string Specifiers, llvm::StringRef Attribute);

} // namespace hone

#endif
