package rules

// names are those that a list declares for other fields to refer to.
type names struct {
	list  *value
	known map[string]bool
	// open is set if there may be others, since a placeholder stands in the list.
	open bool
}

// declaredNames reads the name that each item of a list has under some keys.
func declaredNames(list *value, keys ...string) names {
	declared := names{list: list, known: map[string]bool{}, open: list.IsPlaceholder(list.Text())}
	for _, name := range list.Each(keys...) {
		declared.known[name.Text()] = true
		declared.open = declared.open || list.IsPlaceholder(name.Text()) || list.IsPlaceholder(name.Holder().Text())
	}
	return declared
}

func (n names) mayHave(name string) bool {
	return n.known[name] || n.open || len(n.known) > 0 && n.list.IsPlaceholder(name)
}
