// Package collect has the everyday loops over slices and maps that the standard library lacks.
package collect

// Map returns what convert makes of each item. The result is never nil, so JSON shows it as [].
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Filter returns the items that pass a test, or nil. It leaves the slice as it is.
func Filter[T any](items []T, test func(T) bool) (kept []T) {
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Find returns the first item that passes a test, or the zero value.
func Find[T any](items []T, test func(T) bool) (none T) {
	for _, item := range items {
		if test(item) {
			return item
		}
	}
	return none
}

// Set returns the keys of some items.
func Set[T any, K comparable](items []T, keyOf func(T) K) map[K]bool {
	set := make(map[K]bool, len(items))
	for _, item := range items {
		set[keyOf(item)] = true
	}
	return set
}

// Index returns the items by their keys. Of several with one key, it has the last.
func Index[T any, K comparable](items []T, keyOf func(T) K) map[K]T {
	index := make(map[K]T, len(items))
	for _, item := range items {
		index[keyOf(item)] = item
	}
	return index
}

// Group returns the items that have each key, in their order.
func Group[T any, K comparable](items []T, keyOf func(T) K) (groups map[K][]T) {
	for _, item := range items {
		Append(&groups, keyOf(item), item)
	}
	return groups
}

// Put sets a key of a map, which it makes if it is nil.
func Put[M ~map[K]V, K comparable, V any](m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}

// Append adds a value to those under a key of a map, which it makes if it is nil.
func Append[M ~map[K][]V, K comparable, V any](m *M, key K, value V) {
	Put(m, key, append((*m)[key], value))
}
