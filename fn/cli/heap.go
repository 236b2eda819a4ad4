package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// PaceCollector lets the heap grow by 32 MB more than it would between
// collections, which else run again and again while the heap is small.
func PaceCollector() {
	const extra, least = 32 << 20, 4 << 20 // the runtime counts a smaller heap as 4 MB
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(100 + 100*extra/max(live[0].Value.Uint64(), least)))
	runtime.AddCleanup(new(*byte), func(struct{}) { PaceCollector() }, struct{}{}) // after the next collection
}
