package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheTableIsUpToDate(t *testing.T) {
	want, err := generate()
	require.NoError(t, err)
	got, err := os.ReadFile("../../" + fileName)
	require.NoError(t, err)
	require.True(t, string(want) == string(got), "run make generate")
}
