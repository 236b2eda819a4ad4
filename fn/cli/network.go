package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/web"
)

// network is what the caller says of connections.
type network struct {
	allowed bool
	caFile  string
}

func (a *app) addNetworkFlags(cmd *cobra.Command) {
	shared(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&a.network.allowed, "allow-network", false, "let gates and Git sources open connections (gates and deploy always may)")
		flags.StringVar(&a.network.caFile, "ca-file", "", "also trust the PEM certificates in `FILE`")
	})
}

// connected returns the options, with a client if the network is allowed.
func (a *app) connected(ctx context.Context) (options pipeline.Options, err error) {
	options = a.options
	if !a.network.allowed {
		return options, nil
	}
	tokens, err := web.ParseTokens(a.getenv(envPrefix + "TOKENS"))
	if err != nil {
		return options, usagef("%sTOKENS: %w", envPrefix, err)
	}
	headers, err := web.ParseHeaders(a.getenv(envPrefix + "HEADERS"))
	if err != nil {
		return options, usagef("%sHEADERS: %w", envPrefix, err)
	}
	options.Web = web.NewClient(tokens).WithHeaders(headers)
	if a.network.caFile == "" {
		return options, nil
	}
	roots, err := a.read(ctx, a.network.caFile)
	if err == nil {
		options.Web, err = options.Web.Trusting(roots.Text)
	}
	if err != nil {
		return options, fmt.Errorf("--ca-file: %w", err)
	}
	return options, nil
}
