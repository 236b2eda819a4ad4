package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGeneratedFilesAreUpToDate(t *testing.T) {
	for name, generator := range generators {
		want, err := generator()
		require.NoError(t, err)
		got, err := os.ReadFile("../../" + name)
		require.NoError(t, err)
		require.True(t, bytes.Equal(want, got), "%s does not match our types, or the k8s.io/api in go.mod: run make generate", name)
	}
}
