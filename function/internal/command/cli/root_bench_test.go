package cli

import "testing"

// BenchmarkCommands measures what every run pays to set up all commands, and the share of edit.
func BenchmarkCommands(b *testing.B) {
	b.Run("all", func(b *testing.B) {
		for b.Loop() {
			newRoot(Process{})
		}
	})
	b.Run("edit", func(b *testing.B) {
		for b.Loop() {
			newEditCommand()
		}
	})
}
