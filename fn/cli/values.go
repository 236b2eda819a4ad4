package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/release-fn/release-fn/schema"
)

// timeValue is a flag that takes a time or a date.
type timeValue struct{ into *time.Time }

func (timeValue) String() string { return "" }
func (timeValue) Type() string   { return "time" }

func (v timeValue) Set(text string) (err error) {
	*v.into, err = schema.ParseTime(text)
	return err
}

// choice is a flag that takes one of a few words.
type choice struct {
	into  *string
	words []string
}

func (c choice) String() string { return *c.into }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	*c.into = word
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("it is one of %s", strings.Join(c.words, ", "))
	}
	return nil
}

// addOutputFlag adds -o. The first format is the default.
func addOutputFlag(cmd *cobra.Command, formats ...string) *string {
	format := formats[0]
	cmd.Flags().VarP(choice{&format, formats}, "output", "o", "the format")
	// This fails only for a flag that is missing or has a function already.
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return &format
}
