package abi

// LLVM's own variables with appending linkage.
const (
	UsedList         = "llvm.used"
	CompilerUsedList = "llvm.compiler.used"
	ConstructorList  = "llvm.global_ctors"
	DestructorList   = "llvm.global_dtors"
	AnnotationList   = "llvm.global.annotations"
)
