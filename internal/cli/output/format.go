package output

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("must be one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

// AddChoiceFlag adds a checked and completed flag whose default is the first of the allowed words.
func AddChoiceFlag(cmd *cobra.Command, name, shorthand, usage string, allowed ...string) *string {
	flag := &choice{value: allowed[0], allowed: allowed}
	cmd.Flags().VarP(flag, name, shorthand, usage+": "+strings.Join(allowed, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
	return &flag.value
}

// AddFormatFlag adds -o, whose default is the first format.
func AddFormatFlag(cmd *cobra.Command, formats ...string) *string {
	return AddChoiceFlag(cmd, "output", "o", "output format", formats...)
}

// WriteJSON prints value indented, leaving the <, > and & of CEL expressions readable.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
