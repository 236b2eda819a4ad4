package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	envPrefix = "RELEASE_FN_"
	// inEnvironment annotates the flags that are also variables, for hosts that pass no arguments.
	inEnvironment = "environment"
)

// shared adds flags that are also RELEASE_FN_* variables.
func shared(cmd *cobra.Command, add func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	add(flags)
	flags.VisitAll(func(f *pflag.Flag) { f.Annotations = map[string][]string{inEnvironment: nil} })
	cmd.Flags().AddFlagSet(flags)
}

// addContextFlags adds the flags of every command that compiles a Release.
func (a *app) addContextFlags(cmd *cobra.Command) {
	shared(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&a.options.Cluster, "cluster", "", "use the Cluster called `NAME` in place of the Release's own")
		flags.StringArrayVar(&a.settings, "set", nil, "set cluster.KEY, or with values.a.b for KEY a value, as `KEY=VALUE`")
		flags.BoolVar(&a.options.Strict, "strict", false, "make every warning an error")
		flags.StringVar(&a.results, "results", "", "also write the results to `FILE`, as YAML")
	})
	cmd.Flags().StringArrayVar(&a.valueFiles, "values", nil, "merge the values of `FILE` over the Release's and the Cluster's")
}

func (a *app) addReleaseFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&a.releases, "release", "r", nil, "read the Release, or objects that support it, from `FILE`")
}

// addGateFlags adds the flags of every command that judges gates.
func (a *app) addGateFlags(cmd *cobra.Command) {
	options := &a.options.Gates
	shared(cmd, func(flags *pflag.FlagSet) {
		flags.StringArrayVar(&options.Require, "require", nil, "add the gates of the GateSet called `NAME`")
		flags.StringArrayVar(&options.Override, "override", nil, "pass the gate called `NAME` unasked; needs --reason")
		flags.StringVar(&options.Reason, "reason", "", "the `TEXT` that says why a gate is overridden")
		flags.Var(timeValue{&options.Now}, "now", "judge as at `TIME`, such as 2027-03-01T09:00:00Z")
		flags.Var(timeValue{&options.Since}, "since", "count age gates from `TIME`")
		flags.StringVar(&options.Alertmanager, "alertmanager", "", "the `URL` of the Alertmanager for gates that name none")
		flags.BoolVar(&options.Containers, "allow-containers", false, "let shell gates run containers")
		flags.Var(choice{&options.Engine, []string{"docker", "podman"}}, "container-engine", "the program that runs them (default: whichever works)")
	})
}

// addHintFlags adds the flags of the commands in which gates are hints by default.
func (a *app) addHintFlags(cmd *cobra.Command) {
	a.addGateFlags(cmd)
	shared(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&a.options.Enforce, "enforce", false, "fail if a gate is not open")
	})
}
