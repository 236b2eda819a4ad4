package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestMain puts this very program on the PATH as release-fn.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"release-fn": main})
}

func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("examples")
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/scripts",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "expand": expand},
	})
}

// exits runs a program as exec does, and checks its exit code: exits 3 release-fn gates.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("%s, not %s", got, args[0])
	}
}

// expand replaces the $VARIABLES in a file.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

func TestTheBinaryLinksNoKubernetesTypesOrClient(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	require.NoError(t, err)
	for _, heavy := range []string{"k8s.io/api/", "k8s.io/client-go", "sigs.k8s.io/kustomize"} {
		assert.NotContains(t, strings.ReplaceAll(string(out), "\n", " "), " "+heavy)
	}
}
