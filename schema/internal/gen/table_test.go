package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTableIsUpToDate(t *testing.T) {
	want, err := generate()
	require.NoError(t, err)
	got, err := os.ReadFile("../../builtin_table.go")
	require.NoError(t, err)
	require.True(t, bytes.Equal(want, got), "the table does not match the k8s.io/api in go.mod: run make generate")
}
