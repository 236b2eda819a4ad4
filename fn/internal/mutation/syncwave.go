package mutation

import (
	"slices"
	"strconv"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

const (
	convoyPrefix = "convoy.kumodo.io/"
	argoCDWave   = "argocd.argoproj.io/sync-wave"
)

func (c *compiler) syncWave() []step {
	w := c.WaveStrategy
	if w == nil {
		c.failf(nil, "a syncWave needs waveStrategy.wave")
		return nil
	}
	readers, wave, annotations := c.release.Spec.WaveAnnotations, strconv.Itoa(w.Wave), tree.Map{}
	if slices.Contains(readers, "argocd") {
		annotations[argoCDWave] = wave
	}
	if len(readers) == 0 || slices.Contains(readers, "convoy") {
		for key, text := range map[string]string{"sync-wave": wave, "sync-strategy": w.Strategy, "sync-timeout": w.Timeout.Text} {
			annotations[convoyPrefix+key] = text
			if text == "" {
				annotations[convoyPrefix+key] = nil
			}
		}
	} else if w.Strategy != "" || w.Timeout.Text != "" {
		c.warnf(tree.Path{"waveStrategy"}, "Argo CD has no use for a strategy or timeout, and spec.waveAnnotations names it alone")
	}
	patch := tree.Map{"metadata": tree.Map{"annotations": annotations}}
	return []step{{apply: func(s *scope, value tree.Map) (tree.Map, *report.Fault) {
		return s.merge(value, patch, replacing)
	}}}
}
