// Runs Clang's front end on one command.

#include "ParseLog.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;

namespace hone {
namespace {

constexpr llvm::StringLiteral PreludePath = "/hone-builtin/cuda_prelude.h";

// nvcc declares these for host code too. Templates, so that a program's own
// overloads and those of std win.
constexpr llvm::StringLiteral CudaPrelude = R"(
#pragma clang system_header
#define HONE_HOST_PAIR(Name, Op, A, B)                                         \
  template <int = 0> __attribute__((host)) inline                              \
  decltype((A)0 + (B)0) Name(A __a, B __b) { return __a Op __b ? __a : __b; }
#define HONE_HOST(A, B) HONE_HOST_PAIR(min, <, A, B) HONE_HOST_PAIR(max, >, A, B)
#define HONE_HOST_MIXED(A, B) HONE_HOST(A, A) HONE_HOST(A, B) HONE_HOST(B, A) HONE_HOST(B, B)
HONE_HOST_MIXED(int, unsigned)
HONE_HOST_MIXED(long, unsigned long)
HONE_HOST_MIXED(long long, unsigned long long)
HONE_HOST_MIXED(float, double)
#undef HONE_HOST_MIXED
#undef HONE_HOST
#undef HONE_HOST_PAIR
)";

class ErrorCollector : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error)
      return;
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    llvm::SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    Place Where;
    if (Info.hasSourceManager() && Info.getLocation().isValid()) {
      const SourceManager &Sources = Info.getSourceManager();
      auto [ID, Offset] =
          Sources.getDecomposedLoc(Sources.getFileLoc(Info.getLocation()));
      Where = {realPathOf(Sources, ID), Offset};
    }
    Errors.push_back({Where, std::string(Text)});
  }

  std::vector<Message> Errors;
};

class PreprocessorRecorder : public PPCallbacks {
public:
  PreprocessorRecorder(const Preprocessor &PP, ParseLog &Log)
      : PP(PP), Sources(PP.getSourceManager()), Log(Log) {}

  void LexedFileChanged(FileID ID, LexedFileChangeReason Why,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Why == LexedFileChangeReason::EnterFile && !SrcMgr::isSystem(Kind) &&
        Sources.getFileEntryRefForID(ID) &&
        Sources.getFileEntryRefForID(ID)->getName() != PreludePath)
      Log.UserFiles.push_back(ID);
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Definition,
                    SourceRange Range, const MacroArgs *) override {
    if (!PP.isParsingIfOrElifDirective() &&
        !Sources.isInSystemHeader(Name.getLocation()))
      Log.MacroUses.push_back({Name.getLocation(), Name.getIdentifierInfo(),
                               Definition.getMacroInfo(), Range});
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (!Sources.isInSystemHeader(Range.getBegin()))
      Log.Skipped.push_back(Range);
  }

private:
  const Preprocessor &PP;
  const SourceManager &Sources;
  ParseLog &Log;
};

class ConsumerRecorder : public ASTConsumer {
public:
  ConsumerRecorder(ParseLog &Log, std::function<void()> Finish)
      : Log(Log), Finish(std::move(Finish)) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    record(&ASTConsumer::HandleTopLevelDecl, Group);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *D) override {
    record(&ASTConsumer::HandleInlineFunctionDefinition, D);
  }
  void HandleTagDeclDefinition(TagDecl *D) override {
    record(&ASTConsumer::HandleTagDeclDefinition, D);
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *D) override {
    record(&ASTConsumer::HandleCXXStaticMemberVarInstantiation, D);
  }
  void CompleteTentativeDefinition(VarDecl *D) override {
    record(&ASTConsumer::CompleteTentativeDefinition, D);
  }
  void HandleTranslationUnit(ASTContext &) override { Finish(); }

private:
  template <typename Method, typename Argument>
  void record(Method Call, Argument Value) {
    Log.ConsumerCalls.push_back(
        [=](ASTConsumer &Consumer) { (Consumer.*Call)(Value); });
  }

  ParseLog &Log;
  std::function<void()> Finish;
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const ClangCommand &Command, Side Pass,
              llvm::function_ref<void(Unit &)> Use)
      : Command(Command), Pass(Pass), Use(Use) {}

  bool BeginInvocation(CompilerInstance &Compiler) override {
    CodeGenOptions &Options = Compiler.getCodeGenOpts();
    Options.EmitDeclMetadata = true;
    // Lifetime markers route every early exit through a switch.
    Options.DisableLifetimeMarkers = true;
    Options.DiscardValueNames = false;
    Options.ClearASTBeforeBackend = false;
    Options.DebugColumnInfo = true;
    Options.setDebugInfo(llvm::codegenoptions::LimitedDebugInfo);
    Compiler.getDiagnosticOpts().ShowCarets = false; // "2 errors generated."
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<PreprocessorRecorder>(PP, Log));
    return std::make_unique<ConsumerRecorder>(Log, [this, &Compiler] {
      if (Compiler.getDiagnostics().hasErrorOccurred())
        return;
      Unit Parsed(Command, Pass, Compiler, Log);
      Use(Parsed);
    });
  }

private:
  const ClangCommand &Command;
  Side Pass;
  llvm::function_ref<void(Unit &)> Use;
  ParseLog Log;
};

std::vector<std::string> driverArguments(const ClangCommand &Command,
                                         Side Pass) {
  std::vector<std::string> Arguments{HONE_CLANG_PATH, "--no-default-config"};
  if (Command.Lang == Language::CUDA)
    llvm::append_values(Arguments, "-include", PreludePath.str(),
                        Pass == Side::Device ? "--cuda-device-only"
                                             : "--cuda-host-only");
  llvm::append_range(Arguments, Command.Arguments);
  // -O1 makes Clang emit type-based alias facts and inline definitions.
  llvm::append_values(Arguments, "-O1", "-U_FORTIFY_SOURCE", "-w",
                      "-ferror-limit=5", "-fsyntax-only", Command.File);
  return Arguments;
}

} // namespace

std::string realPathOf(const SourceManager &Sources, FileID ID) {
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(ID);
  if (!Entry)
    return "";
  llvm::SmallString<256> Path;
  if (Sources.getFileManager().getVirtualFileSystem().getRealPath(
          Entry->getName(), Path))
    return Entry->getName().str();
  return std::string(Path);
}

std::vector<Message>
parseUnit(const ClangCommand &Command, Side Pass,
          llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
          llvm::function_ref<void(Unit &)> Use) {
  auto Builtin = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Builtin->addFile(PreludePath, 0,
                   llvm::MemoryBuffer::getMemBuffer(CudaPrelude));
  auto Overlay =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(Builtin);
  Overlay->pushOverlay(std::move(Files));
  if (std::error_code Error =
          Overlay->setCurrentWorkingDirectory(Command.Directory))
    return {
        {{}, "cannot enter '" + Command.Directory + "': " + Error.message()}};

  auto Manager =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Overlay);
  ErrorCollector Collector;
  tooling::ToolInvocation Invocation(
      driverArguments(Command, Pass),
      std::make_unique<ParseAction>(Command, Pass, Use), Manager.get());
  Invocation.setDiagnosticConsumer(&Collector);
  if (!Invocation.run() && Collector.Errors.empty())
    return {{{}, "Clang could not parse the file"}};
  return std::move(Collector.Errors);
}

} // namespace hone
