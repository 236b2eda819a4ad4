package pipeline_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// switchable are mutations of testdata/objects.yaml, of which each cluster gets some.
var switchable = []string{
	`type: jsonPatch, patches: [{op: add, path: /metadata/labels/cluster, value: "{{ .cluster.name }}"}]`,
	`type: celTransform, target: {kind: Deployment}, inline: ['{"spec": {"replicas": values.size}}']`,
	`type: celTransform, at: images, inline: ['{"registry": cluster.name + ".example.com"}']`,
	`type: jsonPatch, target: {name: conf}, patches: [{op: replace, path: /data/app.yaml/server/port, value: "{{ .values.size }}"}]`,
	`type: jsonPatch, target: {kind: Pod}, patches: [{op: add, path: /spec/containers/0/args/-, value: "--in={{ .cluster.name }}"}]`,
	`type: jsonPatch, target: {kind: Secret}, patches: [{op: replace, path: /metadata/name, value: "keys-{{ .cluster.name }}"}]`,
	`type: strategicMergePatch, target: {kind: CronJob}, optional: true, inline: ['$patch: delete']`,
	`type: create, template: true, inline: ['{apiVersion: v1, kind: ServiceAccount, metadata: {name: "{{ .cluster.name }}"}}']`,
	`type: celTransform, target: {name: edge}, inline: ['{"accounts": objects("ServiceAccount").size()}']`,
}

const listed = `---
apiVersion: v1
kind: List
items:
  # the first
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: listed}
    data:
      text: |
        two
          lines
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: listed-too}}
`

func randomFleet(random *rand.Rand, clusters int) string {
	text := "apiVersion: release-fn.dev/v1alpha1\nkind: Release\nmutations:\n"
	for _, i := range random.Perm(len(switchable)) {
		text += fmt.Sprintf("- {if: 'values.chosen[%d]', %s}\n", i, switchable[i])
	}
	for n := range clusters {
		var chosen []any
		for range switchable {
			chosen = append(chosen, random.IntN(2) == 0)
		}
		text += fmt.Sprintf("---\n{apiVersion: release-fn.dev/v1alpha1, kind: Cluster, metadata: {name: c%d}, spec: {values: {size: %d, chosen: %s}}}\n",
			n, random.IntN(9), tree.JSON(chosen))
	}
	return text
}

func TestEachClusterOfAFleetGetsWhatItWouldAlone(t *testing.T) {
	const clusters = 12
	for seed := range uint64(8) {
		job := pipeline.Job{
			WithObjects: true,
			Support:     []manifest.File{{Name: "fleet.yaml", Text: randomFleet(rand.New(rand.NewPCG(seed, 0)), clusters)}},
			Input:       []manifest.File{{Name: "objects.yaml", Text: read(t, "testdata/objects.yaml") + listed}},
		}
		fleet, err := pipeline.NewFleet(job, labels.Everything())
		require.NoError(t, err)
		var together sync.Map
		require.Empty(t, fleet.Run(t.Context(), func(cluster string, result *pipeline.Result) { together.Store(cluster, result.Objects) }).Error())
		require.Len(t, fleet.Clusters, clusters)

		for _, job.Cluster = range fleet.Clusters {
			alone := pipeline.Mutate(t.Context(), job)
			got, _ := together.Load(job.Cluster)
			require.Equal(t, alone.Objects, got)
			var texts []string
			var values []any
			for _, o := range alone.Objects {
				texts, values = append(texts, o.Text), append(values, o.Value)
			}
			assert.Equal(t, tree.JSON(values), tree.JSON(objectsIn(t, strings.Join(texts, "---\n"))), "each text holds its object")
		}
	}
}
