package outline

// mostAlternatives bounds the patterns that one glob stands for, since each pair of braces multiplies them.
const mostAlternatives = 1000

// alternatives returns the patterns without braces that a glob stands for, or nil if they are too many.
func alternatives(glob string) []string {
	var done []string
	for pending := []string{glob}; len(pending) > 0; pending = pending[1:] {
		pattern := pending[0]
		marks := firstBraces(pattern)
		if marks == nil {
			done = append(done, pattern)
			continue
		}
		if len(done)+len(pending)-1+len(marks)-1 > mostAlternatives {
			return nil
		}
		before, after := pattern[:marks[0]], pattern[marks[len(marks)-1]+1:]
		for i := range len(marks) - 1 {
			pending = append(pending, before+pattern[marks[i]+1:marks[i+1]]+after)
		}
	}
	return done
}

// firstBraces returns the offsets of the first {, of its own commas and of its }, or nil.
func firstBraces(pattern string) []int {
	var marks []int
	depth, inClass := 0, false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == '{':
			if depth++; depth == 1 {
				marks = append(marks, i)
			}
		case c == ',' && depth == 1:
			marks = append(marks, i)
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				return append(marks, i)
			}
		}
	}
	return nil
}
