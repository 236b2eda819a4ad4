package report

import "context"

// UntilDone returns what work returns, or why ctx ended if that comes first. It
// is for work that cannot be interrupted, which is then left to run.
func UntilDone[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, zero T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
	}
	return zero, context.Cause(ctx)
}
