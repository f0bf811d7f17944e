package source

import "sync"

// memo computes each key's value once, and different keys in parallel. The zero memo is ready.
type memo[K comparable, V any] struct {
	mu    sync.Mutex
	known map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	value, ok := m.known[key]
	if !ok {
		if m.known == nil {
			m.known = map[K]func() (V, error){}
		}
		value = sync.OnceValues(compute)
		m.known[key] = value
	}
	m.mu.Unlock()
	return value()
}

// values returns what was computed without error, in no order. It waits for work under way.
func (m *memo[K, V]) values() []V {
	m.mu.Lock()
	pending := make([]func() (V, error), 0, len(m.known))
	for _, value := range m.known {
		pending = append(pending, value)
	}
	m.mu.Unlock()

	values := make([]V, 0, len(pending))
	for _, value := range pending {
		if v, err := value(); err == nil {
			values = append(values, v)
		}
	}
	return values
}
