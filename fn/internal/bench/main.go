//go:build unix

// Command bench times whole processes side by side, and prints Markdown tables.
// Run it from the repository's root, as `make bench` does.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	only = flag.String("only", "", "time only the rows that match this regular `expression`")
	runs = flag.Int("runs", 5, "how many times to run each side")
	crds = flag.String("crds", "", "a `folder` of real CRDs, for the row that needs them")
	base = flag.String("base", "", "the absolute `folders` of kube-prometheus and its CRDs, with : between, for the table clusters")
	keep = flag.String("keep", "", "write the inputs to this `folder`, and leave them there")
)

var tables = map[string]func(){"goals": goals, "scaling": scaling, "features": features, "clusters": clusters}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == launchFlag {
		launch(os.Args[2])
		return
	}
	flag.Parse()
	dir := *keep
	if dir == "" {
		dir = must(os.MkdirTemp("", "bench"))
		defer func() { check(os.RemoveAll(dir)) }()
	}
	dir, *crds = must(filepath.Abs(dir)), absoluteOrEmpty(*crds)
	build := exec.Command("go", "build", "-trimpath", "-o", dir+"/bin/", ".", "./fn/internal/bench/idle")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())
	check(os.Setenv("PATH", dir+"/bin:"+os.Getenv("PATH")))
	check(os.Chdir(dir))
	for _, name := range flag.Args() {
		if tables[name] == nil {
			log.Panicf("%s is not one of goals, scaling, features and clusters", name)
		}
		tables[name]()
	}
}

func absoluteOrEmpty(path string) string {
	if path == "" {
		return ""
	}
	return must(filepath.Abs(path))
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func wanted(row string) bool { return regexp.MustCompile(*only).MatchString(row) }

// write stores an input, and returns its name.
func write(name, text string) string {
	check(os.MkdirAll(filepath.Dir(name), 0o750))
	check(os.WriteFile(name, []byte(text), 0o600))
	return name
}

func printHeader(cells ...string) {
	fmt.Println()
	printRow(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
