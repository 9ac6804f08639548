// One parse of one source file: its AST, and its IR on demand.

#ifndef HONE_ANALYSES_UNIT_H
#define HONE_ANALYSES_UNIT_H

#include "hone/analyses/Decline.h"
#include "hone/analyses/Tokens.h"
#include "hone/compile_commands/Translate.h"

#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <memory>
#include <optional>

namespace hone {

class AccessTable;
class Anchors;
class Directives;
class NamedConstants;
struct ParseLog;

/// CUDA is parsed once for each; other languages have only the host.
enum class Side { Host, Device };

struct MacroUse {
  clang::SourceLocation NameLoc;
  const clang::IdentifierInfo *Name;
  const clang::MacroInfo *Definition;
  clang::SourceRange Range;
};

/// A function whose body Clang rejects. The AST has only its declaration.
struct OmittedFunction {
  std::string Name;
  Place Where;
  Message Error;
  llvm::StringRef Text;
};

class Unit {
public:
  Unit(const ClangCommand &Command, Side Pass,
       clang::CompilerInstance &Compiler, const ParseLog &Log);
  ~Unit();

  const ClangCommand &command() const { return Command; }
  Side side() const { return Pass; }
  clang::ASTContext &ast() const { return Compiler.getASTContext(); }
  clang::SourceManager &sources() const { return Compiler.getSourceManager(); }
  clang::Preprocessor &preprocessor() const {
    return Compiler.getPreprocessor();
  }

  bool hasStrictAliasing() const {
    return !Compiler.getCodeGenOpts().RelaxedAliasing;
  }

  /// Whether \p Loc is in a file of the program rather than a system header.
  bool isUserCode(clang::SourceLocation Loc) const;
  llvm::ArrayRef<clang::FileID> userFiles() const;
  /// Every definition in user code: templates, instantiations and lambdas too.
  llvm::ArrayRef<clang::FunctionDecl *> functions() const { return Functions; }
  /// The macros that user code expands outside `#if`, nested ones included.
  llvm::ArrayRef<MacroUse> macroUses() const;
  llvm::ArrayRef<clang::SourceRange> skippedRanges() const;
  llvm::ArrayRef<OmittedFunction> omitted() const;
  /// With comments.
  llvm::ArrayRef<RawToken> tokensOf(clang::FileID File) const;
  const Directives &directives();
  /// An OpenMP or OpenACC directive that bears on \p Function and that Clang
  /// rejected or partly ignored, with Clang's message. The AST lacks it.
  std::optional<Message>
  rejectedDirectiveIn(const clang::FunctionDecl &Function) const;

  Place placeOf(clang::SourceLocation Loc) const;
  /// The innermost user code that \p I comes from.
  Place placeOf(const llvm::Instruction &I) const {
    return placeOf(I.getDebugLoc());
  }
  Place placeOf(const llvm::DILocation *At) const;

  /// The IR as Clang emits it, or null with errors reported. With \p Symbolic,
  /// named constants are loads, not numbers, and there are anchors. The first
  /// call decides.
  llvm::Module *generateIR(bool Symbolic);
  /// These five need the IR.
  llvm::Function *irOf(const clang::FunctionDecl &Function) const;
  const clang::Decl *declOf(const llvm::GlobalValue &Global) const;
  const NamedConstants &constants() const { return *Constants; }
  const Anchors &anchors() const { return *Marks; }
  const AccessTable &accesses() const { return *Accesses; }

private:
  const ClangCommand &Command;
  Side Pass;
  clang::CompilerInstance &Compiler;
  const ParseLog &Log;
  std::vector<clang::FunctionDecl *> Functions;
  mutable llvm::DenseMap<clang::FileID, std::string> RealPaths;
  mutable llvm::DenseMap<const llvm::DIFile *, clang::FileID> DebugFiles;
  mutable llvm::DenseMap<clang::FileID, std::vector<RawToken>> Tokens;
  std::unique_ptr<Directives> DirectiveIndex;

  struct Generated;
  std::unique_ptr<Generated> IR;
  std::unique_ptr<NamedConstants> Constants;
  std::unique_ptr<Anchors> Marks;
  std::unique_ptr<AccessTable> Accesses;
};

/// Parses \p Command's file, read through \p Files, and calls \p Use if it has
/// no errors. Returns the errors.
std::vector<Message>
parseUnit(const ClangCommand &Command, Side Pass,
          llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
          llvm::function_ref<void(Unit &)> Use);

/// Also declares what recent CUDA toolkits have dropped. A program may use
/// those names for its own things, so this is for one that fails without them.
ClangCommand withDroppedApis(ClangCommand Command);

/// Parses \p U again, with \p Text in place of the text of \p File.
std::vector<Message> parseEdited(const Unit &U, clang::FileID File,
                                 llvm::StringRef Text,
                                 llvm::function_ref<void(Unit &)> Use);

} // namespace hone

#endif
