//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

type object = map[string]any

// objectsIn reads a stream or a ResourceList, with none of the product's code.
func objectsIn(text string) (objects []object) {
	for _, doc := range documents(text) {
		var o object
		check(yaml.Unmarshal([]byte(doc), &o))
		if o["kind"] != "ResourceList" {
			objects = append(objects, o)
			continue
		}
		for _, item := range o["items"].([]any) {
			objects = append(objects, item.(object))
		}
	}
	return objects
}

// gives returns a check that an output holds the objects of a stream, each as
// edit leaves it, in any order.
func gives(stream string, edit func(object)) func(string) error {
	canonical := func(text string, edit func(object)) (texts []string) {
		for _, o := range objectsIn(text) {
			edit(o)
			texts = append(texts, string(must(json.Marshal(o))))
		}
		slices.Sort(texts)
		return texts
	}
	return func(output string) error {
		got, want := canonical(output, unchanged), canonical(stream, edit)
		if len(got) != len(want) {
			return fmt.Errorf("gave %d objects, not %d", len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				return fmt.Errorf("gave\n%.2000s\nand not\n%.2000s", got[i], want[i])
			}
		}
		return nil
	}
}

// holds returns a check that an output has a text so many times.
func holds(text string, times int) func(string) error {
	return func(output string) error {
		if n := strings.Count(output, text); n != times {
			return fmt.Errorf("gave %q %d times, not %d", text, n, times)
		}
		return nil
	}
}

// under returns the map at some keys, and makes it if need be.
func under(o object, keys ...string) object {
	for _, key := range keys {
		if o[key] == nil {
			o[key] = object{}
		}
		o = o[key].(object)
	}
	return o
}

func unchanged(object) {}

func scaled(o object) {
	if o["kind"] == "Deployment" {
		under(o, "spec")["replicas"] = 3
	}
}

func afterTwo(o object) {
	scaled(o)
	if o["kind"] == "Deployment" {
		app := under(o, "spec", "template", "spec")["containers"].([]any)[0].(object)
		under(app, "resources", "limits")["memory"] = "512Mi"
		app["args"] = append(app["args"].([]any), "--verbose")
	}
}

func afterFive(o object) {
	afterTwo(o)
	name := under(o, "metadata")["name"].(string)
	switch o["kind"] {
	case "Service":
		under(o, "metadata", "annotations")["host"] = name + ".eu.example.com"
	case "Deployment":
		under(o, "metadata", "labels")["release"] = "shop-" + name
		under(o, "metadata", "annotations")["convoy.kumodo.io/sync-wave"] = "2"
	}
}
