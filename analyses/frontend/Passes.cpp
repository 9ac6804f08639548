#include "frontend/Passes.h"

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

void Passes::simplifyFor(llvm::ArrayRef<llvm::Function *> Kept) {
  llvm::Module &Whole = *Kept.front()->getParent();
  for (llvm::Function &Each : Whole)
    if (llvm::is_contained(Kept, &Each)) {
      Each.setLinkage(llvm::GlobalValue::ExternalLinkage);
    } else if (!Each.isDeclaration()) {
      Each.setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
      Each.setComdat(nullptr);
    }
  // Arrays that only deleted code fills must not pass for constants.
  for (llvm::GlobalVariable &Each : Whole.globals())
    if (Each.hasLocalLinkage() && !Each.isConstant())
      Each.setLinkage(llvm::GlobalValue::ExternalLinkage);
  llvm::ModulePassManager Manager;
  llvm::cantFail(Builder.parsePassPipeline(Manager, "globaldce"));
  Manager.addPass(Builder.buildModuleSimplificationPipeline(
      llvm::OptimizationLevel::O3, llvm::ThinOrFullLTOPhase::None));
  Manager.run(Whole, Modules);
}

} // namespace hone
