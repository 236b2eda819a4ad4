package manifest

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
)

// longDocuments have block scalars of each kind before, between and after their other entries.
func longDocuments(t *testing.T) (docs []*Document) {
	long := "long: |\n  " + strings.Repeat("a\tb", longText/3+1) + "\n"
	for _, block := range []string{"|\n    x\n", "|+\n    x\n\n\n", "|-\n    x\n\n  # c\n", ">\n    x\n    y\n     \n# c\n"} {
		text := "a:\n  t: " + block + "m:\n  k: v\n    # c\n\n" + long + "z:\n  t: " + block
		element := "- " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
		for _, item := range []Item{
			{Text: text}, {Text: strings.ReplaceAll(text, "\n", "\r\n")}, {Text: strings.TrimSuffix(text, "\n")}, {Text: element, form: dashEntry},
		} {
			doc, err := item.Parse()
			require.NoError(t, err)
			require.Len(t, doc.survey().entries, 4)
			docs = append(docs, doc)
		}
	}
	return docs
}

func TestLongDocumentsAreRewrittenAsIfReadBackWhole(t *testing.T) {
	var group sync.WaitGroup
	for _, doc := range longDocuments(t) {
		whole := *doc
		whole.shared = nil
		for seed := range uint64(2) {
			group.Go(func() {
				r := treetest.New(seed)
				for range 100 {
					v := r.Edit(r.Edit(doc.Value))
					want, _ := whole.Rewrite(v)
					got, _ := doc.Rewrite(v)
					assert.Equal(t, want, got)
				}
			})
		}
	}
	group.Wait()
}

func TestReadingBackAPartMissesNoDamage(t *testing.T) {
	for _, doc := range longDocuments(t) {
		entries, accepted := doc.survey().entries, 0
		for i := range len(doc.Text) {
			if i > entries[2].value+12 && i < entries[3].start-4 {
				continue
			}
			for _, damage := range []string{"", "\n", "  ", "\"", "#", "\t", "\n...\n", "\nz: 1\n"} {
				text := doc.Text[:i] + damage + doc.Text[i+1:]
				if doc.editsReadBack(text, doc.Value.(tree.Map), entries) {
					accepted++
					require.True(t, doc.holds(text, doc.form, doc.Value), "%q", text)
				}
			}
		}
		assert.Positive(t, accepted)
	}
}
