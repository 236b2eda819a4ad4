package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/release-fn/release-fn/fn/internal/web"
)

func (a *app) getenv(name string) string {
	for _, entry := range slices.Backward(a.Environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// readEnvironment fills the flags that were not given from their variables. A
// flag that may repeat takes a list with commas between.
func (a *app) readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(f *pflag.Flag) {
		name := envPrefix + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		value := a.getenv(name)
		if _, ok := f.Annotations[inEnvironment]; !ok || value == "" {
			return
		}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			err = errors.Join(err, list.Replace(append(strings.Split(value, ","), list.GetSlice()...)))
		} else if !f.Changed && f.Value.Set(value) != nil {
			err = errors.Join(err, fmt.Errorf("%s=%s is not a valid %s", name, value, f.Value.Type()))
		}
	})
	// kustomize drops a variable whose value holds "=", so a key may be part of the name.
	var settings []string
	for _, entry := range a.Environ {
		if setting, ok := strings.CutPrefix(entry, envPrefix+"SET_"); ok {
			settings = append(settings, setting)
		}
	}
	a.options.Set = map[string]string{}
	for _, setting := range append(settings, a.settings...) {
		key, value, ok := strings.Cut(setting, "=")
		if !ok || key == "" {
			return fmt.Errorf("--set takes KEY=VALUE, not %q", setting)
		}
		a.options.Set[key] = value
	}
	_, problem := web.ParseURL(a.options.Gates.Alertmanager)
	if problem != nil && a.options.Gates.Alertmanager != "" {
		return fmt.Errorf("--alertmanager: %w", problem)
	}
	gates := a.options.Gates
	if len(gates.Override) > 0 && strings.TrimSpace(gates.Reason) == "" {
		return errors.New("--override needs a --reason")
	}
	return err
}
