package pipeline

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/mutation"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// ObserveDigest is the Job.Observe that Digest needs.
func ObserveDigest(_ krm.Object, outcome mutation.Outcome) any {
	if outcome.Value == nil || krm.IsLocalConfig(outcome.Value) {
		return nil
	}
	visible, _ := krm.Hide(outcome.Value)
	return fmt.Sprintf("%x\n", sha256.Sum256([]byte(tree.JSON(visible))))
}

// Digest returns the renderRef: the SHA-256 of the sorted lines that each hold,
// in hex, the SHA-256 of one rendered object as compact JSON with sorted keys.
func (r *Run) Digest() string {
	sums := Observed[string](r)
	slices.Sort(sums)
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.Join(sums, ""))))
}
