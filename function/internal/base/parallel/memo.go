package parallel

import (
	"maps"
	"slices"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
)

// Memo computes each key's value once, and different keys in parallel. The zero Memo is ready.
type Memo[K comparable, V any] struct {
	mu    sync.Mutex
	known map[K]func() (V, error)
}

// Get returns the key's value, and calls compute if it is the first to ask for it.
func (m *Memo[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	value, ok := m.known[key]
	if !ok {
		value = sync.OnceValues(compute)
		collect.Put(&m.known, key, value)
	}
	m.mu.Unlock()
	return value()
}

// Value is Get for work that cannot fail.
func (m *Memo[K, V]) Value(key K, compute func() V) V {
	value, _ := m.Get(key, func() (V, error) { return compute(), nil })
	return value
}

// Values returns what was computed without error, in no order. It waits for work under way.
func (m *Memo[K, V]) Values() []V {
	m.mu.Lock()
	pending := slices.Collect(maps.Values(m.known))
	m.mu.Unlock()

	values := make([]V, 0, len(pending))
	for _, value := range pending {
		if v, err := value(); err == nil {
			values = append(values, v)
		}
	}
	return values
}
