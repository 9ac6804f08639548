#include "Passes.h"

namespace hone {

Passes::Passes() {
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
}

void Passes::run(llvm::StringRef Pipeline, llvm::Function &Function) {
  llvm::FunctionPassManager Manager;
  llvm::cantFail(Builder.parsePassPipeline(Manager, Pipeline));
  Manager.run(Function, Functions);
}

void Passes::simplifyFor(llvm::Function &Function) {
  Function.setLinkage(llvm::GlobalValue::ExternalLinkage);
  for (llvm::Function &Each : *Function.getParent())
    if (&Each != &Function && !Each.isDeclaration()) {
      Each.setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
      Each.setComdat(nullptr);
    }
  // Arrays that only deleted code fills must not pass for constants.
  for (llvm::GlobalVariable &Each : Function.getParent()->globals())
    if (Each.hasLocalLinkage() && !Each.isConstant())
      Each.setLinkage(llvm::GlobalValue::ExternalLinkage);
  llvm::ModulePassManager Manager;
  llvm::cantFail(Builder.parsePassPipeline(Manager, "globaldce"));
  Manager.addPass(Builder.buildModuleSimplificationPipeline(
      llvm::OptimizationLevel::O3, llvm::ThinOrFullLTOPhase::None));
  Manager.run(*Function.getParent(), Modules);
}

} // namespace hone
