package expr

import (
	"sync/atomic"
	"time"

	"github.com/release-fn/release-fn/fn/internal/report"
)

// slowEvaluations counts the evaluations that have run long enough to be timed.
var slowEvaluations atomic.Int64

// Watch calls overrun if the processor spends more than the limit on an
// evaluation before stop is called. It is for what CEL's cost does not count:
// one long call. Time in which the process was stopped, or waited for a core,
// does not count.
func Watch(overrun func()) (stop func()) {
	const interval = 100 * time.Millisecond
	done := make(chan struct{})
	timer := time.AfterFunc(interval, func() {
		slowEvaluations.Add(1)
		defer slowEvaluations.Add(-1)
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for spent, last := time.Duration(0), processorTime(); spent <= report.MaxEvaluation; {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			// The process's time is shared by all that runs, and one evaluation uses one core at most.
			now := processorTime()
			spent, last = spent+min((now-last)/time.Duration(slowEvaluations.Load()), interval), now
		}
		overrun()
		<-done // it still takes its share
	})
	return func() {
		timer.Stop()
		close(done)
	}
}
