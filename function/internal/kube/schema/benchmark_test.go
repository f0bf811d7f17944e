package schema

import "testing"

// BenchmarkTable measures what a process pays, once, for each half of the built-in table.
func BenchmarkTable(b *testing.B) {
	b.Run("scopes", func(b *testing.B) {
		for b.Loop() {
			readScopes()
		}
	})
	b.Run("types", func(b *testing.B) {
		for b.Loop() {
			readTypes()
		}
	})
}
