package rules

import "github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"

// names are those that a list declares for other fields to refer to.
type names struct {
	known map[string]bool
	// open is set if there may be others, since a placeholder stands in the list.
	open bool
}

// declaredNames reads the name that each item of a list has under some keys.
func declaredNames(list *value, keys ...string) names {
	declared := names{known: map[string]bool{}, open: inspect.IsPlaceholder(list.Text())}
	for _, name := range list.Each(keys...) {
		declared.known[name.Text()] = true
		declared.open = declared.open || inspect.IsPlaceholder(name.Text()) || inspect.IsPlaceholder(name.Holder().Text())
	}
	return declared
}

func (n names) mayHave(name string) bool {
	return n.known[name] || n.open || len(n.known) > 0 && inspect.IsPlaceholder(name)
}
