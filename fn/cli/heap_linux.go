package cli

import "syscall"

// useHugePages asks the kernel to back the next bytes of the heap with huge pages. A run
// is short, so it else spends up to a fifth of its time on the faults of small ones.
// The advice stays on the addresses after the block that it was given for is collected.
func useHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // a kernel that refuses is only slower
}
