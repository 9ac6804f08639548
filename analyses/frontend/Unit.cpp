#include "hone/analyses/Unit.h"

#include "frontend/ParseLog.h"
#include "hone/analyses/AccessTable.h"
#include "hone/analyses/Anchors.h"
#include "hone/analyses/Directives.h"
#include "hone/analyses/Launches.h"
#include "hone/analyses/NamedConstants.h"
#include "model/Assembly.h"
#include "model/LibraryCalls.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace hone {
namespace {

struct DefinitionFinder : DynamicRecursiveASTVisitor {
  explicit DefinitionFinder(const Unit &U) : U(U) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(Decl *D) override {
    // What an imported module defines belongs to that module's unit.
    if (D && !isa<TranslationUnitDecl>(D) &&
        (!U.isUserCode(D->getLocation()) ||
         U.sources().isLoadedSourceLocation(D->getLocation())))
      return true;
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody() && !Function->isDefaulted())
      Found.insert(Function);
    return true;
  }

  const Unit &U;
  llvm::SetVector<FunctionDecl *> Found;
};

/// Whether \p Function is a plain function or kernel with code on this side.
bool isEmitted(const FunctionDecl &Function, const LangOptions &Language) {
  if (Function.isTemplated() || Function.isImmediateFunction() ||
      isa<CXXConstructorDecl, CXXDestructorDecl>(Function) ||
      Function.isMultiVersion())
    return false;
  if (!Language.CUDA)
    return true;
  return Language.CUDAIsDevice
             ? Function.hasAttr<CUDAGlobalAttr>() || isDeviceFunctor(Function)
             : !Function.hasAttr<CUDAGlobalAttr>() &&
                   !Function.hasAttr<CUDADeviceAttr>();
}

} // namespace

struct Unit::Generated {
  llvm::LLVMContext Context;
  std::unique_ptr<CodeGenerator> Generator;
  llvm::DenseMap<const FunctionDecl *, llvm::Function *> Definitions;
};

Unit::Unit(const ClangCommand &Command, Side Pass, CompilerInstance &Compiler,
           const ParseLog &Log)
    : Command(Command), Pass(Pass), Compiler(Compiler), Log(Log),
      Marks(std::make_unique<Anchors>()) {
  DefinitionFinder Finder(*this);
  Finder.TraverseAST(ast());
  Functions.assign(Finder.Found.begin(), Finder.Found.end());
}

Unit::~Unit() = default;

bool Unit::isUserCode(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return false;
  Loc = sources().getExpansionLoc(Loc);
  return !sources().isInSystemHeader(Loc) &&

         sources().getFileEntryRefForID(sources().getFileID(Loc));
}

ArrayRef<FileID> Unit::userFiles() const { return Log.UserFiles; }
ArrayRef<MacroUse> Unit::macroUses() const { return Log.MacroUses; }
ArrayRef<SourceRange> Unit::skippedRanges() const { return Log.Skipped; }
ArrayRef<OmittedFunction> Unit::omitted() const { return Log.Omitted; }

ArrayRef<RawToken> Unit::tokensOf(FileID File) const {
  auto [Known, IsNew] = Tokens.try_emplace(File);
  if (IsNew)
    Known->second = tokenise(sources().getBufferData(File), Comments::Keep);
  return Known->second;
}

const Directives &Unit::directives() {
  if (!DirectiveIndex)
    DirectiveIndex = std::make_unique<Directives>(*this);
  return *DirectiveIndex;
}

std::optional<Message>
Unit::rejectedDirectiveIn(const FunctionDecl &Function) const {
  auto Found = Log.RejectedDirectives.find(Function.getDefinition());
  if (Found == Log.RejectedDirectives.end())
    return std::nullopt;
  return Found->second;
}

Place Unit::placeOf(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return {};
  auto [ID, Offset] = sources().getDecomposedLoc(sources().getFileLoc(Loc));
  auto [Known, IsNew] = RealPaths.try_emplace(ID);
  if (IsNew)
    Known->second = realPathOf(sources(), ID);
  return {Known->second, Offset};
}

Place Unit::placeOf(const llvm::DILocation *At) const {
  for (; At; At = At->getInlinedAt()) {
    auto [Known, IsNew] = DebugFiles.try_emplace(At->getFile());
    if (IsNew) {
      llvm::SmallString<256> Path(At->getFilename());
      llvm::sys::path::make_absolute(At->getDirectory(), Path);
      if (OptionalFileEntryRef File =
              Compiler.getFileManager().getOptionalFileRef(Path))
        Known->second = sources().translateFile(*File);
    }
    if (Known->second.isInvalid() || At->getLine() == 0)
      continue;
    SourceLocation Loc = sources().translateLineCol(
        Known->second, At->getLine(), std::max(At->getColumn(), 1U));
    if (isUserCode(Loc))
      return placeOf(Loc);
  }
  return {};
}

llvm::Module *Unit::generateIR(bool Symbolic) {
  if (IR)
    return IR->Generator->GetModule();
  IR = std::make_unique<Generated>();
  Constants = std::make_unique<NamedConstants>();
  Marks = std::make_unique<Anchors>();
  if (Symbolic) {
    Marks->plant(*this);
    Constants->hide(*this);
  }

  IR->Generator = CreateLLVMCodeGen(Compiler, Command.File, IR->Context);
  CodeGenerator &Generator = *IR->Generator;
  Generator.Initialize(ast());
  for (const auto &Call : Log.ConsumerCalls)
    Call(Generator);
  for (FunctionDecl *Function : Functions) {
    if (!isEmitted(*Function, ast().getLangOpts()))
      continue;
    // Taking the address makes Clang emit even an unused static function.
    Generator.GetAddrOfGlobal(Function, /*isForDefinition=*/false);
  }
  Generator.HandleTranslationUnit(ast());
  Constants->restore();
  Marks->restore();

  llvm::Module *Module = Generator.GetModule();
  if (!Module)
    return nullptr;
  Anchors::record(*Module);
  if (Pass == Side::Device) {
    lowerScopedAtomics(*Module);
    lowerHintedAccesses(*Module);
  }
  for (llvm::Function &Each : *Module) {
    const auto *Source = dyn_cast_or_null<FunctionDecl>(declOf(Each));
    if (Source && !isLibrarys(*Source))
      Each.addFnAttr(ProgramsOwn);
    // The macros and conditions behind an imported body are out of sight.
    if (Source && !Each.isDeclaration() &&
        sources().isLoadedSourceLocation(Source->getLocation()) &&
        !sources().isInSystemHeader(Source->getLocation())) {
      Each.deleteBody();
      Each.setComdat(nullptr);
    }
    if (!Source || Each.isDeclaration())
      continue;
    // Of a constructor's variants, one has the body and the others call it.
    llvm::Function *&Known = IR->Definitions[Source->getCanonicalDecl()];
    if (!Known || Known->getInstructionCount() < Each.getInstructionCount())
      Known = &Each;
  }
  Accesses = std::make_unique<AccessTable>(*this, *Module);
  return Module;
}

llvm::Function *Unit::irOf(const FunctionDecl &Function) const {
  return IR->Definitions.lookup(Function.getCanonicalDecl());
}

const Decl *Unit::declOf(const llvm::GlobalValue &Global) const {
  return IR->Generator->GetDeclForMangledName(Global.getName());
}

} // namespace hone
