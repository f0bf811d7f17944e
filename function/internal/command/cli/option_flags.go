package cli

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/input/option"
)

// addOptionFlags gives a command a flag for each field of the options.
func addOptionFlags(cmd *cobra.Command, options *option.Options) {
	set := cmd.Flags()
	for field, value := range reflect.ValueOf(options).Elem().Fields() {
		name, help := field.Tag.Get("flag"), field.Tag.Get("help")
		switch target := value.Addr().Interface().(type) {
		case *bool:
			set.BoolVar(target, name, false, help)
		case **bool:
			set.VarPF(optionalBool{target}, name, "", help).NoOptDefVal = "true"
		case *[]string:
			set.StringArrayVar(target, name, nil, help+" (repeatable)")
		case *[]report.Code:
			set.Var((*codes)(target), name, help+" (repeatable)")
			complete(cmd, name, report.Codes())
		case *string:
			if values := field.Tag.Get("choices"); values != "" {
				choice{target, strings.Fields(cmp.Or(field.Tag.Get("flagChoices"), values)), strings.Fields(values)}.addTo(cmd, name, help)
			} else {
				set.StringVar(target, name, "", help)
			}
		}
		if shown := field.Tag.Get("default"); shown != "" {
			set.Lookup(name).DefValue = shown
		}
	}
}

// optionalBool is a boolean flag that stays nil unless it is given.
type optionalBool struct{ value **bool }

func (b optionalBool) String() string { return strconv.FormatBool(*b.value != nil && **b.value) }
func (optionalBool) Type() string     { return "bool" }
func (optionalBool) IsBoolFlag() bool { return true }

func (b optionalBool) Set(text string) error {
	value, err := strconv.ParseBool(text)
	*b.value = &value
	return err
}
